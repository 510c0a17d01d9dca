#include "engine/explain/map_edit.h"

#include <algorithm>
#include <array>
#include <map>

#include "support/paths.h"
#include "support/text.h"

namespace ciplan {
namespace {

constexpr std::string_view prose_glob = "**/*.md";
constexpr std::array<std::string_view, 4> prose_folders = {"doc", "docs", "Doc", "documentation"};
constexpr std::array<std::string_view, 8> test_folders = {"test",  "tests",   "__tests__", "e2e",
                                                          "bench", "benches", "examples",  "benchmarks"};

// Empty for a file at the top.
std::string_view top_folder(std::string_view path) {
  const size_t slash = path.find('/');
  return slash == std::string_view::npos ? std::string_view() : path.substr(0, slash);
}

std::string single_quoted(std::string_view text) { return concat('\'', replace_all(text, "'", "''"), '\''); }

std::optional<MapEdit> rule_for_source(std::string_view below_root, bool takes_tests) {
  const std::string_view folder = top_folder(below_root);
  MapEdit edit = {.subject = concat(folder, '/'), .key = "inside"};
  if (std::ranges::count(prose_folders, folder) != 0) return edit;
  if (std::ranges::count(test_folders, folder) != 0) {
    edit.purpose = MapEdit::Purpose::tests;
    return takes_tests ? std::optional(edit) : std::nullopt;
  }
  edit.subject = prose_glob;
  return below_root.ends_with(".md") ? std::optional(edit) : std::nullopt;
}

void sample_every_column(Map& map, Matrix& matrix) {
  std::set<std::string> columns;
  for (const RowId row : matrix.rows) {
    for (const Column& column : flat_columns(map.rows[row].columns)) columns.insert(column.name);
  }
  matrix.sample = SampleRule{.cover = {columns.begin(), columns.end()}};
}

// Discovery lets a whole member select other packages only where the root of its workspace depends on it.
std::map<std::string, RuleId> lent_members(const Map& map) {
  std::set<std::string> wholes;
  for (const Unit& unit : map.units) {
    if (unit.root && !unit.root->empty()) wholes.insert(escape_glob(*unit.root) + "/**");
  }
  std::map<std::string, RuleId> lent;
  for (const RuleId id : map.rules.ids()) {
    const Rule& rule = map.rules[id];
    if (!rule.is_built_in() || (rule.effect.kind != Effect::Kind::all && rule.readers.empty())) continue;
    for (const Glob& glob : rule.match.included) {
      if (wholes.contains(glob.pattern())) lent.emplace(glob.pattern(), id);
    }
  }
  return lent;
}

std::vector<std::string> globs_of_edit(const Map& map, const MapEdit& edit) {
  if (edit.purpose != MapEdit::Purpose::members) return {edit.subject};
  std::vector<std::string> globs;
  for (const auto& [glob, rule] : lent_members(map)) globs.push_back(glob);
  return globs;
}

// To write `rules` ends this one, unlike those that discovery gives.
bool has_only_default_rule(const Map& map) {
  const auto classifies = [](const Rule& rule) { return rule.task_key.empty(); };
  return std::ranges::count_if(map.rules, classifies) == 1 && map.rules[RuleId{0}].is_built_in() &&
         map.rules[RuleId{0}].effect.classes == std::vector{tests_class};
}

void insert_rule(Map& map, const MapEdit& edit, const std::vector<std::string>& globs) {
  Rule rule;
  rule.place.line = 1;  // Any line: it is written, and not built in.
  GlobList& unless_inside = edit.key == "match" ? rule.match : rule.outside;
  for (const std::string& glob : globs) (edit.key == "inside" ? rule.inside : unless_inside).add(glob);
  rule.skip_symlinks = edit.subject == prose_glob;
  rule.effect = {Effect::Kind::classes, {edit.purpose == MapEdit::Purpose::tests ? tests_class : source_class}};
  if (edit.purpose == MapEdit::Purpose::nothing) rule.effect = {Effect::Kind::none};
  if (!edit.package.empty()) {
    const auto package = map.package_by_name.find(edit.package);
    if (package == map.package_by_name.end()) return;
    rule.packages = {package->second};
  }
  std::vector<Rule> rules(map.rules.begin(), map.rules.end());
  auto place = rules.begin();
  if (edit.kind == MapEdit::Kind::last_rule) {
    place = has_only_default_rule(map) ? rules.end() : std::ranges::find_if(rules, &Rule::is_built_in);
  }
  rules.insert(place, std::move(rule));
  map.rules = {};
  for (Rule& each : rules) map.rules.add(std::move(each));
}

}  // namespace

RuleProposer::RuleProposer(const Map& map, std::string_view ci_folder)
    : map_(map), mixed_folders_{"", ci_folder}, takes_tests_(!map.inputs.class_nodes[tests_class].empty()) {
  for (const Unit& unit : map.units) {
    if (unit.root) mixed_folders_.insert(top_folder(*unit.root));
  }
  for (const auto& [glob, rule] : lent_members(map)) lending_rules_.insert(rule);
}

// A rule for what no rule matched goes last, where it overrules nothing that the map's owner has decided.
std::optional<MapEdit> RuleProposer::propose(std::string_view path, const Verdict& verdict) const {
  if (verdict.kind == Verdict::Kind::source) {
    const std::optional<std::string>& root = map_.units[*verdict.owner].root;
    if (!root || !is_within(path, *root)) return std::nullopt;
    return rule_for_source(path_below(path, *root), takes_tests_);
  }
  if (verdict.rule && lending_rules_.contains(*verdict.rule))
    return MapEdit{.key = "match", .purpose = MapEdit::Purpose::members};
  if (verdict.effect->kind != Effect::Kind::all || map_.resolved_files.contains(path)) return std::nullopt;
  if (verdict.kind == Verdict::Kind::rule) return MapEdit{MapEdit::Kind::first_rule, escape_glob(path), "match"};
  if (verdict.kind != Verdict::Kind::unowned) return std::nullopt;
  const std::string_view folder = top_folder(path);
  const std::string glob = mixed_folders_.contains(folder) ? escape_glob(path) : escape_glob(folder) + '/';
  if (!verdict.owner) return MapEdit{.subject = glob, .key = "outside"};
  return MapEdit{.subject = glob, .key = "inside", .package = map_.packages[map_.units[*verdict.owner].package].name};
}

bool could_be_sampled(const Matrix& matrix) {
  return !matrix.sample && matrix.rows.size() > 1 && matrix.is_for(Event::pull_request) &&
         (matrix.is_for(Event::push) || matrix.is_for(Event::merge_group));
}

bool may_alter(const MapEdit& edit, const ChangedPaths& changed) {
  if (edit.kind == MapEdit::Kind::sample || edit.purpose == MapEdit::Purpose::members) return true;
  const Glob at_any_depth("**/" + edit.subject);
  return std::ranges::any_of(changed, [&](const ChangedPath& path) {
    return path.is_symlink || path.is_submodule || at_any_depth.matches(path.path);
  });
}

Map edited_map(const Map& map, const MapEdit& edit, const Map& today) {
  Map edited = map;
  if (edit.kind != MapEdit::Kind::sample) {
    insert_rule(edited, edit, globs_of_edit(today, edit));
    return edited;
  }
  for (const MatrixId matrix : map.matrices.ids()) {
    if (map.matrices[matrix].name == edit.subject) sample_every_column(edited, edited.matrices[matrix]);
  }
  return edited;
}

// A consequence names only written rules, and a last rule moves none of those.
ChangedPaths edited_paths(ChangedPaths changed, const MapEdit& edit) {
  for (ChangedPath& path : changed) {
    for (Consequence& consequence : path.consequences) {
      if (edit.kind == MapEdit::Kind::first_rule && consequence.kind == Consequence::Kind::rule) ++consequence.index;
    }
  }
  return changed;
}

std::string edit_condition(const Map& map, const MapEdit& edit) {
  if (edit.purpose == MapEdit::Purpose::members) {
    return concat("no member uses what the workspace's root depends on (", join_some(globs_of_edit(map, edit), 3),
                  ") without declaring it");
  }
  if (edit.kind == MapEdit::Kind::sample) return concat("some rows of ", edit.subject, " can wait for the merge");
  const std::string files = concat(edit.subject, edit.key == "inside" && edit.package.empty() ? " in a package" : "");
  return files + (edit.purpose == MapEdit::Purpose::tests ? " can affect only that package's tests"
                                                          : " cannot affect a planned job");
}

std::string edit_place(const MapEdit& edit) {
  if (edit.kind == MapEdit::Kind::sample) return "in that matrix";
  return edit.kind == MapEdit::Kind::first_rule ? "as the first rule" : "as the last rule";
}

std::vector<std::string> edit_lines(const Map& map, const MapEdit& edit) {
  if (edit.kind == MapEdit::Kind::sample) return {"sample: true"};
  std::vector<std::string> lines;
  if (!map.document["rules"].is_list() && !map.document["rules"].is_mapping()) {
    lines.emplace_back("rules:");
    if (has_only_default_rule(map)) lines.emplace_back("- {inside: [test/, tests/], as: tests}");
  }
  std::vector<std::string> globs = globs_of_edit(map, edit);
  for (std::string& glob : globs) glob = single_quoted(glob);
  constexpr std::array<std::string_view, 3> effects = {"run: none", "as: tests", "as: source"};
  lines.push_back(concat("- {", edit.key, ": ", globs.size() == 1 ? globs[0] : concat('[', join(globs, ", "), ']'),
                         edit.package.empty() ? "" : ", packages: " + single_quoted(edit.package),
                         edit.subject == prose_glob ? ", skip_symlinks: true, " : ", ",
                         effects.at(static_cast<size_t>(edit.purpose)), '}'));
  return lines;
}

}  // namespace ciplan
