// Each settings file starts a build. Following it gives the projects and the included builds, which are then followed
// in turn. Settings are programs and may include more than their text shows, so a build file that none of them lists
// becomes an unlisted project of the build around it. Where the includes are computed, so does each folder with
// sources.
#include "ecosystems/gradle/builds.h"

#include <algorithm>
#include <set>

#include "ecosystems/computed.h"
#include "ecosystems/ecosystem.h"
#include "ecosystems/gradle/script.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems::gradle {
namespace {

std::string child_path(std::string_view parent, std::string_view name) {
  return concat(parent, parent == ":" ? "" : ":", name);
}

// `ui-kit` and `uiKit` give the same.
std::string accessor_key(std::string_view words) {
  return replace_all(replace_all(lowercase(words), "-", ""), "_", "");
}

// In either language. Empty if there is none.
std::string script_in(const Tree& tree, std::string_view directory, std::string_view stem) {
  for (const std::string_view suffix : {".gradle", ".gradle.kts"}) {
    if (std::string path = join_path(directory, concat(stem, suffix)); tree.has(path)) return path;
  }
  return "";
}

// Such a build file is a template, or part of a test.
bool lies_in_source_set(std::string_view path) {
  static const Glob source_sets("**/src/{main,it,*{test,Test}*}/**");
  return source_sets.matches(path) || is_installed(path);
}

// Follows one build's settings.
class SettingsFollower {
 public:
  SettingsFollower(const Tree& tree, Build& build) : tree_(tree), build_(build) { by_path_[":"] = 0; }

  std::vector<std::string> included_builds;  // Their roots.
  bool computes_includes = false;

  void follow(const std::string& file) {
    if (!followed_.insert(file).second || followed_.size() > most_files) return;
    try {
      const std::shared_ptr<const Settings> settings = tree_.parsed(file, parse_settings);
      computes_includes |= settings->computes_includes;
      if (settings->computed_projects) give_up(file, *settings->computed_projects);
      for (const Setting& setting : settings->settings) follow(file, setting);
    } catch (const Error& error) {
      build_.errors.push_back(error);
    }
  }

  // With those above it. Returns its index.
  size_t include(std::string_view path, bool is_listed) {
    size_t index = 0;
    std::string so_far = ":";
    for (const std::string_view name : split(path, ':')) {
      if (name.empty()) continue;
      so_far = child_path(so_far, name);
      const auto [known, is_new] = by_path_.try_emplace(so_far, build_.projects.size());
      if (is_new) {
        const std::string folder = replace_all(so_far.substr(1), ":", "/");
        build_.projects.push_back({child_path(build_.projects[index].path, name),
                                   local_path(build_.root, folder).value_or(build_.root),
                                   "",
                                   index,
                                   {},
                                   is_listed});
        build_.projects[index].children.push_back(known->second);
      }
      index = known->second;
    }
    return index;
  }

 private:
  static constexpr size_t most_files = 64;

  void give_up(const std::string& file, Place place) {
    if (!build_.computed_projects)
      build_.computed_projects = {"the projects of this build are computed here", "", file, place};
  }

  void rename(size_t index, const std::string& name) {
    build_.projects[index].path = child_path(build_.projects[build_.projects[index].parent].path, name);
    for (std::vector<size_t> waiting = {index}; !waiting.empty();) {
      const Project& project = build_.projects[waiting.back()];
      by_path_[project.path] = waiting.back();
      waiting.pop_back();
      for (const size_t child : project.children) {
        std::string& path = build_.projects[child].path;
        path = child_path(project.path, path.substr(path.rfind(':') + 1));
        waiting.push_back(child);
      }
    }
  }

  void follow(const std::string& file, const Setting& setting) {
    using Kind = Setting::Kind;
    const std::optional<std::string> path = local_path(build_.root, setting.value);
    if (setting.kind == Kind::include) {
      include(setting.subject, true);
    } else if (setting.kind == Kind::include_build) {
      if (path) included_builds.push_back(*path);
    } else if (setting.kind == Kind::catalog && path && tree_.has(*path)) {
      build_.catalogs[setting.subject] = *path;
    } else if (setting.kind == Kind::name || setting.kind == Kind::directory || setting.kind == Kind::build_file) {
      change_project(file, setting, path);
    } else {
      build_.named.push_back(setting);
      if (setting.kind == Kind::apply && path && tree_.has(*path)) follow(*path);
    }
  }

  void change_project(const std::string& file, const Setting& setting, const std::optional<std::string>& path) {
    const auto found = by_path_.find(setting.subject.starts_with(':') ? setting.subject : ':' + setting.subject);
    // Computed paths that read alike may be several projects.
    if (found == by_path_.end() || !changed_.emplace(found->second, setting.kind).second) {
      give_up(file, setting.place);
      return;
    }
    Project& project = build_.projects[found->second];
    if (setting.kind == Setting::Kind::directory) {
      project.directory = path && !is_installed(*path) ? *path : build_.root;
    } else if (setting.kind == Setting::Kind::build_file) {
      project.build_file = setting.value;
    } else if (found->second == 0) {
      build_.name = setting.value;
    } else {
      rename(found->second, setting.value);
    }
  }

  const Tree& tree_;
  Build& build_;
  std::set<std::string> followed_;
  std::map<std::string, size_t> by_path_;  // Under every path that each has had.
  std::set<std::pair<size_t, Setting::Kind>> changed_;
};

class BuildFinder {
 public:
  explicit BuildFinder(const Tree& tree) : tree_(tree) {}

  std::deque<Build> find() {
    std::vector<std::string_view> build_files;
    for (const ListedFile& file : tree_.files()) {
      const std::string_view name = file_name(file.path);
      const bool is_settings = name == "settings.gradle" || name == "settings.gradle.kts";
      if ((!is_settings && name != "build.gradle" && name != "build.gradle.kts") || lies_in_source_set(file.path))
        continue;
      if (is_settings) build_at(std::string(parent_directory(file.path)));
      if (!is_settings) build_files.push_back(file.path);
    }
    follow_new_builds();
    // Those nearest the top come first, since each may have a buildSrc.
    std::ranges::stable_sort(build_files, {}, &std::string_view::size);
    note_applied(build_files);
    for (const std::string_view file : build_files) add_unlisted(std::string(parent_directory(file)), file);
    for (size_t index = 0; index < builds_.size(); ++index) add_unlisted_sources(index);
    for (Build& build : builds_) complete(build);
    return std::move(builds_);
  }

 private:
  Build& build_at(const std::string& root) {
    const auto [known, is_new] = by_root_.try_emplace(root, builds_.size());
    if (!is_new) return builds_[known->second];
    Build& build = builds_.emplace_back(Build{root, script_in(tree_, root, "settings"), std::string(file_name(root))});
    build.projects.push_back({":", root});
    return build;
  }

  void follow_new_builds() {
    while (followers_.size() < builds_.size()) {
      Build& build = builds_[followers_.size()];
      SettingsFollower& follower = followers_.emplace_back(tree_, build);
      if (!build.settings_file.empty()) follower.follow(build.settings_file);
      follower.included_builds.push_back(join_path(build.root, "buildSrc"));
      for (const std::string& root : follower.included_builds) {
        if (root == build.root || !tree_.has_folder(root) || is_installed(root)) continue;
        build.included.push_back(&build_at(root));
        build.included.back()->includers.push_back(&build);
      }
      for (const Project& project : build.projects) {
        directories_.insert(project.directory);
        follower.computes_includes |= project.directory.find('*') != std::string::npos;
      }
    }
  }

  // A file named build.gradle may be only a script that another applies.
  void note_applied(const std::vector<std::string_view>& build_files) {
    for (const std::string_view file : build_files) {
      try {
        for (const Fact& fact : tree_.parsed(file, parse_script)->facts) {
          const auto path =
              fact.kind == Fact::Kind::script ? local_path(parent_directory(file), fact.text) : std::nullopt;
          if (path && parent_directory(*path) != parent_directory(file) && is_within(*path, parent_directory(file)))
            applied_.insert(*path);
        }
      } catch (const Error&) {
        continue;  // It is reported with its project.
      }
    }
  }

  // Of the nearest build with settings that holds the directory.
  [[nodiscard]] std::optional<size_t> build_around(std::string_view directory) const {
    for (;; directory = parent_directory(directory)) {
      const auto found = by_root_.find(directory);
      if (found != by_root_.end() && !builds_[found->second].settings_file.empty()) return found->second;
      if (directory.empty()) return std::nullopt;
    }
  }

  // The settings, or a plugin of theirs, may well include it.
  void add_unlisted(const std::string& directory, std::string_view file) {
    if (directories_.contains(directory) || applied_.contains(file)) return;
    if (const std::optional<size_t> index = build_around(directory)) {
      const std::string path = replace_all(path_below(directory, builds_[*index].root), "/", ":");
      // Another project may have been moved from here.
      Build& build = builds_[*index];
      if (const size_t at = followers_[*index].include(path, false); build.projects[at].directory != directory) {
        build.projects[0].children.push_back(build.projects.size());
        build.projects.push_back({':' + path, directory, "", 0, {}, false});
      }
      directories_.insert(directory);
    } else {
      build_at(directory);
      follow_new_builds();
    }
  }

  void add_unlisted_sources(size_t index) {
    const Build& build = builds_[index];
    if (!followers_[index].computes_includes && !build.computed_projects && build.errors.empty()) return;
    for (const ListedFile& file : tree_.below(build.root)) {
      const size_t end =
          std::min(file.path.find("/src/main/", build.root.size()), file.path.find("/src/test/", build.root.size()));
      if (end == std::string::npos) continue;
      const std::string directory = file.path.substr(0, end);
      if (!directories_.contains(directory) && build_around(directory) == index &&
          !lies_in_source_set(directory + "/any"))
        add_unlisted(directory, "");
    }
  }

  void complete(Build& build) const {
    if (const std::string usual = join_path(build.root, "gradle/libs.versions.toml"); tree_.has(usual))
      build.catalogs.try_emplace("libs", usual);
    for (size_t index = 0; index < build.projects.size(); ++index) {
      Project& project = build.projects[index];
      const std::string named = join_path(project.directory, project.build_file);
      project.build_file =
          !project.build_file.empty() && tree_.has(named) ? named : script_in(tree_, project.directory, "build");
      // What is left of a computed include is found by its folders.
      if (project.directory.find('*') != std::string::npos) continue;
      build.by_path.emplace(project.path, index);
      if (project.path.find('*') != std::string::npos) build.with_computed_paths.push_back(index);
      build.by_accessor[accessor_key(index == 0 ? build.name : replace_all(project.path.substr(1), ":", "."))] = index;
    }
  }

  const Tree& tree_;
  std::deque<Build> builds_;
  std::deque<SettingsFollower> followers_;  // By build.
  std::map<std::string, size_t, std::less<>> by_root_;
  std::set<std::string> directories_;  // Of projects.
  std::set<std::string, std::less<>> applied_;
};

}  // namespace

std::vector<size_t> Build::find(const std::string& path, size_t from) const {
  std::vector<size_t> found;
  const bool is_rooted = path.starts_with(':') || path.starts_with('*');
  for (const size_t start : {from, size_t{0}}) {
    const std::string whole = is_rooted ? path : child_path(projects[start].path, path);
    const std::string_view head = std::string_view(whole).substr(0, whole.find('*'));
    for (auto at = by_path.lower_bound(head); at != by_path.end() && at->first.starts_with(head); ++at) {
      if (head.size() == whole.size() && at->first != whole) break;
      if (may_be_same(whole, at->first)) found.push_back(at->second);
    }
    std::ranges::copy_if(with_computed_paths, std::back_inserter(found),
                         [&](size_t index) { return may_be_same(whole, projects[index].path); });
    if (!found.empty() || is_rooted) break;
  }
  return found;
}

std::optional<size_t> Build::find_accessor(std::string_view words) const {
  const std::string key = accessor_key(words);
  for (std::string_view start = key;; start = start.substr(0, start.rfind('.'))) {
    if (const auto found = by_accessor.find(start); found != by_accessor.end() && !start.empty()) return found->second;
    if (start.find('.') == std::string_view::npos) return std::nullopt;
  }
}

std::deque<Build> find_builds(const Tree& tree) { return BuildFinder(tree).find(); }

}  // namespace ciplan::ecosystems::gradle
