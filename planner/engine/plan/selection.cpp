// Selection first classifies every path, and keeps for each effect the first path that had it. If one
// selects everything, that is the answer. Otherwise a walk back along `inputs` from the changed classes
// finds the tasks that read them, the rules add the tasks that they name, and a walk back along `needs`
// adds the users of all those. A rule with a `where` comes last, and walks on its own rows only.
#include "engine/plan/selection.h"

#include <algorithm>
#include <map>
#include <set>

#include "engine/plan/classify.h"
#include "support/text.h"

namespace ciplan {
namespace {

// The first path, in sorted order, that had some effect.
struct Cause {
  const ChangedPath* changed;
  Verdict verdict;
};

class ChangeSelector {
 public:
  ChangeSelector(const Map& map, const Settings& settings)
      : map_(map),
        settings_(settings),
        classifier_(map),
        selection_{Table<TaskId, Selection::Entry>(map.tasks.size())} {}

  Selection select(const ChangedPaths& changed) {
    std::vector<const ChangedPath*> sorted;
    sorted.reserve(changed.size());
    for (const ChangedPath& path : changed) sorted.push_back(&path);
    std::ranges::stable_sort(sorted, {}, &ChangedPath::path);
    for (const ChangedPath* path : sorted) {
      for (const Verdict& verdict : classifier_.classify(*path)) note({path, verdict});
    }
    refuse_unowned();
    if (forcing_) {
      Selection all = select_everything(map_, full_reason(*forcing_));
      selection_.tasks = std::move(all.tasks);
      selection_.full = std::move(all.full);
    } else {
      select_by_inputs();
      select_by_rules();
    }
    for (const auto& [rule, cause] : named_) {
      if (cause.verdict.effect->filter) selection_.rules_on_some_rows.push_back(rule);
    }
    for (const auto& [unit, path] : retired_) {
      selection_.warnings.push_back(
          {concat(in_quotes(path), " belongs to ", map_.units[unit].name, ", which is retired, so it selects nothing"),
           "make the change on a line that is still built, or change the line's status"});
    }
    return std::move(selection_);
  }

 private:
  void note(const Cause& cause) {
    const Verdict& verdict = cause.verdict;
    const std::string& path = cause.changed->path;
    if (verdict.kind == Verdict::Kind::own_file) selection_.own_file_changed = true;
    if (verdict.kind == Verdict::Kind::retired) retired_.try_emplace(*verdict.owner, path);
    switch (verdict.effect->kind) {
      case Effect::Kind::classes:
        for (const ClassId changed_class : verdict.effect->classes) {
          if (const auto node = map_.inputs.class_node(*verdict.owner, changed_class))
            changed_classes_.try_emplace(*node, cause);
        }
        break;
      case Effect::Kind::tasks:
        if (is_for_changed_task(map_, verdict)) {
          changed_tasks_.push_back(cause);
        } else {
          named_.try_emplace(verdict.rule.value_or(RuleId{map_.rules.size()}), cause);
        }
        break;
      case Effect::Kind::all:
        if (!forcing_) forcing_ = cause;
        if (selection_.forcing_paths.empty() || selection_.forcing_paths.back() != path)
          selection_.forcing_paths.push_back(path);
        break;
      case Effect::Kind::error:
        refused_.insert(path);
        break;
      case Effect::Kind::none:
        break;
    }
  }

  void refuse_unowned() const {
    if (refused_.empty()) return;
    std::vector<std::string> paths;
    paths.reserve(refused_.size());
    for (const std::string_view path : refused_) paths.push_back(in_quotes(path));
    throw Error(Exit::bad_input, {{concat("'unowned' is 'error', and no package or rule claims ", join_some(paths, 10)),
                                   "add a rule, or give each an owner with a package's 'root' or 'extra_paths'",
                                   map_.file_name, map_.unowned_place}});
  }

  [[nodiscard]] Reason reason_from(const Cause& cause, Reason::Kind kind, std::string text) const {
    return {kind, std::move(text), cause.changed->path, cause.changed->through, place_of(map_, cause.verdict)};
  }

  static std::string what_changed(const Cause& cause) {
    const ChangedPath& changed = *cause.changed;
    if (!cause.verdict.cause.empty()) return std::string(cause.verdict.cause);
    if (!changed.through.empty() && !changed.is_symlink)
      return concat(changed.path, " is behind a link, and changed with ", changed.through);
    if (!changed.through.empty()) return concat(changed.path, " is a link to ", changed.through, ", which changed");
    if (const discover::Use::User* user = cause.verdict.user)
      return concat(changed.path, " changed, and ", user->text());
    return concat(changed.path, " changed");
  }

  [[nodiscard]] std::string what_classified_it(const Cause& cause, std::string_view rule_runs) const {
    if (cause.verdict.rule) {
      const Rule& rule = map_.rules[*cause.verdict.rule];
      if (rule.is_built_in()) return concat(", and a built-in rule runs ", rule_runs);
      const std::string subject = rule.task_key.empty() ? "the rule" : in_quotes(rule.task_key);
      return concat(", and ", subject, " at ", map_.locate(rule.place), " runs ", rule_runs);
    }
    if (cause.verdict.kind == Verdict::Kind::consequence) return "";
    if (cause.verdict.kind == Verdict::Kind::own_file) return ", and the plan is made from it";
    return cause.verdict.owner ? ", and only the root '.' owns it" : ", and no package owns it";
  }

  [[nodiscard]] Reason full_reason(const Cause& cause) const {
    return reason_from(cause, Reason::Kind::full, what_changed(cause) + what_classified_it(cause, "everything"));
  }

  // Breadth first, so that each task gets its shortest chain.
  void select_by_inputs() {
    struct Visit {
      uint32_t node;
      const Cause* cause;
      ChainId chain;
    };
    const Relation& inputs = map_.inputs;
    std::vector<Visit> queue;
    queue.reserve(changed_classes_.size());
    for (const auto& [node, cause] : changed_classes_) {
      queue.push_back({node, &cause, extend_chain(selection_.chains, {}, inputs.extra(node).unit)});
    }
    // A package's own change is a better reason than a sibling's that it names directly.
    for (const Visit& visit : queue) {
      for (const uint32_t user : inputs.backward.targets(visit.node)) {
        if (inputs.is_task(user) && map_.tasks[TaskId{user}].unit == visit.cause->verdict.owner)
          select_for_input({user}, *visit.cause, visit.chain);
      }
    }
    std::vector<bool> seen(inputs.backward.size());
    for (size_t next = 0; next < queue.size(); ++next) {
      const Visit visit = queue[next];
      for (const uint32_t user : inputs.backward.targets(visit.node)) {
        if (seen[user]) continue;
        seen[user] = true;
        if (inputs.is_task(user)) {
          select_for_input({user}, *visit.cause, visit.chain);
        } else {
          queue.push_back({user, visit.cause, extend_chain(selection_.chains, visit.chain, inputs.extra(user).unit)});
        }
      }
    }
  }

  void select_for_input(TaskId task, const Cause& cause, ChainId chain) {
    if (selection_.tasks[task].stale) return;
    const UnitId unit = map_.tasks[task].unit;
    const UnitId changed = *cause.verdict.owner;
    Reason reason = unit == changed
                        ? reason_from(cause, Reason::Kind::changed, what_changed(cause))
                        : reason_from(cause, Reason::Kind::dependency, map_.units[changed].name + " changed");
    reason.chain = extend_chain(selection_.chains, chain, unit, task);
    select_wholly(task, std::move(reason));
  }

  void select_wholly(TaskId task, Reason reason) {
    selection_.budget.spend(reason);
    selection_.tasks[task] = {true, map_.tasks[task].rows, std::move(reason)};
    whole_.push_back(task);
  }

  Reason reason_for_named(TaskId task, const Cause& cause) {
    Reason reason = reason_from(cause, cause.verdict.rule ? Reason::Kind::rule : Reason::Kind::unowned,
                                what_changed(cause) + what_classified_it(cause, "it"));
    reason.chain = extend_chain(selection_.chains, {}, map_.tasks[task].unit, task);
    return reason;
  }

  Reason reason_for_user(const ReachedTask& reached) {
    Reason reason = selection_.tasks[*reached.cause].reason;
    reason.kind = Reason::Kind::needs;
    reason.text = concat("it needs ", map_.tasks[*reached.cause].id, ", which is selected");
    reason.chain = extend_chain(selection_.chains, reason.chain, map_.tasks[reached.task].unit, reached.task);
    return reason;
  }

  void select_by_rules() {
    for (const auto& [rule, cause] : named_) {
      for (const TaskId task : cause.verdict.effect->tasks) {
        if (!cause.verdict.effect->filter && !selection_.tasks[task].stale)
          select_wholly(task, reason_for_named(task, cause));
      }
    }
    for (const ReachedTask& reached : tasks_and_users(map_, whole_, std::nullopt)) {
      if (reached.cause) select_wholly(reached.task, reason_for_user(reached));
    }
    // A task that needs one of these has another fingerprint too, so it is in this list already.
    for (const Cause& cause : changed_tasks_) {
      const TaskId task = cause.verdict.effect->tasks[0];
      if (selection_.tasks[task].stale) continue;
      Reason reason = reason_for_named(task, cause);
      reason.kind = Reason::Kind::changed;
      select_wholly(task, std::move(reason));
    }
    for (const auto& [rule, cause] : named_) {
      if (cause.verdict.effect->filter) select_on_some_rows(cause);
    }
  }

  void select_on_some_rows(const Cause& cause) {
    const Effect& effect = *cause.verdict.effect;
    const bool ruled_out = contradicts(map_, effect.filter, settings_);
    for (const ReachedTask& reached : tasks_and_users(map_, effect.tasks, effect.filter)) {
      Selection::Entry& entry = selection_.tasks[reached.task];
      entry.stale = true;
      if (entry.rows.empty())
        entry.reason = reached.cause ? reason_for_user(reached) : reason_for_named(reached.task, cause);
      if (entry.rows.empty()) selection_.budget.spend(entry.reason);
      if (ruled_out) continue;
      Rows rows;
      std::ranges::copy_if(map_.tasks[reached.task].rows, std::back_inserter(rows),
                           [&](RowId row) { return map_.takes(effect.filter, row) || holds(entry.rows, row); });
      entry.rows = std::move(rows);
    }
  }

  const Map& map_;
  const Settings& settings_;
  Classifier classifier_;
  Selection selection_;
  std::optional<Cause> forcing_;
  std::map<uint32_t, Cause> changed_classes_;  // By node of `Map::inputs`.
  std::map<RuleId, Cause> named_;              // `unowned` comes after the last rule.
  std::vector<Cause> changed_tasks_;
  std::map<UnitId, std::string_view> retired_;
  std::set<std::string_view> refused_;
  std::vector<TaskId> whole_;
};

}  // namespace

Selection select_by_change(const Map& map, const ChangedPaths& changed, const Settings& settings) {
  return ChangeSelector(map, settings).select(changed);
}

Selection select_everything(const Map& map, const Reason& reason) {
  Selection selection{.tasks = {}, .full = reason};
  selection.budget.spend(reason, map.tasks.size());
  selection.tasks.reserve(map.tasks.size());
  for (const Task& task : map.tasks) selection.tasks.add({true, task.rows, reason});
  return selection;
}

bool contradicts(const Map& map, std::optional<FilterId> filter, const Settings& settings) {
  return filter && std::ranges::any_of(map.filters[*filter].conditions, [&](const Filter::Condition& condition) {
           const auto setting = settings.find(condition.column);
           return setting != settings.end() && !condition.values.matches(setting->second);
         });
}

std::vector<ReachedTask> tasks_and_users(const Map& map, const std::vector<TaskId>& tasks,
                                         std::optional<FilterId> filter) {
  std::vector<ReachedTask> reached;
  std::vector<bool> seen(map.needs.backward.size());
  std::vector<std::pair<uint32_t, TaskId>> queue;
  const auto visit = [&](uint32_t node, std::optional<TaskId> cause) {
    if (seen[node]) return;
    seen[node] = true;
    if (!map.needs.is_task(node)) {
      queue.emplace_back(node, *cause);
    } else if (std::ranges::any_of(map.tasks[TaskId{node}].rows, [&](RowId row) { return map.takes(filter, row); })) {
      reached.push_back({{node}, cause});
      queue.emplace_back(node, TaskId{node});
    }
  };
  for (const TaskId task : tasks) visit(task.index, std::nullopt);
  size_t next = 0;
  while (next < queue.size()) {
    const auto [node, cause] = queue[next++];
    for (const uint32_t user : map.needs.backward.targets(node)) visit(user, cause);
  }
  return reached;
}

}  // namespace ciplan
