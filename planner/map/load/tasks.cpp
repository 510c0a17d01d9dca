// Reads the top-level `tasks`, each package's changes to them and `repo_tasks`, and makes the tasks of each unit. Once
// the rules are read, it adds the keys by which a task names files itself.
#include <algorithm>
#include <cstdlib>
#include <set>

#include "map/limits.h"
#include "map/load/loader.h"
#include "support/text.h"

namespace ciplan {
namespace {

// Indexes into `Loader::task_specs`.
using TaskSet = std::vector<uint32_t>;

Value list_of(Reader::Words words) {
  Value list{.kind = Value::Kind::list};
  for (const std::string_view word : words)
    list.items.push_back({.kind = Value::Kind::string, .text = std::string(word)});
  return list;
}

TaskSpec default_spec(const Loader& loader, const std::string& name) {
  static const Value build_inputs = list_of({"source", "build_deps:source"});
  static const Value packaging_inputs = list_of({"source", "readme", "build_deps:source"});
  static const Value test_inputs = list_of({"source", "tests", "deps:source"});
  TaskSpec text{name, {}};
  if (name == "build") text.inputs = loader.reads_manifests ? &packaging_inputs : &build_inputs;
  if (name == "test") text.inputs = &test_inputs;
  if (name == "build" || name == "test") text.receipts = ReceiptUse::any;
  return text;
}

double read_cost(Reader& reader, const Value& value, double otherwise) {
  const std::optional<std::string> text = reader.text(value);
  if (!text) return otherwise;
  // Exponents, hexadecimal and "inf" are kept from strtod. ciplan sets no locale, so the decimal mark is a point.
  const bool is_decimal = !text->empty() && text->find_first_not_of("0123456789.-") == std::string::npos;
  char* end = nullptr;
  const double cost = std::strtod(text->c_str(), &end);
  if (is_decimal && *end == '\0' && cost >= 0 && cost <= 1e6) return cost;
  reader.report(value.place, concat("'cost' cannot be ", in_quotes(*text)),
                "give the minutes of one run, such as 12 or 0.5");
  return otherwise;
}

std::shared_ptr<const std::string> read_command(Reader& reader, const Value& value) {
  if (!value.is_scalar() || trim(value.text).empty() || value.text.find('\0') != std::string::npos) {
    reader.report(value.key_place, "'command' must be text for the shell",
                  "write one, such as \"make test\", or remove the task with 'false'");
  }
  return std::make_shared<const std::string>(value.text);
}

TaskSpec changed_spec(Reader& reader, TaskSpec text, const Value& changes) {
  text.place = changes.key_place;
  if (as_flag(changes) == true ||
      !reader.expect_keys(changes, {"inputs", "needs", "with", "unless", "where", "cost", "receipts", "paths", "always",
                                    "if_changed", "if_unchanged", "command"}))
    return text;
  for (const auto& [key, field] : {std::pair{"inputs", &text.inputs},
                                   {"needs", &text.needs},
                                   {"with", &text.with},
                                   {"unless", &text.unless},
                                   {"where", &text.where},
                                   {"paths", &text.paths},
                                   {"always", &text.always},
                                   {"if_changed", &text.if_changed},
                                   {"if_unchanged", &text.if_unchanged}}) {
    if (const Value* given = changes.find(key)) *field = given;
  }
  if (const Value* inputs = changes.find("inputs"); inputs != nullptr && inputs->is_null()) {
    reader.report(inputs->place, "'inputs' is empty, so no change would select the task",
                  "list classes, or write [] if that is meant");
  }
  if (const auto use = reader.choice(changes["receipts"], {"any", "last", "never"}))
    text.receipts = static_cast<ReceiptUse>(*use);
  if (const Value* command = changes.find("command")) text.command = read_command(reader, *command);
  text.cost = read_cost(reader, changes["cost"], text.cost);
  return text;
}

TaskSet changed_set(Loader& loader, TaskSet tasks, const Value& changes, const std::vector<std::string>& removable) {
  for (const Value& change : loader.reader.mapping(changes)) {
    loader.spend(tasks.size() + removable.size(), change.key_place);
    const auto known =
        std::ranges::find_if(tasks, [&](uint32_t text) { return loader.task_specs[text].name == change.key; });
    if (as_flag(change) == false) {
      if (known != tasks.end()) tasks.erase(known);
      if (std::ranges::count(removable, change.key) == 0)
        loader.reader.report_unknown(change.key_place, "task", change.key, removable);
      continue;
    }
    loader.reader.check_name(change.key, change.key_place, "task");
    const TaskSpec before = known == tasks.end() ? default_spec(loader, change.key) : loader.task_specs[*known];
    (known == tasks.end() ? tasks.emplace_back() : *known) = static_cast<uint32_t>(loader.task_specs.size());
    loader.task_specs.push_back(changed_spec(loader.reader, before, change));
  }
  return tasks;
}

void add_tasks(Loader& loader, UnitId id, const TaskSet& tasks) {
  Map& map = loader.map;
  Unit& unit = map.units[id];
  const Package& package = map.packages[unit.package];
  if (map.tasks.size() + tasks.size() > limits::tasks) {
    loader.reader.stop(package.place, concat("the map passes the limit of ", limits::tasks, " tasks"));
  }
  for (const uint32_t index : tasks) {
    const TaskSpec& text = loader.task_specs[index];
    Task task{concat(package.name, ':', text.name, std::string_view(unit.name).substr(package.name.size())), text.name,
              id, text.cost};
    if (id == map.repository) task.id = text.name;
    task.receipts = text.receipts;
    task.command = text.command;
    task.place = text.place.line != 0 ? text.place : package.place;
    if (text.where != nullptr) task.filter = read_task_filter(loader, *text.where, unit.line);
    unit.tasks.push_back(map.tasks.add(std::move(task)));
    loader.spec_of_task.add(index);
  }
}

TaskSet read_repo_tasks(Loader& loader) {
  TaskSet tasks;
  for (const Value& text : loader.reader.mapping(loader.document["repo_tasks"])) {
    loader.reader.check_name(text.key, text.key_place, "task");
    if (as_flag(text) == false) continue;
    tasks.push_back(static_cast<uint32_t>(loader.task_specs.size()));
    loader.task_specs.push_back(changed_spec(loader.reader, {text.key, {}}, text));
  }
  return tasks;
}

Rule rule_for_key(Reader& reader, const Value& text) {
  Rule rule;
  rule.effect.kind = Effect::Kind::tasks;
  rule.place = text.key_place;
  rule.task_key = text.key == "always" ? "always" : "paths";
  if (text.key == "paths") rule.match = reader.globs(text);
  if (text.key == "always" && reader.flag(text, false)) rule.match.add("**");
  if (text.key == "paths" && text.is_null())
    reader.report(text.key_place, "'paths' is empty, so it selects nothing",
                  "list globs, or write [] if that is meant");
  return rule;
}

PathCondition read_condition(Reader& reader, const Value& text) {
  PathCondition condition{text.key == "if_changed", {}, text.key_place};
  for (const Value& list : Reader::list(text)) {
    if (list.text.starts_with('!')) {
      reader.report(list.place,
                    concat("each item of '", text.key, "' is a list of its own, so this subtracts from nothing"),
                    R"(put the globs in one inner list, as in [["src/", "!src/docs/"]])");
      continue;
    }
    if (Reader::list(list).empty())
      reader.report(list.place, "an empty list matches no path", "give it globs, or remove it");
    condition.lists.push_back(
        reader.globs(list, GlobKind::path, condition.wants_change ? GlobReading::wide : GlobReading::narrow));
  }
  return condition;
}

}  // namespace

void read_tasks(Loader& loader) {
  Map& map = loader.map;
  std::vector<std::string> removable = {"build", "test"};
  for (const std::string& name : removable) loader.task_specs.push_back(default_spec(loader, name));
  const TaskSet common = changed_set(loader, {0, 1}, loader.document["tasks"], removable);
  std::set<std::string> names;
  const auto note_names = [&](const TaskSet& tasks) {
    for (const uint32_t text : tasks) {
      if (names.insert(loader.task_specs[text].name).second) map.task_names.push_back(loader.task_specs[text].name);
    }
  };
  if (!map.packages.empty()) note_names(common);
  map.tasks.reserve(std::min(common.size() * map.units.size(), limits::tasks));
  for (const std::string& name : map.task_names) {
    if (name != "build" && name != "test") removable.push_back(name);
  }
  for (const PackageId package : map.packages.ids()) {
    const Value& changes = loader.package_specs[package.index]["tasks"];
    loader.spend(common.size(), map.packages[package].place);
    const TaskSet tasks = changed_set(loader, common, changes, removable);
    if (!changes.is_null()) note_names(tasks);
    for (const UnitId unit : map.packages[package].units) {
      if (!map.units[unit].retired) add_tasks(loader, unit, tasks);
    }
  }
  const TaskSet repo_tasks = read_repo_tasks(loader);
  if (repo_tasks.empty()) return;
  note_names(repo_tasks);
  const PackageId holder = map.packages.add({.name = "(repository)", .place = loader.document["repo_tasks"].key_place});
  map.repository = map.units.add({map.packages[holder].name, holder, std::nullopt, std::nullopt, {}});
  map.packages[holder].units = {*map.repository};
  add_tasks(loader, *map.repository, repo_tasks);
}

// Reads `paths`, `always`, `if_changed` and `if_unchanged`. Tasks that have a key from the same place in the map share
// what is made of it.
void read_task_paths(Loader& loader) {
  Map& map = loader.map;
  std::map<const Value*, std::optional<RuleId>> rules;
  std::map<const Value*, Id<PathCondition>> conditions;
  for (const TaskId task : map.tasks.ids()) {
    const TaskSpec& text = loader.task_specs[loader.spec_of_task[task]];
    for (const Value* key : {text.paths, text.always}) {
      if (key == nullptr) continue;
      const auto [entry, fresh] = rules.try_emplace(key);
      if (Rule rule = fresh ? rule_for_key(loader.reader, *key) : Rule(); !rule.match.empty())
        entry->second = map.rules.add(std::move(rule));
      if (entry->second) map.rules[*entry->second].effect.tasks.push_back(task);
    }
    for (const Value* key : {text.if_changed, text.if_unchanged}) {
      if (key == nullptr) continue;
      const auto [entry, fresh] = conditions.try_emplace(key);
      if (fresh) entry->second = map.conditions.add(read_condition(loader.reader, *key));
      map.tasks[task].conditions.push_back(entry->second);
    }
  }
}

}  // namespace ciplan
