#include "advice/check/lint.h"

#include <algorithm>
#include <map>
#include <set>

#include "advice/check/lint_globs.h"
#include "advice/check/lint_rows.h"
#include "engine/plan/classify.h"
#include "engine/plan/plan.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan {
namespace {

constexpr size_t most_unowned_folders = 20;

// The directories in the deepest part of the root that does exist.
std::string hint_for_missing_root(const ChangedPaths& files, std::string_view root) {
  std::string_view parent = parent_directory(root);
  while (!parent.empty() && files_below(files, parent).empty()) parent = parent_directory(parent);
  std::vector<std::string> names;
  for (auto rest = files_below(files, parent); !rest.empty();) {
    const std::string_view below = path_below(rest.front().path, parent);
    const std::string name(below.substr(0, below.find('/')));
    if (name != below) names.push_back(name);
    rest = rest.subspan(name == below ? 1 : files_below(files, join_path(parent, name)).size());
  }
  const std::string_view wrong = path_below(root, parent);
  const std::string nearest = suggest(wrong.substr(0, wrong.find('/')), names);
  return nearest.starts_with("did you mean") ? nearest
                                             : "correct the root, or remove the package; ignored files do not count";
}

void lint_roots(const Map& map, const ChangedPaths& files, Findings& findings) {
  std::set<std::pair<PackageId, std::string_view>> reported;
  for (const Unit& unit : map.units) {
    if (!unit.root || unit.root->empty() || unit.retired) continue;
    if (!files_below(files, *unit.root).empty() || hides_its_files(files, *unit.root)) continue;
    if (!reported.emplace(unit.package, *unit.root).second) continue;
    const bool is_file = std::ranges::binary_search(files, *unit.root, {}, &ChangedPath::path);
    findings.errors.push_back(
        {concat("the root ", in_quotes(*unit.root), " of ", in_quotes(map.packages[unit.package].name),
                is_file ? " is a file, not a directory" : " does not exist"),
         is_file ? "list it under 'extra_paths'" : hint_for_missing_root(files, *unit.root), map.file_name,
         unit.root_place});
  }
}

// Each file goes to the outermost folder that holds no root, or else to its own.
std::map<std::string_view, std::vector<std::string>> unowned_by_folder(const Map& map, const ChangedPaths& files) {
  std::set<std::string_view> above_roots = {""};
  for (const Unit& unit : map.units) {
    if (!unit.root) continue;
    for (std::string_view path = *unit.root; above_roots.insert(path).second;) path = parent_directory(path);
  }
  std::map<std::string_view, std::vector<std::string>> folders;
  Classifier classifier(map);
  for (const ChangedPath& file : files) {
    if (std::ranges::count(classifier.classify(file), Verdict::Kind::unowned, &Verdict::kind) == 0) continue;
    std::string_view folder = parent_directory(file.path);
    while (!above_roots.contains(folder) && !above_roots.contains(parent_directory(folder)))
      folder = parent_directory(folder);
    folders[folder].emplace_back(path_below(file.path, folder));
  }
  return folders;
}

std::string_view unowned_outcome(const Effect& effect) {
  if (effect.kind == Effect::Kind::none) return "selects nothing";
  if (effect.kind == Effect::Kind::error) return "is an error";
  return effect.kind == Effect::Kind::all ? "runs everything" : "runs the tasks in 'unowned'";
}

void lint_unowned(const Map& map, const ChangedPaths& files, Findings& findings) {
  const auto by_name = unowned_by_folder(map, files);
  if (by_name.empty()) return;
  std::vector<std::pair<std::string_view, std::vector<std::string>>> folders(by_name.begin(), by_name.end());
  std::ranges::stable_sort(folders, std::greater<>(), [](const auto& folder) { return folder.second.size(); });
  size_t rest = 0;
  for (size_t at = 0; at < folders.size(); ++at) {
    const auto& [folder, names] = folders[at];
    if (at >= most_unowned_folders) {
      rest += names.size();
      continue;
    }
    findings.warnings.push_back(
        {concat(counted(names.size(), "unowned file"),
                folder.empty() ? " at the top" : " in " + in_quotes(concat(folder, '/')), ": ", join_some(names, 3)),
         "", map.file_name});
  }
  if (rest != 0) {
    findings.warnings.push_back(
        {concat(counted(rest, "unowned file"), " in ", counted(folders.size() - most_unowned_folders, "more folder")),
         "", map.file_name});
  }
  findings.warnings.back().hint = concat("a change to an unowned file ", unowned_outcome(map.unowned),
                                         "; give it a package, 'extra_paths' or a rule");
}

// A `test` edge selects nothing further, so a cycle through one wastes nothing.
void lint_cycles(const Map& map, Findings& findings) {
  std::vector<Graph::Edge> edges;
  for (const PackageId package : map.packages.ids()) {
    for (const auto& dependency : map.packages[package].depends) {
      if (dependency.kind != DependencyKind::test) edges.push_back({package.index, dependency.on.index});
    }
  }
  const Components components = find_components(Graph(map.packages.size(), edges));
  std::map<uint32_t, std::vector<std::string>> members;
  for (const PackageId package : map.packages.ids()) {
    members[components.of_node[package.index]].push_back(map.packages[package].name);
  }
  for (const PackageId package : map.packages.ids()) {
    std::vector<std::string>& names = members[components.of_node[package.index]];
    if (names.size() < 2) continue;
    findings.warnings.push_back(
        {concat(names.size(), " packages form a cycle, so a change to one selects them all: ", join_some(names, 8)),
         "if only the tests of one need another, make that dependency 'test'", map.file_name,
         map.packages[package].place});
    names.clear();
  }
}

void lint_matrix_sizes(const Map& map, Findings& findings) {
  // Forced, because `unless` can make a full plan smaller than a selective one.
  Request request{.scope = Everything{}, .force = {{{}, ""}}};
  for (const TaskId task : map.tasks.ids()) request.force[0].tasks.push_back(task);
  const Plan plan = make_plan(map, request);
  for (const MatrixId id : map.matrices.ids()) {
    if (plan.jobs[id].size() <= max_matrix_jobs) continue;
    Problem problem = too_many_jobs(map.matrices[id], plan.jobs[id].size());
    problem.message = "at its largest, " + problem.message;
    problem.file = map.file_name;
    problem.place = map.matrices[id].place;
    findings.warnings.push_back(std::move(problem));
  }
}

}  // namespace

Findings lint_map(const Map& map, const ChangedPaths& files) {
  Findings findings{.warnings = map.warnings_given({})};
  lint_roots(map, files, findings);
  std::ranges::move(lint_globs(map, files), std::back_inserter(findings.warnings));
  lint_unowned(map, files, findings);
  lint_cycles(map, findings);
  lint_matrix_sizes(map, findings);
  std::ranges::move(lint_rows(map), std::back_inserter(findings.warnings));
  return findings;
}

}  // namespace ciplan
