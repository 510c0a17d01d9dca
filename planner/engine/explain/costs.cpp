// To ask what each path would have cost alone takes a plan for each. So one plan is shared out instead.
//
// A job is split evenly among its tasks. A task's reason names one path, which stands for its group: all
// the paths that the same rule gave to the same package. The group's paths share the task evenly. A full
// plan is shared by the paths that forced it. Tasks that no path selected, because they are only needed
// or taken along, raise all the shares in proportion.
#include "engine/explain/costs.h"

#include <algorithm>

#include "engine/explain/path_story.h"
#include "engine/explain/workload.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan {
namespace {

constexpr std::string_view no_package = "(no package)";
constexpr std::string_view any_change = "(any change)";

struct PathGroup {
  std::vector<std::pair<std::string_view, Verdict>> members;
  Cost cost = {};
};

bool is_always(const Map& map, const Verdict& verdict) {
  return verdict.rule && map.rules[*verdict.rule].task_key == "always";
}

std::string rule_label(const Map& map, const Verdict& verdict) {
  if (verdict.kind == Verdict::Kind::own_file) return "the map, or a file that it reads";
  if (verdict.kind == Verdict::Kind::unowned) return "no owner and no rule";
  if (verdict.kind == Verdict::Kind::source || verdict.kind == Verdict::Kind::content) return "a package's source";
  if (verdict.kind == Verdict::Kind::use) return "discovery: files that packages use";
  if (!verdict.rule) return "discovery: packages, edges and lockfiles";
  const Rule& rule = map.rules[*verdict.rule];
  return concat(rule.is_built_in() ? "built in" : concat("line ", rule.place.line), ", ",
                is_always(map, verdict) ? "always" : globs_of(rule));
}

// The first folder below the owner's root, or below the top.
std::string folder_label(const Map& map, std::string_view path, const Verdict& verdict) {
  if (is_always(map, verdict)) return std::string(any_change);
  std::string root = verdict.owner ? map.units[*verdict.owner].root.value_or("") : "";
  if (!is_within(path, root)) root.clear();
  const size_t slash = path.find('/', root.empty() ? 0 : root.size() + 1);
  if (slash != std::string_view::npos) return std::string(path.substr(0, slash + 1));
  return root.empty() ? "(files at the top)" : root + "/*";
}

std::string package_label(const Map& map, const Verdict& verdict) {
  if (verdict.owner) return map.packages[map.units[*verdict.owner].package].name;
  return std::string(is_always(map, verdict) ? any_change : no_package);
}

class CostSplitter {
 public:
  CostSplitter(const Map& map, const Plan& plan) : map_(map), plan_(plan) {}

  void add_path(const ChangedPath& changed, const std::vector<Verdict>& verdicts) {
    for (const Verdict& verdict : verdicts) {
      const Effect::Kind kind = verdict.effect->kind;
      if (kind == Effect::Kind::none || (plan_.mode == Mode::full && kind != Effect::Kind::all)) continue;
      const std::optional<UnitId> owner = kind == Effect::Kind::classes ? verdict.owner : std::nullopt;
      PathGroup& group = groups_[{verdict.kind, verdict.rule, owner}];
      if (!group.members.empty() && group.members.back().first == changed.path) continue;
      group.members.emplace_back(changed.path, verdict);
      groups_by_path_[changed.path].push_back(&group);
    }
  }

  void charge_groups() {
    if (plan_.mode == Mode::full) {
      for (auto& [key, group] : groups_)
        group.cost.jobs = group.cost.minutes = static_cast<double>(group.members.size());
      return;
    }
    Table<TaskId, Cost> by_task(map_.tasks.size());
    for (const std::vector<Job>& matrix : plan_.jobs) {
      for (const Job& job : matrix) {
        for (const TaskId task : job.tasks)
          by_task[task] += {0, 1 / static_cast<double>(job.tasks.size()), map_.tasks[task].cost};
      }
    }
    for (const PlannedTask& task : plan_.tasks) {
      const std::vector<PathGroup*> groups = groups_behind(task.reason);
      const auto count = static_cast<double>(groups.size());
      for (PathGroup* group : groups)
        group->cost += {0, by_task[task.task].jobs / count, by_task[task.task].minutes / count};
    }
  }

  [[nodiscard]] Costs share_out(const RuleProposer& proposer) const {
    Cost charged;
    for (const auto& [key, group] : groups_) charged += group.cost;
    const Workload whole = workload_of(map_, plan_);
    Costs costs;
    for (const auto& [key, group] : groups_) {
      if (group.cost.jobs == 0) continue;
      const auto size = static_cast<double>(group.members.size());
      const Cost share = {0, static_cast<double>(whole.jobs) * group.cost.jobs / charged.jobs / size,
                          charged.minutes > 0 ? whole.minutes * group.cost.minutes / charged.minutes / size : 0};
      const auto charge = [&](Cost& cost) { (cost += share).commits = 1; };
      for (const auto& [path, verdict] : group.members) {
        charge(costs.rules[rule_label(map_, verdict)]);
        charge(costs.folders[folder_label(map_, path, verdict)]);
        charge(costs.packages[package_label(map_, verdict)]);
        if (const std::optional<MapEdit> edit = proposer.propose(path, verdict)) charge(costs.edits[*edit]);
      }
    }
    return costs;
  }

 private:
  [[nodiscard]] std::vector<PathGroup*> groups_behind(const Reason& reason) const {
    const auto found = groups_by_path_.find(reason.path);
    if (found == groups_by_path_.end()) return {};
    std::vector<PathGroup*> groups = found->second;
    std::erase_if(groups, [&](const PathGroup* group) {
      const Place place = place_of(map_, group->members.front().second);
      return place.line != reason.rule.line || place.column != reason.rule.column;
    });
    return groups;
  }

  const Map& map_;
  const Plan& plan_;
  std::map<std::tuple<Verdict::Kind, std::optional<RuleId>, std::optional<UnitId>>, PathGroup> groups_;
  std::map<std::string_view, std::vector<PathGroup*>> groups_by_path_;
};

}  // namespace

Cost& Cost::operator+=(const Cost& other) {
  commits += other.commits;
  jobs += other.jobs;
  minutes += other.minutes;
  return *this;
}

Costs& Costs::operator+=(const Costs& other) {
  for (const auto& [rule, cost] : other.rules) rules[rule] += cost;
  for (const auto& [folder, cost] : other.folders) folders[folder] += cost;
  for (const auto& [package, cost] : other.packages) packages[package] += cost;
  for (const auto& [edit, cost] : other.edits) edits[edit] += cost;
  return *this;
}

Costs costs_of(const Map& map, const Plan& plan, const ChangedPaths& changed, Classifier& classifier,
               const RuleProposer& proposer) {
  if (plan.job_count() == 0) return {};
  CostSplitter splitter(map, plan);
  for (const ChangedPath& path : changed) splitter.add_path(path, classifier.classify(path));
  splitter.charge_groups();
  return splitter.share_out(proposer);
}

}  // namespace ciplan
