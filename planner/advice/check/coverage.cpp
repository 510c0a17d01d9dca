#include "advice/check/coverage.h"

#include <algorithm>

namespace ciplan {
namespace {

ecosystems::Purpose purpose_met_by(DependencyKind kind) {
  if (kind == DependencyKind::build) return ecosystems::Purpose::build;
  return kind == DependencyKind::runtime ? ecosystems::Purpose::runtime : ecosystems::Purpose::test;
}

}  // namespace

bool reaches_dependents(const Effect& effect) {
  return effect.kind != Effect::Kind::none && effect.classes != std::vector{tests_class};
}

bool Coverage::selects(UnitId unit, ecosystems::Purpose purpose, const std::vector<Verdict>& verdicts) {
  return std::ranges::any_of(verdicts, [&](const Verdict& verdict) {
    if (names_work_of(unit, purpose, *verdict.effect)) return true;
    if (verdict.owner == unit) {
      return purpose == ecosystems::Purpose::test ? verdict.effect->kind != Effect::Kind::none
                                                  : reaches_dependents(*verdict.effect);
    }
    return verdict.owner && reaches_dependents(*verdict.effect) && reaches(unit, *verdict.owner, purpose);
  });
}

// The first edge gives a path its kind, and no later edge may be `test`.
bool Coverage::reaches(UnitId from, UnitId to, ecosystems::Purpose purpose) {
  const std::vector<Dependency<UnitId>>& first_edges = map_.units[from].depends;
  const auto is_enough = [&](const auto& edge) { return edge.on == to && purpose_met_by(edge.kind) >= purpose; };
  if (std::ranges::any_of(first_edges, is_enough)) return true;
  if (searched_from_ != from) {
    searched_from_ = from;
    strongest_ = Table<UnitId, std::optional<ecosystems::Purpose>>(map_.units.size());
    std::vector<std::pair<UnitId, ecosystems::Purpose>> waiting;
    waiting.reserve(first_edges.size());
    for (const auto& edge : first_edges) waiting.emplace_back(edge.on, purpose_met_by(edge.kind));
    while (!waiting.empty()) {
      const auto [unit, kind] = waiting.back();
      waiting.pop_back();
      if (strongest_[unit] >= kind) continue;
      strongest_[unit] = kind;
      for (const auto& edge : map_.units[unit].depends) {
        if (edge.kind != DependencyKind::test) waiting.emplace_back(edge.on, kind);
      }
    }
  }
  return strongest_[to] >= purpose;
}

bool Coverage::names_work_of(UnitId unit, ecosystems::Purpose purpose, const Effect& effect) const {
  if (effect.kind != Effect::Kind::tasks) return effect.kind == Effect::Kind::all || effect.kind == Effect::Kind::error;
  bool any = false;
  for (const TaskId task : map_.units[unit].tasks) {
    const bool named = !effect.filter && std::ranges::find(effect.tasks, task) != effect.tasks.end();
    const std::string& name = map_.tasks[task].name;
    if (!named && (name == "test" || (name == "build" && purpose == ecosystems::Purpose::build))) return false;
    any |= named;
  }
  return any;
}

}  // namespace ciplan
