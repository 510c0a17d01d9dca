#include "engine/explain/map_edit.h"

#include <algorithm>
#include <array>
#include <map>

#include "formats/yaml.h"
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
  for (const RowId row : map.rows_before_split(matrix)) {
    for (const Column& column : flat_columns(map.rows[row].columns)) columns.insert(column.name);
  }
  matrix.sample = SampleRule{.cover = {columns.begin(), columns.end()}};
}

// A rule that runs nothing is no advice for a program's text.
bool is_code(std::string_view path) {
  return std::ranges::any_of(ecosystems::all_ecosystems(), [&](const ecosystems::Ecosystem& ecosystem) {
    return std::ranges::any_of(ecosystem.source_suffixes, [&](const std::string& end) { return path.ends_with(end); });
  });
}

// To write `rules` ends this one, unlike those that discovery gives.
bool has_only_default_rule(const Map& map) {
  const auto classifies = [](const Rule& rule) { return rule.task_key.empty(); };
  return std::ranges::count_if(map.rules, classifies) == 1 && map.rules[RuleId{0}].is_built_in() &&
         map.rules[RuleId{0}].effect.classes == std::vector{tests_class};
}

void insert_rule(Map& map, const MapEdit& edit) {
  Rule rule;
  rule.place.line = 1;  // Any line: it is written, and not built in.
  GlobList& unless_inside = edit.key == "match" ? rule.match : rule.outside;
  (edit.key == "inside" ? rule.inside : unless_inside).add(edit.subject);
  rule.skip_symlinks = edit.subject == prose_glob;
  rule.effect = {Effect::Kind::classes, {tests_class}};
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
}

// A rule for what no rule matched goes last, where it overrules nothing that the map's owner has decided.
std::optional<MapEdit> RuleProposer::propose(std::string_view path, const Verdict& verdict) const {
  if (verdict.kind == Verdict::Kind::source) {
    const std::optional<std::string>& root = map_.units[*verdict.owner].root;
    if (!root || !is_within(path, *root)) return std::nullopt;
    return rule_for_source(path_below(path, *root), takes_tests_);
  }
  if (verdict.effect->kind != Effect::Kind::all || map_.resolutions.contains(path) || is_code(path))
    return std::nullopt;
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
  if (edit.kind == MapEdit::Kind::sample) return true;
  const Glob at_any_depth("**/" + edit.subject);
  return std::ranges::any_of(changed, [&](const ChangedPath& path) {
    return path.is_symlink || path.is_submodule || at_any_depth.matches(path.path);
  });
}

Map edited_map(const Map& map, const MapEdit& edit) {
  Map edited = map;
  if (edit.kind != MapEdit::Kind::sample) {
    insert_rule(edited, edit);
    return edited;
  }
  for (const MatrixId matrix : map.matrices.ids()) {
    if (map.matrices[matrix].written_name == edit.subject) sample_every_column(edited, edited.matrices[matrix]);
  }
  return edited;
}

std::string edit_condition(const MapEdit& edit) {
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
  constexpr std::array<std::string_view, 2> effects = {"run: none", "as: tests"};
  lines.push_back(concat("- {", edit.key, ": ", yaml_single_quoted(edit.subject),
                         edit.package.empty() ? "" : ", packages: " + yaml_single_quoted(edit.package),
                         edit.subject == prose_glob ? ", skip_symlinks: true, " : ", ",
                         effects.at(static_cast<size_t>(edit.purpose)), '}'));
  return lines;
}

}  // namespace ciplan
