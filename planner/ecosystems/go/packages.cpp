// Splits a module into its packages, and gives each the requirements that its imports make.
//
// An import of the module's own code is a path. Any other is a name, since the packages of all modules are known by
// their import paths. Which third party needs which other is written nowhere in the repository, so the versions in
// go.mod count for every package that imports anything from outside.
#include <algorithm>

#include "ecosystems/go/go.h"
#include "ecosystems/lookup.h"
#include "support/parallel.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

// A name that a later Go adds is taken for a third party, which selects more.
bool is_standard_import(std::string_view path) {
  static const std::vector<std::string_view> names = split(
      "C archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar flag "
      "fmt go hash html image index io iter log maps math mime net os path plugin reflect regexp runtime slices sort "
      "strconv strings structs sync syscall testing text time unicode unique unsafe weak",
      ' ');
  return std::ranges::binary_search(names, path.substr(0, path.find('/')));
}

// "example.com/acme" of "example.com/acme/shop", and "acme.com" of "acme.com/shop".
std::string_view go_module_owner(std::string_view name) {
  const size_t second_slash = name.find('/', name.find('/') + 1);
  return second_slash == std::string_view::npos ? parent_directory(name) : name.substr(0, second_slash);
}

// The directories of those that the nearest go.work lists, by name.
std::map<std::string, std::string> go_workspace_modules(const Tree& tree, std::string_view directory) {
  std::map<std::string, std::string> modules;
  const ListedFile* work = find_file_above(tree, directory, "go.work");
  if (work == nullptr) return modules;
  try {
    for (const GoDirective& directive : *tree.parsed(*work, read_go_directives)) {
      if (directive.verb != "use" || directive.words.empty()) continue;
      if (const auto path = local_path(parent_directory(work->path), directive.words[0]))
        modules.emplace(go_module_name(tree, *path), *path);
    }
  } catch (const Error&) {
    return modules;  // It is reported with the workspace.
  }
  return modules;
}

class GoModuleSplitter {
 public:
  GoModuleSplitter(const Tree& tree, Manifest& module, const Folders& undivided)
      : tree_(tree),
        module_(module),
        undivided_(undivided),
        directives_(tree.parsed(module.path, read_go_directives)) {}

  std::vector<Manifest> run() {
    find_sources();
    find_local_modules();
    for (const auto& [folder, files] : sources_) {
      if (!is_ignored_go_folder(path_below(folder, module_.directory))) add_folder(folder);
    }
    // An import can lead to a folder that was ignored, so the list grows meanwhile.
    for (size_t next = 0; next < folders_.size();) read_folder(folders_[next++]);
    for (auto& [root, package] : packages_) add_unseen_requirements(package);
    const auto own = packages_.find(module_.directory);
    module_.is_divided = packages_.size() > (own == packages_.end() ? 0 : 1);
    if (module_.is_divided) {
      module_.is_package = own != packages_.end() || undivided_.contains(module_.directory);
      if (!undivided_.contains(module_.directory)) {
        module_.code = {"*.go"};
        module_.links_program = false;
      }
      if (module_.is_package) package_at(module_.directory);
      share_module_files();
    }
    std::vector<Manifest> parts;
    for (auto& [root, package] : packages_) {
      if (root == module_.directory) merge_into_module(package.manifest);
      if (root != module_.directory) parts.push_back(std::move(package.manifest));
    }
    return parts;
  }

 private:
  struct Package {
    Manifest manifest;
    std::map<std::string, size_t> imported = {};  // With the place of each among the requirements.
    std::optional<Purpose> third_parties = {};
    std::optional<Requirement> starts_programs = {};
  };

  // Those of nested modules and of vendor/ are left out.
  void find_sources() {
    std::vector<const ListedFile*> all;
    const std::string vendor = join_path(module_.directory, "vendor");
    std::string_view checked = module_.directory;
    for (const ListedFile& file : tree_.below(module_.directory)) {
      if (!is_go_source(file.path) || is_within(file.path, vendor) || is_installed(file.path)) continue;
      const std::string_view folder = parent_directory(file.path);
      if (folder != checked && module_holding(folder) != module_.directory) continue;
      checked = folder;
      sources_[folder].push_back(&file);
      if (!is_ignored_go_folder(path_below(folder, module_.directory))) all.push_back(&file);
    }
    for_each_in_parallel(all.size(), [&](size_t at) {
      try {
        tree_.parsed(*all[at], read_go_header);
      } catch (const Error&) {
        return;  // The tree keeps it for `read_folder`.
      }
    });
  }

  [[nodiscard]] std::string_view module_holding(std::string_view folder) const {
    while (folder != module_.directory && !tree_.has(join_path(folder, "go.mod"))) folder = parent_directory(folder);
    return folder;
  }

  // The required modules that come from this repository, by a replacement or through go.work.
  void find_local_modules() {
    std::set<std::string_view> indirect;
    for (const GoDirective& directive : *directives_) {
      if (directive.verb == "require" && directive.is_indirect) indirect.insert(directive.words[0]);
    }
    const std::map<std::string, std::string> used = go_workspace_modules(tree_, module_.directory);
    for (Requirement requirement : module_.requirements) {
      if (const auto found = used.find(requirement.name); found != used.end()) requirement.path = found->second;
      const std::string name = requirement.path ? go_module_name(tree_, *requirement.path) : "";
      if (name.empty()) continue;
      replaced_.emplace(requirement.name, name);
      const bool is_fork = !is_within(requirement.name, go_module_owner(module_.name)) &&
                           !is_within(module_.name, go_module_owner(requirement.name));
      if (is_fork || indirect.contains(requirement.name)) behind_third_parties_.push_back(std::move(requirement));
    }
  }

  // The folder itself, unless it lies in one that is not to be divided.
  [[nodiscard]] std::string_view root_of(std::string_view folder) const {
    for (std::string_view above = folder;; above = parent_directory(above)) {
      if (undivided_.contains(above)) return above;
      if (above == module_.directory) return folder;
    }
  }

  [[nodiscard]] std::string import_path_of(std::string_view folder) const {
    return folder == module_.directory ? module_.name : join_path(module_.name, path_below(folder, module_.directory));
  }

  Package& package_at(std::string_view root) {
    const auto known = packages_.find(root);
    if (known != packages_.end()) return known->second;
    Manifest manifest = {.ecosystem = module_.ecosystem,
                         .directory = std::string(root),
                         .path = module_.path,
                         .is_package = true,
                         .name = import_path_of(root),
                         .short_name = std::string(root)};
    return packages_.emplace(root, Package{std::move(manifest)}).first->second;
  }

  void add_folder(std::string_view folder) {
    if (added_.insert(folder).second) folders_.push_back(folder);
  }

  void read_folder(std::string_view folder) {
    Package& package = package_at(root_of(folder));
    for (const ListedFile* file : sources_.at(folder)) {
      try {
        read_file(file->path, *tree_.parsed(*file, read_go_header), package);
      } catch (const Error& error) {
        // The search of the package's files reports those that a partial clone lacks.
        if (error.exit() == Exit::environment) continue;
        Problem problem = error.problems().front();
        if (problem.file.empty()) problem.file = file->path;
        note_unknown_requirements(package.manifest, Purpose::build, std::move(problem));
        package.third_parties = Purpose::build;
      }
    }
  }

  void read_file(const std::string& path, const GoHeader& header, Package& package) {
    const bool is_test = path.ends_with("_test.go");
    if (header.is_program && !is_test) {
      package.manifest.links_program = true;
      programs_.insert(package.manifest.directory);
    }
    static const Glob among_tests("**/*{test,e2e,integration}*/**");
    const bool serves_tests = is_test || among_tests.matches(path_below(path, module_.directory)) ||
                              std::ranges::count(header.imports, "testing", &GoHeader::Import::path) != 0;
    for (const GoHeader::Import& import : header.imports) {
      const Requirement requirement = {"", is_test ? Purpose::test : Purpose::build, path, import.place};
      if (import.path == "os/exec" && serves_tests && (!package.starts_programs || !is_test))
        package.starts_programs = requirement;
      add_import(import.path, requirement, package);
    }
  }

  void add_import(const std::string& path, Requirement requirement, Package& package) {
    const bool has_own_name = is_within(path, module_.name);
    if (!has_own_name && is_standard_import(path)) return;
    const std::string_view below = path == module_.name || !has_own_name ? "" : path_below(path, module_.name);
    const std::optional<std::string> folder = has_own_name ? local_path(module_.directory, below) : std::nullopt;
    if (const auto own = folder ? sources_.find(*folder) : sources_.end(); own != sources_.end()) {
      add_folder(own->first);
      requirement.path = root_of(own->first);
    } else {
      // Another module's name may begin with this one's.
      requirement.name = name_after_replacing(path);
      requirement.is_import = true;
      package.third_parties = std::max(package.third_parties.value_or(Purpose::test), requirement.purpose);
    }
    std::vector<Requirement>& requirements = package.manifest.requirements;
    const auto [known, is_new] = package.imported.try_emplace(path, requirements.size());
    if (is_new) requirements.push_back(requirement);
    if (requirement.purpose > requirements[known->second].purpose) requirements[known->second] = requirement;
    if (requirement.path || !folder || tree_.has_folder(*folder) || !is_within(*folder, module_.directory)) return;
    // It is generated, or lies in a submodule, or the change has deleted it.
    requirement.path = folder;
    requirement.form = Requirement::Form::code;
    requirement.certainty = Certainty::likely;
    if (is_new || requirement.purpose == Purpose::build) requirements.push_back(std::move(requirement));
  }

  [[nodiscard]] std::string name_after_replacing(const std::string& path) const {
    for (std::string_view name = path; !name.empty(); name = parent_directory(name)) {
      if (const auto found = replaced_.find(name); found != replaced_.end())
        return found->second + path.substr(name.size());
    }
    return path;
  }

  // Tests that start a program may have built it first, and a third party may import a module of the repository.
  void add_unseen_requirements(Package& package) const {
    if (package.starts_programs) {
      Requirement program = *package.starts_programs;
      program.certainty = Certainty::likely;
      program.is_for_development = true;
      for (const std::string& root : programs_) {
        program.path = root;
        package.manifest.requirements.push_back(program);
      }
    }
    if (!package.third_parties) return;
    for (Requirement other : behind_third_parties_) {
      other.purpose = *package.third_parties;
      add_whole_folder(package.manifest, std::move(other));
    }
  }

  void share_module_files() {
    Sha256 settings;
    Sha256 all;
    for (const GoDirective& directive : *directives_) {
      const std::string line = concat(directive.verb, ' ', join(directive.words, " "));
      all.text(line);
      const bool is_for_versions = directive.verb == "require" || directive.verb == "replace" ||
                                   directive.verb == "exclude" || directive.verb == "tool";
      if (!is_for_versions) settings.text(line);
    }
    const Digest of_settings = settings.digest();
    const Digest of_all = all.digest();
    const ListedFile* sums = tree_.find(join_path(module_.directory, "go.sum"));
    // Some package must still show that the files can be used.
    const bool none_has_third_parties =
        std::ranges::none_of(packages_, [](const auto& entry) { return entry.second.third_parties.has_value(); });
    for (auto& [root, package] : packages_) {
      const bool takes_versions = package.third_parties || none_has_third_parties;
      package.manifest.partial_inputs[module_.path] = takes_versions ? of_all : of_settings;
      if (takes_versions && sums != nullptr)
        package.manifest.partial_inputs[sums->path] = Sha256().bytes(sums->id.bytes).digest();
    }
  }

  void merge_into_module(Manifest& package) {
    std::ranges::move(package.requirements, std::back_inserter(module_.requirements));
    module_.partial_inputs = std::move(package.partial_inputs);
    module_.links_program |= package.links_program;
    module_.unknown_requirements = package.unknown_requirements;
    module_.why_unknown = std::move(package.why_unknown);
  }

  const Tree& tree_;
  Manifest& module_;
  const Folders& undivided_;
  std::shared_ptr<const std::vector<GoDirective>> directives_;
  std::map<std::string_view, std::vector<const ListedFile*>> sources_;  // By folder.
  std::vector<std::string_view> folders_;                               // Those that are compiled.
  std::set<std::string_view> added_;                                    // The same.
  std::map<std::string, Package, std::less<>> packages_;                // By root.
  std::set<std::string> programs_;
  std::map<std::string, std::string, std::less<>> replaced_;
  std::vector<Requirement> behind_third_parties_;
};

}  // namespace

bool is_ignored_go_folder(std::string_view below_module) {
  return std::ranges::any_of(split(below_module, '/'), [](std::string_view name) {
    return name == "testdata" || name.starts_with('_') || name.starts_with('.');
  });
}

std::vector<Manifest> split_go_module(const Tree& tree, Manifest& module, const Folders& undivided) {
  if (!module.is_package || !module.errors.empty()) return {};
  return GoModuleSplitter(tree, module, undivided).run();
}

std::optional<std::string> go_import_path(const Tree& tree, std::string_view path) {
  if (std::ranges::none_of(tree.below(path), is_go_source, &ListedFile::path)) return std::nullopt;
  const ListedFile* manifest = path.empty() ? nullptr : find_file_above(tree, parent_directory(path), "go.mod");
  if (manifest == nullptr) return std::nullopt;
  const std::string_view module = parent_directory(manifest->path);
  return join_path(go_module_name(tree, module), path_below(path, module));
}

}  // namespace ciplan::ecosystems
