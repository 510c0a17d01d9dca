// Narrows a selective plan by `if_changed` and `if_unchanged`. A task that is dropped here stays stale, and
// its fingerprint knows nothing of this, so no later run takes it for done.
#include <algorithm>
#include <map>

#include "engine/plan/draft.h"
#include "support/text.h"

namespace ciplan {
namespace {

const ChangedPath* first_path_that(const ChangedPaths& changed, const auto& counts) {
  const ChangedPath* first = nullptr;
  for (const ChangedPath& path : changed) {
    if ((first == nullptr || path.path < first->path) && counts(path)) first = &path;
  }
  return first;
}

// Nothing if the condition holds. Where that depends on files that cannot be seen, as in a submodule, it holds.
std::optional<Reason> why_unmet(const Map& map, const PathCondition& condition, const ChangedPaths& changed) {
  for (const GlobList& globs : condition.lists) {
    const auto is_matched = [&](const ChangedPath& path) {
      return globs.matches(path.path) || (path.is_submodule && globs.covers(path.path));
    };
    const ChangedPath* first =
        condition.wants_change ? first_path_reaching(globs, changed) : first_path_that(changed, is_matched);
    if ((first != nullptr) == condition.wants_change) continue;
    const std::string at = map.locate(condition.place);
    return Reason{.kind = Reason::Kind::condition,
                  .text = first == nullptr
                              ? concat("'if_changed' at ", at, " needs a change in ", join_some(patterns_of(globs), 3))
                              : concat(first->path, " changed, which 'if_unchanged' at ", at, " rules out"),
                  .rule = condition.place};
  }
  return std::nullopt;
}

}  // namespace

const ChangedPath* first_path_reaching(const GlobList& globs, const ChangedPaths& changed) {
  return first_path_that(changed, [&](const ChangedPath& path) {
    return may_match(globs, path.path, path.is_symlink ? FileMode::symlink : FileMode::file) ||
           (path.is_submodule && globs.may_match_below(path.path));
  });
}

void apply_conditions(Draft& draft) {
  const Map& map = draft.map;
  if (draft.plan.mode != Mode::selective) return;
  std::map<Id<PathCondition>, std::optional<Reason>> judged;
  for (const TaskId task : map.tasks.ids()) {
    Decision& decision = draft.tasks[task];
    for (const Id<PathCondition> condition : map.tasks[task].conditions) {
      if (!decision.runs()) break;
      const auto [entry, fresh] = judged.try_emplace(condition);
      if (fresh) entry->second = why_unmet(map, map.conditions[condition], std::get<ChangedPaths>(draft.request.scope));
      decision.dropped = entry->second;
      if (decision.dropped) decision.rows.clear();
    }
  }
}

}  // namespace ciplan
