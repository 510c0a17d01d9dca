#include "report/json/job_packages.h"

#include <set>
#include <tuple>

namespace ciplan {

void add_job_packages(Json& own, const Map& map, JobPer per, const Job& job) {
  Json roots;
  Json names;
  bool knows_names = true;
  std::set<std::tuple<const Json*, std::string_view, std::string_view>> listed;  // Lines may share a root or a name.
  const auto add = [&](Json& lists, const std::string& task, std::string_view text) {
    if (listed.emplace(&lists, task, text).second) lists[task].push_back(text);
  };
  for (const TaskId task : job.tasks) {
    if (map.is_repo_task(task)) continue;
    const std::optional<std::string>& root = map.unit_of(task).root;
    if (root && per != JobPer::task) add(roots, map.tasks[task].name, shown_root(*root));
    const std::string& name = map.package_of(task).manager_name;
    knows_names = knows_names && !name.empty();
    if (knows_names) add(names, map.tasks[task].name, name);
  }
  if (!roots.is_null()) add_member(own, "roots", std::move(roots));
  if (knows_names && !names.is_null()) add_member(own, "names", std::move(names));
}

}  // namespace ciplan
