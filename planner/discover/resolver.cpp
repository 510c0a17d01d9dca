// A reference is only text, so it is tried against what exists. An import is looked up by ever shorter prefixes among
// the names that its workspace can load. A path is tried from each folder where it may start, the nearest first. A path
// that leads nowhere still counts if it lies in another package or could be prose, since it may be built, or the change
// may have deleted it. What the default rules give a package anyway is left out, which keeps the uses few.
#include "discover/resolver.h"

#include <algorithm>

#include "discover/known_files.h"
#include "ecosystems/computed.h"
#include "ecosystems/mentions.h"
#include "support/paths.h"

namespace ciplan::discover {
namespace {

using ecosystems::local_path;
using ecosystems::Reference;
using Form = Requirement::Form;

// The nearest first.
std::vector<std::string_view> starts_of(const Origin& origin, const Reference& reference) {
  std::string_view folder = parent_directory(origin.file);
  if (reference.start == Reference::Start::root) return {origin.root};
  std::vector<std::string_view> starts = {folder};
  const bool goes_up = reference.start == Reference::Start::above ||
                       (reference.start == Reference::Start::above_in_test && origin.is_test);
  while (goes_up && !folder.empty()) starts.push_back(folder = parent_directory(folder));
  if (!goes_up && reference.start != Reference::Start::file && folder != origin.root) starts.push_back(origin.root);
  return starts;
}

bool spells_prose(std::string_view glob) {
  const std::string_view name = file_name(glob);
  const std::string_view ending = name.substr(std::min(name.find('.'), name.size()));
  return ending.find("md") != std::string_view::npos || ending.find("rst") != std::string_view::npos;
}

// A file that lies in no package, or in the one at the top, may serve all of them alike. What it says of their folders
// is then no need of any one.
bool serves_all(const Origin& origin) {
  return !origin.is_own && (origin.root.empty() || file_name(origin.file) == path_below(origin.file, origin.root));
}

}  // namespace

// Only a workspace installs packages side by side, so that one can load another without declaring it.
Resolver::Resolver(const Tree& tree, const std::vector<Project>& projects)
    : tree_(tree), projects_(projects), index_(projects) {
  for (size_t index = 0; index < projects.size(); ++index) {
    const Manifest& manifest = projects[index].manifest;
    const std::optional<size_t> root = projects[projects[index].installer].workspace;
    if (!root || manifest.ecosystem->import_names == nullptr) continue;
    Scope& scope = scopes_[*root];
    for (auto& [name, path] : manifest.ecosystem->import_names(tree, manifest)) {
      if (projects[index].is_package || path != manifest.directory) scope.importable[name].insert(std::move(path));
    }
    for (const std::string& program : manifest.programs) {
      if (projects[index].is_package) scope.programs.emplace(program, manifest.directory);
    }
    if (index != *root || !manifest.ecosystem->hoists_root_dependencies) continue;
    for (const LocalDependency& dependency : projects[index].dependencies) {
      for (const size_t other : dependency.projects) scope.of_root.insert(projects[other].manifest.directory);
    }
  }
}

std::vector<LocalDependency> Resolver::resolve(const Origin& origin, const ecosystems::References& references) {
  std::vector<LocalDependency> targets;
  if (references.empty()) return targets;
  const Project& project = projects_[origin.project];
  const auto scope = scopes_.find(projects_[project.installer].workspace.value_or(projects_.size()));
  const bool has_scope = scope != scopes_.end();
  const bool can_import = has_scope && project.manifest.ecosystem->searches(origin.file);
  // An import in a tool's settings does not stand for one in the code.
  const bool is_settings = ecosystems::is_settings_file(origin.file);
  for (const Reference& reference : references) {
    if ((reference.kind == Reference::Kind::name && !can_import) || (!is_settings && is_repeat(origin, reference)))
      continue;
    const Lookup lookup = {origin, reference, targets};
    if (reference.kind == Reference::Kind::name) {
      add_import(lookup, scope->second, reference.target);
    } else if (reference.kind == Reference::Kind::word) {
      if (has_scope) add_word(lookup, scope->second);
    } else if (reference.kind != Reference::Kind::code) {
      add_path(lookup);
    } else if (const auto path = local_path(parent_directory(origin.file), reference.target)) {
      add_code(lookup, *path);
    }
  }
  return targets;
}

bool Resolver::is_repeat(const Origin& origin, const Reference& reference) {
  const bool is_name = reference.kind == Reference::Kind::name;
  if (!origin.is_own || (!is_name && reference.kind != Reference::Kind::code)) return false;
  if (project_ != origin.project) names_ = {};
  if (project_ != origin.project || folder_ != parent_directory(origin.file)) {
    imported_paths_ = {};
    folder_ = parent_directory(origin.file);
  }
  project_ = origin.project;
  return !(is_name ? names_ : imported_paths_).at(origin.is_test ? 1 : 0).insert(reference.target).second;
}

void Resolver::add(const Lookup& lookup, std::string path, Form form, std::string glob) {
  const Reference& reference = lookup.reference;
  const bool is_guess = reference.kind == Reference::Kind::mention || reference.kind == Reference::Kind::word;
  lookup.targets.push_back({.requirement = {.name = "",
                                            .purpose = reference.purpose,
                                            .file = lookup.origin.file,
                                            .place = reference.place,
                                            .path = std::move(path),
                                            .form = form,
                                            .certainty = is_guess ? Certainty::likely : Certainty::certain,
                                            .is_for_development = true},
                            .glob = std::move(glob)});
}

void Resolver::add_import(const Lookup& lookup, const Scope& scope, std::string_view name) {
  const Ecosystem* ecosystem = projects_[lookup.origin.project].manifest.ecosystem;
  for (std::string_view prefix = name; !prefix.empty(); prefix = parent_directory(prefix)) {
    const auto found = scope.importable.find(prefix);
    if (found == scope.importable.end()) continue;
    if (lookup.origin.is_own && std::ranges::count(found->second, lookup.origin.root) != 0) return;
    const std::string_view rest = prefix == name ? "" : path_below(name, prefix);
    for (const std::string& path : found->second) {
      if (path.find('*') != std::string::npos && !index_.has_package_at(path)) {
        add_code(lookup, replace_all(path, "*", rest));
      } else if (index_.at(path, ecosystem).empty()) {
        add_code(lookup, join_path(path, rest));
      } else {
        add(lookup, path, Form::package);
        // Only a deep import of tests or prose says more than that edge.
        const bool says_more =
            !rest.empty() && (is_test_folder(*ecosystem, rest) ||
                              is_test_file(*ecosystem, concat(rest, ecosystem->source_suffixes[0])) ||
                              may_be_prose(join_path(path, rest), path));
        if (says_more) add_code(lookup, join_path(path, rest));
        if (says_more) add_code(lookup, join_path(path, concat("src/", rest)));
      }
    }
    return;
  }
}

// A member's name is a common word, so it counts only if the root depends on that member.
void Resolver::add_word(const Lookup& lookup, const Scope& scope) {
  const std::string& word = lookup.reference.target;
  if (const auto program = scope.programs.find(word); program != scope.programs.end())
    add(lookup, program->second, Form::package);
  for (std::string_view name = word; !name.empty() && !scope.of_root.empty(); name = parent_directory(name)) {
    const auto member = scope.importable.find(name);
    if (member == scope.importable.end()) continue;
    for (const std::string& directory : member->second) {
      if (scope.of_root.contains(directory)) add(lookup, directory, Form::package);
    }
  }
}

// An import may leave out the file's suffix, give that of the compiled file, or lack the `_` of a partial stylesheet.
std::optional<std::string> Resolver::find_code(const std::string& path) const {
  if (tree_.has(path)) return path;
  const size_t dot = path.rfind('.');
  const bool has_suffix = dot != std::string::npos && dot > path.size() - file_name(path).size();
  const std::string partial = join_path(parent_directory(path), concat('_', file_name(path)));
  for (const std::string& stem : {path, has_suffix ? path.substr(0, dot) : path, partial}) {
    const std::span<const ListedFile> files = tree_.starting_with(stem + '.');
    const auto length = [](const ListedFile& file) { return file.path.size(); };
    if (!files.empty()) return std::ranges::min_element(files, {}, length)->path;
    if (tree_.has_folder(stem)) return stem;
  }
  return std::nullopt;
}

// Whether the default rules already give the package all that this use of the path would.
bool Resolver::is_plain_own(const Lookup& lookup, const std::string& path, bool is_folder) const {
  const Origin& origin = lookup.origin;
  if (!origin.is_own || index_.root_holding(path) != origin.root) return false;
  if (is_folder && path != origin.root && !index_.packages_within(path).empty()) return false;
  if (may_be_prose(is_folder ? path + "/any.md" : path, origin.root)) return false;
  const bool may_promote_tests = !origin.is_test && lookup.reference.kind != Reference::Kind::mention;
  if (!may_promote_tests) return true;
  const Ecosystem& ecosystem = *projects_[origin.project].manifest.ecosystem;
  const std::string_view below = path_below(path, origin.root);
  return !is_folder && !is_test_file(ecosystem, below) && !is_test_folder(ecosystem, below) &&
         !is_test_file(ecosystem, concat(below, ecosystem.source_suffixes[0]));
}

void Resolver::add_code(const Lookup& lookup, const std::string& written) {
  const Origin& origin = lookup.origin;
  if (is_plain_own(lookup, written, false)) return;
  const std::optional<std::string_view> holder = index_.root_holding(written);
  std::optional<std::string> path = find_code(written);
  if (!path) {
    add_absent(lookup, written);
    return;
  }
  // A helper in a folder of tests probably leans on the rest of that folder.
  const Ecosystem& ecosystem = *projects_[origin.project].manifest.ecosystem;
  for (std::string_view folder = parent_directory(*path);
       holder && folder.size() > holder->size() && is_test_folder(ecosystem, path_below(folder, *holder));
       folder = parent_directory(*path)) {
    path->resize(folder.size());
  }
  add(lookup, std::move(*path), Form::code);
}

void Resolver::add_path(const Lookup& lookup) {
  const Origin& origin = lookup.origin;
  const std::string& written = lookup.reference.target;
  const std::vector<std::string_view> starts = starts_of(origin, lookup.reference);
  const bool is_relative = ecosystems::is_relative_path(written);
  if (written.find('*') != std::string::npos) {
    const bool names_something = written.find_first_not_of("./*") != std::string::npos;
    for (const std::string_view start : std::span(starts).first(names_something ? starts.size() : 1))
      add_glob(lookup, start);
    return;
  }
  bool is_found = false;
  for (const std::string_view start : starts) {
    const std::optional<std::string> path = local_path(start, written);
    is_found |= path && add_if_listed(lookup, *path);
    if (is_found && is_relative) return;
  }
  if (is_found) return;
  // Tests are often run from the top.
  if (origin.is_test && !is_relative && written.find('/') != std::string::npos && tree_.has(written)) {
    add_if_listed(lookup, written);
  } else if (const auto path = local_path(is_relative ? starts.front() : origin.root, written)) {
    const std::optional<std::string> code = is_relative ? find_code(*path) : std::nullopt;
    if (code) add_if_listed(lookup, *code);
    if (!code && (is_relative || spells_prose(written))) add_absent(lookup, *path);
  }
}

bool Resolver::reaches_packages(std::string_view folder) const {
  return !index_.root_holding(folder).value_or("").empty() || !index_.packages_within(folder).empty();
}

bool Resolver::add_if_listed(const Lookup& lookup, const std::string& path) {
  const Origin& origin = lookup.origin;
  const bool is_file = tree_.has(path);
  if (!is_file && !tree_.has_folder(path)) return false;
  if (!is_file && is_within(origin.root, path)) {
    // A test that spells out the folder of all the packages goes through them.
    const bool is_spelt_out =
        path != origin.root && !path.empty() && lookup.reference.target.ends_with(file_name(path));
    if (!origin.is_test || !is_spelt_out) return true;
    for (const size_t other : index_.packages_within(path))
      add(lookup, projects_[other].manifest.directory, Form::package);
    return true;
  }
  const bool says_nothing =
      !is_file && serves_all(origin) && (reaches_packages(path) || ecosystems::is_settings_file(origin.file));
  if (!says_nothing && !is_plain_own(lookup, path, !is_file)) add(lookup, path, Form::files);
  return true;
}

// It may be what another package builds, or a file that the change has deleted.
void Resolver::add_absent(const Lookup& lookup, const std::string& path) {
  const Origin& origin = lookup.origin;
  const std::string_view holder = index_.root_holding(path).value_or("");
  const bool is_elsewhere = !holder.empty() && (holder != origin.root || !origin.is_own);
  if (is_elsewhere) add(lookup, std::string(holder), Form::package);
  const bool leads_into_submodule = !is_elsewhere && find_listed(tree_, path).has_value();
  if (leads_into_submodule || may_be_prose(path, holder)) add(lookup, path, Form::files);
}

void Resolver::add_glob(const Lookup& lookup, std::string_view start) {
  const Origin& origin = lookup.origin;
  const std::string& written = lookup.reference.target;
  const std::string_view fixed = parent_directory(std::string_view(written).substr(0, written.find_first_of("*{")));
  const std::optional<std::string> folder = local_path(start, fixed);
  if (!folder || !tree_.has_folder(*folder)) return;
  const bool is_certain = lookup.reference.kind == Reference::Kind::embedded;
  const bool is_for_prose = spells_prose(written);
  if (!is_certain) {
    if (serves_all(origin) && (reaches_packages(*folder) || ecosystems::is_settings_file(origin.file))) return;
    // Around the package, a pattern must say where it goes or what it wants.
    const bool leaves_by_name =
        *folder != origin.root && !fixed.empty() && written.find_first_not_of("./*") != std::string::npos;
    if (is_within(origin.root, *folder) && !leaves_by_name && !(is_for_prose && *folder == origin.root)) return;
    if (!is_for_prose && is_plain_own(lookup, *folder, true)) return;
  }
  std::string glob = join_path(escape_glob(*folder), path_below(written, fixed));
  if (glob.ends_with('/')) glob.pop_back();
  if (!ecosystems::is_valid_glob(glob)) {
    if (!is_certain && is_within(origin.root, *folder)) return;
    glob = join_path(escape_glob(*folder), "*");
  }
  add(lookup, *folder, Form::files, std::move(glob));
}

}  // namespace ciplan::discover
