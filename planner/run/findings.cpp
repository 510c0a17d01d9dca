#include "run/findings.h"

#include <algorithm>

#include "engine/plan/task_inputs.h"
#include "formats/yaml.h"
#include "support/paths.h"

namespace ciplan::run {
namespace {

// From this many files on, their folder is named, since more are likely to come.
constexpr size_t files_for_folder = 4;

std::string glob_list(const std::set<std::string>& paths) {
  std::map<std::string_view, size_t> in_folder;
  for (const std::string& path : paths) ++in_folder[parent_directory(path)];
  std::set<std::string> globs;
  for (const std::string& path : paths) {
    const std::string_view folder = parent_directory(path);
    const bool names_folder = !folder.empty() && in_folder[folder] >= files_for_folder;
    globs.insert(yaml_string(names_folder ? escape_glob(folder) + '/' : escape_glob(path)));
  }
  return concat('[', join({globs.begin(), globs.end()}, ", "), ']');
}

// What to add to one package. What its build reads is its source, which its tests and its dependents have too.
struct Additions {
  std::set<std::string> source;
  std::map<std::string, std::set<std::string>> by_task;
};

std::string package_lines(const Map& map, const Package& package, const Additions& additions) {
  std::string text = package_entry_start(map, package.name, map.units[package.units.front()].root);
  if (!additions.source.empty()) text += concat("    extra_paths: ", glob_list(additions.source), '\n');
  if (!additions.by_task.empty()) text += "    tasks:\n";
  for (const auto& [task, paths] : additions.by_task)
    text += concat("      ", yaml_string(task), ": {paths: ", glob_list(paths), "}\n");
  return text;
}

// Those that a rule would keep from being the package's source.
std::set<std::string> taken_by_rules(const Map& map, const Package& package, const std::set<std::string>& paths) {
  const Classifier classifier(map);
  std::set<std::string> taken;
  for (const std::string& path : paths) {
    for (const RuleId rule : map.rules.ids()) {
      if (map.rules[rule].task_key.empty() && classifier.matches(rule, path, package.units.front())) taken.insert(path);
    }
  }
  return taken;
}

}  // namespace

// An `as` speaks of the file's owner, and says nothing of who else may read it.
bool ReadChecker::is_waived(const Verdict& verdict, TaskId task, bool may_read_own_tests) const {
  const bool is_own = verdict.owner == map_.tasks[task].unit;
  const bool is_written_rule =
      verdict.rule && !map_.rules[*verdict.rule].is_built_in() && map_.rules[*verdict.rule].task_key.empty();
  if (is_written_rule && (is_own || verdict.effect->kind != Effect::Kind::classes)) return true;
  if (is_own) return may_read_own_tests && std::ranges::count(verdict.effect->classes, tests_class) != 0;
  return verdict.owner && verdict.kind != Verdict::Kind::use &&
         std::ranges::count(map_.package_of(task).ignored_depends, map_.units[*verdict.owner].package) != 0;
}

void ReadChecker::check(const std::string& reader, const std::vector<TaskId>& tasks, const std::set<std::string>& reads,
                        bool may_read_own_tests) {
  const TaskInputs inputs(map_, tasks);
  for (const std::string& path : reads) {
    const ListedFile* file = tree_.find(path);
    if (file == nullptr || file->mode == FileMode::submodule) continue;
    const std::vector<Verdict>& verdicts = classifier_.classify(path, file->mode);
    const auto waives = [&](const Verdict& verdict) {
      return std::ranges::any_of(tasks, [&](TaskId task) { return is_waived(verdict, task, may_read_own_tests); });
    };
    if (inputs.are_selected_by(verdicts) || std::ranges::any_of(verdicts, waives)) continue;
    if (findings_.empty() || findings_.back().reader != reader) findings_.push_back({reader, tasks.front(), {}});
    findings_.back().paths.insert(path);
  }
}

std::string package_entry_start(const Map& map, const std::string& name, const std::optional<std::string>& root) {
  const bool needs_root = root && map.document["packages"].find(name) == nullptr;
  return concat("  ", yaml_string(name), ":\n",
                needs_root ? concat("    root: ", yaml_string(shown_root(*root)), '\n') : "");
}

std::string lines_to_add(const Map& map, const Findings& findings) {
  std::map<PackageId, Additions> by_package;
  std::string repo_tasks;
  for (const auto& [reader, id, paths] : findings) {
    const std::string& name = map.tasks[id].name;
    if (map.is_repo_task(id)) {
      repo_tasks += concat("  ", yaml_string(name), ": {paths: ", glob_list(paths), "}\n");
      continue;
    }
    Additions& additions = by_package[map.unit_of(id).package];
    (name == "build" ? additions.source : additions.by_task[name]).insert(paths.begin(), paths.end());
  }
  std::string packages;
  std::string rules;
  for (const auto& [id, additions] : by_package) {
    const Package& package = map.packages[id];
    packages += package_lines(map, package, additions);
    if (const std::set<std::string> taken = taken_by_rules(map, package, additions.source); !taken.empty())
      rules += concat("  - {match: ", glob_list(taken), ", packages: [", yaml_string(package.name), "], as: source}\n");
  }
  return concat(packages.empty() ? "" : "packages:\n", packages, repo_tasks.empty() ? "" : "repo_tasks:\n", repo_tasks,
                rules.empty() ? "" : "rules:  # Before the others.\n", rules);
}

}  // namespace ciplan::run
