#include "ecosystems/sources.h"

#include <algorithm>
#include <tuple>

#include "ecosystems/discovery.h"
#include "ecosystems/document.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

bool is_source(const Manifest& manifest, std::string_view path) {
  return std::ranges::any_of(manifest.ecosystem->source_suffixes,
                             [&](const std::string& suffix) { return path.ends_with(suffix); });
}

class SourceReader {
 public:
  SourceReader(const SourceTree& tree, std::vector<Project>& projects)
      : tree_(tree), projects_(projects), index_(projects), found_(projects.size()) {
    for (size_t index = 0; index < projects.size(); ++index) {
      const Manifest& manifest = projects[index].manifest;
      const std::optional<size_t> scope = scope_of(index);
      if (!scope || manifest.ecosystem->import_names == nullptr) continue;
      for (auto& [name, path] : manifest.ecosystem->import_names(tree, manifest)) {
        if (projects[index].is_package || path != manifest.directory)
          importable_[{*scope, name}].insert(std::move(path));
      }
    }
  }

  std::vector<std::vector<Requirement>> read() {
    for (const std::string& path : tree_.paths()) {
      for (const size_t index : index_.holding(path)) {
        Manifest& manifest = projects_[index].manifest;
        if (!is_source(manifest, path) || is_installed(path)) continue;
        try {
          read_file(index, tree_.read(path));
        } catch (const Error& error) {
          if (!warned_.insert(index).second) continue;
          manifest.warnings.push_back(
              {error.problems().front().message,
               "what it imports or embeds is not known; only the first such file of a package is named"});
        }
      }
    }
    return std::move(found_);
  }

 private:
  struct Origin {
    size_t project;
    const SourceFile& file;
    size_t offset;
    Purpose purpose;
  };

  // Only a workspace installs packages side by side, so that one can import another without declaring it.
  [[nodiscard]] std::optional<size_t> scope_of(size_t index) const {
    return projects_[projects_[index].installer].workspace;
  }

  void read_file(size_t index, const SourceFile& file) {
    static const Glob data("**/{{,*[-_]}fixtures,__fixtures__,testdata,vendor}/**");
    const Manifest& manifest = projects_[index].manifest;
    const std::string_view below = path_below(file.name, manifest.directory);
    const bool is_test = is_test_file(*manifest.ecosystem, below);
    const bool is_data = data.matches(below);
    for (const Reference& reference : manifest.ecosystem->references(tree_, file, manifest)) {
      const Origin origin{index, file, reference.offset, is_test ? Purpose::test : reference.purpose};
      if (reference.kind == Reference::Kind::embedded) {
        add(origin, reference.target, Requirement::Form::files);
      } else if (is_data) {
        continue;
      } else if (reference.kind == Reference::Kind::name) {
        add_import(origin, reference.target);
      } else if (reference.kind == Reference::Kind::code) {
        add_code(origin, reference.target);
      } else {
        add_mention(origin, reference.target);
      }
    }
  }

  void add(const Origin& origin, const std::string& path, Requirement::Form form,
           Certainty certainty = Certainty::certain) {
    if (!seen_.emplace(origin.project, path, origin.purpose, form, certainty).second) return;
    found_[origin.project].push_back({.name = "",
                                      .purpose = origin.purpose,
                                      .file = origin.file.name,
                                      .place = place_of_offset(origin.file.text, origin.offset),
                                      .path = path,
                                      .form = form,
                                      .certainty = certainty});
  }

  void add_import(const Origin& origin, std::string_view name) {
    const std::optional<size_t> scope = scope_of(origin.project);
    const Manifest& manifest = projects_[origin.project].manifest;
    for (std::string_view prefix = name; scope && !prefix.empty(); prefix = parent_directory(prefix)) {
      const auto found = importable_.find({*scope, std::string(prefix)});
      if (found == importable_.end()) continue;
      if (found->second.contains(manifest.directory)) return;
      for (const std::string& path : found->second) {
        const std::string_view rest = prefix == name ? "" : path_below(name, prefix);
        if (index_.at(path, manifest.ecosystem).empty()) {
          add_code(origin, rest.empty() ? path : join_path(path, rest));
          continue;
        }
        add(origin, path, Requirement::Form::package);
        if (rest.empty()) continue;
        add_code(origin, join_path(path, rest));
        add_code(origin, join_path(path, concat("src/", rest)));
      }
      return;
    }
  }

  // An import may leave out the file's suffix, or give that of the compiled file.
  [[nodiscard]] std::optional<std::string> find_code(const std::string& path) const {
    if (tree_.has(path)) return path;
    const size_t dot = path.rfind('.');
    const bool has_suffix = dot != std::string::npos && dot > path.size() - file_name(path).size();
    for (const std::string& stem : {path, has_suffix ? path.substr(0, dot) : path}) {
      const std::span<const std::string> files = tree_.starting_with(stem + '.');
      if (!files.empty()) return *std::ranges::min_element(files, {}, &std::string::size);
      if (!tree_.below(stem).empty()) return stem;
    }
    return std::nullopt;
  }

  void add_code(const Origin& origin, const std::string& written) {
    const Manifest& manifest = projects_[origin.project].manifest;
    std::optional<std::string> path = find_code(written);
    const std::vector<size_t> holders = index_.holding(path.value_or(written));
    const bool is_own = std::ranges::count(holders, origin.project) != 0;
    const auto is_plain_code = [&](const std::string& own) {
      const std::string_view below = path_below(own, manifest.directory);
      const bool is_file = tree_.has(own);
      return !is_test_file(*manifest.ecosystem, is_file ? std::string(below) : concat(below, "/any")) &&
             (!is_file || is_source(manifest, own));
    };
    if (is_own && path && is_within(*path, manifest.directory) && is_plain_code(*path)) return;
    if (!path) {
      // It may be what that package builds.
      const bool is_built = !is_own && !holders.empty() && !projects_[holders[0]].manifest.directory.empty();
      if (is_built) add(origin, projects_[holders[0]].manifest.directory, Requirement::Form::package);
      return;
    }
    // A helper in a folder of tests probably leans on the rest of that folder.
    const std::string_view root = holders.empty() ? std::string_view() : projects_[holders[0]].manifest.directory;
    for (std::string_view folder = parent_directory(*path);
         !holders.empty() && folder.size() > root.size() &&
         is_test_file(*manifest.ecosystem, concat(path_below(folder, root), "/any"));
         folder = parent_directory(*path)) {
      path->resize(folder.size());
    }
    add(origin, *path, Requirement::Form::code);
  }

  // A string that is a path out of the package, from the file or from where its tests run.
  void add_mention(const Origin& origin, const std::string& written) {
    const std::string& root = projects_[origin.project].manifest.directory;
    for (const std::string_view start : {parent_directory(origin.file.name), std::string_view(root)}) {
      const std::optional<std::string> path = local_path(start, written);
      if (!path || (!tree_.has(*path) && tree_.below(*path).empty())) continue;
      if (!is_within(*path, root)) add(origin, *path, Requirement::Form::files, Certainty::likely);
      return;
    }
  }

  const SourceTree& tree_;
  std::vector<Project>& projects_;
  ProjectIndex index_;
  std::map<std::pair<size_t, std::string>, std::set<std::string>> importable_;  // Paths, by workspace and name.
  std::set<std::tuple<size_t, std::string, Purpose, Requirement::Form, Certainty>> seen_;
  std::vector<std::vector<Requirement>> found_;
  std::set<size_t> warned_;
};

}  // namespace

std::vector<std::vector<Requirement>> read_sources(const SourceTree& tree, std::vector<Project>& projects) {
  return SourceReader(tree, projects).read();
}

}  // namespace ciplan::ecosystems
