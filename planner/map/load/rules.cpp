// Reads `rules` and `unowned`, and collects the classes.
#include <algorithm>

#include "map/load/loader.h"
#include "support/text.h"

namespace ciplan {
namespace {

Effect read_classes(Loader& loader, const Value& names) {
  Effect effect{Effect::Kind::classes};
  Table<ClassId, std::string>& classes = loader.map.classes;
  if (Reader::list(names).empty())
    loader.reader.report(names.place, "'as' names no class", "name one, or write 'run: none'");
  for (const Value& item : Reader::list(names)) {
    const std::optional<std::string> name = loader.reader.text(item);
    if (!name || !loader.reader.check_name(*name, item.place, "class")) continue;
    loader.spend(classes.size(), item.place);
    const ClassId id{static_cast<uint32_t>(std::ranges::find(classes, *name) - classes.begin())};
    if (id.index == classes.size()) classes.add(*name);
    effect.classes.push_back(id);
    loader.class_uses.emplace_back(id, item.place);
  }
  return effect;
}

Effect read_run(Loader& loader, const Value& run, bool may_be_error) {
  const std::span<const Value> items = Reader::list(run);
  const std::string word = items.size() == 1 ? items[0].text : "";
  if (word == "all") return {Effect::Kind::all};
  if (word == "none") return {Effect::Kind::none};
  if (word == "error" && may_be_error && run.is_scalar()) return {Effect::Kind::error};
  std::vector<std::string> known = {"all", "none"};
  if (may_be_error) known.emplace_back("error");
  if (run.is_null())
    loader.reader.report(run.place, concat(in_quotes(run.key), " is empty"),
                         "write all, none, or a list of task selectors");
  if (run.is_scalar() && word.find_first_of(":@*?[{!") == std::string::npos &&
      !loader.map.package_by_name.contains(word)) {
    loader.spend(loader.map.task_names.size(), run.place);
    known.insert(known.end(), loader.map.task_names.begin(), loader.map.task_names.end());
    if (std::ranges::count(known, word) == 0) {
      loader.reader.report_unknown(run.place, "task", word, known);
      return {Effect::Kind::all};
    }
  }
  return {.kind = Effect::Kind::tasks, .tasks = loader.selected_by(run)};
}

// A rule that can never match would leave its paths to a later, weaker one in silence.
void check_rule_can_match(Reader& reader, const Value& text) {
  const auto given = [&](std::string_view key) { return is_given(text[key]); };
  const bool has_globs = std::ranges::any_of(text.items, [](const Value& item) {
    return (item.key == "match" || item.key == "inside" || item.key == "outside") && !Reader::list(item).empty();
  });
  if (!has_globs) reader.report(text.place, "this rule has no globs", "add 'match', 'inside' or 'outside'");
  if (given("packages") && Reader::list(text["packages"]).empty()) {
    reader.report(text["packages"].key_place, "'packages' names no package", "name some, or remove it");
  }
  for (const std::string_view key : {"as", "packages"}) {
    if (given("outside") && given(key)) {
      reader.report(text[key].key_place,
                    concat('\'', key, "' needs an owner, but 'outside' matches paths that have none"),
                    "use 'match' or 'inside', or give the paths an owner with 'extra_paths'");
    }
  }
}

Rule read_rule(Loader& loader, const Value& text) {
  Reader& reader = loader.reader;
  Rule rule;
  rule.place = text.place;
  const GlobReading reading = text["run"].text == "none" ? GlobReading::narrow : GlobReading::closest;
  const size_t guesses = reader.guessed_globs();
  rule.match = reader.globs(text["match"], GlobKind::path, reading);
  rule.inside = reader.globs(text["inside"], GlobKind::path, reading);
  rule.outside = reader.globs(text["outside"], GlobKind::path, reading);
  rule.skip_symlinks = reader.flag(text["skip_symlinks"], false);
  rule.packages = loader.packages_in(text["packages"]);
  if (is_given(text["run"])) rule.effect = read_run(loader, text["run"], false);
  if (is_given(text["as"])) rule.effect = read_classes(loader, text["as"]);
  if (is_given(text["where"]) && rule.effect.kind != Effect::Kind::tasks) {
    reader.report(text["where"].key_place, "'where' goes with a list of selectors in 'run'",
                  "for every task, write run: [\"*\"]");
  }
  rule.effect.filter = read_filter(loader, text["where"]);
  // It may keep paths from later rules, whose work must still run.
  if (reader.guessed_globs() != guesses) rule.effect = {Effect::Kind::all};
  return rule;
}

}  // namespace

void read_rules(Loader& loader) {
  Map& map = loader.map;
  map.classes.add("source");
  map.classes.add("tests");
  if (loader.reads_manifests) map.classes.add("readme");
  for (const Value& text : Reader::list(loader.document["rules"])) {
    const size_t earlier = loader.problems.size();
    if (!loader.reader.expect_keys(text,
                                   {"match", "inside", "outside", "packages", "skip_symlinks", "as", "run", "where"}))
      continue;
    // A misspelt key explains a missing one.
    if (loader.problems.size() == earlier) {
      check_rule_can_match(loader.reader, text);
      if (is_given(text["as"]) == is_given(text["run"])) {
        loader.reader.report(text.place, "a rule has exactly one effect", "give it either 'as' or 'run'");
      }
    }
    map.rules.add(read_rule(loader, text));
  }
  if (const Value& unowned = loader.document["unowned"]; is_given(unowned)) {
    map.unowned = read_run(loader, unowned, true);
    map.unowned_place = unowned.key_place;
  }
}

void check_classes(Loader& loader) {
  Map& map = loader.map;
  std::vector<std::string> inputs;
  for (const ClassId id : map.classes.ids()) {
    if (loader.class_is_input[id]) inputs.push_back(map.classes[id]);
  }
  for (const auto& [id, place] : loader.class_uses) {
    if (loader.class_is_input[id]) continue;
    loader.reader.report(
        place, concat("no task has the class ", in_quotes(map.classes[id]), " as an input"),
        concat("add it to a task's 'inputs'", inputs.empty() ? "" : ", or ", suggest(map.classes[id], inputs)));
  }
  // If no task takes `tests`, the built-in rule would hide those files from every task.
  if (is_given(loader.document["rules"]) || loader.reads_manifests || !loader.class_is_input[tests_class]) return;
  Rule rule;
  rule.inside.add("{test,tests}/");
  rule.effect = {Effect::Kind::classes, {tests_class}};
  map.rules.add(std::move(rule));
}

void add_discovered_rules(Loader& loader) {
  using Default = discover::DefaultRule;
  Map& map = loader.map;
  if (!loader.reads_manifests) return;
  // A class that no task takes would hide its files.
  for (const ClassId id : {source_class, tests_class, readme_class})
    map.class_of_discovered.at(id.index) = loader.class_is_input[id] ? id : source_class;
  for (const Default& found : map.discovered->rules) {
    Rule rule;
    GlobList& unless_inside = found.key == Default::Key::match ? rule.match : rule.outside;
    (found.key == Default::Key::inside ? rule.inside : unless_inside) = found.globs;
    rule.skip_symlinks = found.skip_symlinks;
    std::set<PackageId> packages;
    for (const size_t package : found.packages) packages.insert(map.package_of_discovered[package]);
    rule.packages.assign(packages.begin(), packages.end());
    rule.effect = {found.effect == Default::Effect::none ? Effect::Kind::none : Effect::Kind::all};
    if (found.effect == Default::Effect::source) rule.effect = {Effect::Kind::classes, {source_class}};
    if (found.effect == Default::Effect::tests)
      rule.effect = {Effect::Kind::classes, {map.class_of_discovered[tests_class.index]}};
    map.rules.add(std::move(rule));
  }
}

}  // namespace ciplan
