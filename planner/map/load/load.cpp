// The two steps of loading, and the keys at the top of a map that have no file of their own.
#include "map/load/load.h"

#include <algorithm>

#include "formats/yaml.h"
#include "map/load/loader.h"
#include "map/selector.h"
#include "support/text.h"

namespace ciplan {
namespace {

void check_version(Reader& reader, const Value& document) {
  if (!document.is_mapping()) {
    reader.stop(document.place, document.is_null() ? "the map is empty" : "the map must be a mapping of keys",
                "start it with 'version: 1' and 'packages:', or run 'ciplan init'");
  }
  const Value& version = document["version"];
  if (!is_given(version)) {
    reader.report(document.place, "the map has no 'version'", "add 'version: 1' at the top");
  } else if (version.text != "1") {
    reader.stop(version.place, concat("this ciplan reads maps of version 1, not ", in_quotes(version.text)),
                "write 'version: 1', or use a newer ciplan");
  }
}

void read_overrides(Loader& loader) {
  Reader& reader = loader.reader;
  for (const Value& text : Reader::list(loader.document["overrides"])) {
    if (!reader.expect_keys(text, {"label", "title", "force", "skip"})) continue;
    const bool by_label = is_given(text["label"]);
    if (by_label == is_given(text["title"]))
      reader.report(text.place, "an override takes either 'label' or 'title'", "give one of the two");
    if (text["force"].is_null() && text["skip"].is_null()) {
      reader.report(text.place, "this override does nothing", "add 'force' or 'skip', with 'all' or selectors");
    }
    const Value& trigger = text[by_label ? "label" : "title"];
    const std::optional<std::string> words = reader.text(trigger);
    if (words && trim(*words).empty())
      reader.report(trigger.place, "an override's text cannot be blank",
                    "write a label, or a marker such as \"[full-ci]\"");
    loader.map.overrides.push_back({by_label ? Override::Trigger::label : Override::Trigger::title, words.value_or(""),
                                    loader.selected_by(text["force"]), loader.selected_by(text["skip"])});
  }
}

void read_settings(Loader& loader) {
  Reader& reader = loader.reader;
  const Value& symlinks = loader.document["symlinks"];
  if (!symlinks.is_null() && symlinks.text != "follow") {
    // As a glob, a word such as `folow` or `false` would end the search for links in silence.
    if (symlinks.is_scalar() && symlinks.text.find_first_of("/*") == std::string::npos) {
      reader.report(symlinks.place, concat("'symlinks' cannot be ", in_quotes(symlinks.text)),
                    "write 'follow', or a list of globs; [] looks for no links");
    }
    loader.map.symlinks = reader.globs(symlinks);
  }
  loader.map.branches = reader.globs(loader.document["branches"]);
  const Value& bots = loader.document["pull_request_branches"];
  if (const std::optional<std::string> name = reader.text(bots)) {
    constexpr std::string_view number = "{number}";
    const size_t at = name->find(number);
    const bool has_number_once = at != std::string::npos && at == name->rfind(number);
    const bool is_otherwise_plain = replace_all(*name, number, "").find_first_of("{}*?") == std::string::npos;
    if (has_number_once && is_otherwise_plain) {
      loader.map.pull_request_branches = {name->substr(0, at), name->substr(at + number.size())};
    } else {
      reader.report(bots.place, "'pull_request_branches' must be a branch's name that holds {number} once",
                    "for example: \"pull-request/{number}\"");
    }
  }
  const Value& receipts = loader.document["receipts"];
  reader.expect_keys(receipts, {"max_age_days"});
  loader.map.receipt_days = reader.positive_integer(receipts["max_age_days"]).value_or(loader.map.receipt_days);
}

MapSpec read_spec(MapSpec spec) {
  Reader reader(spec.source, spec.mistakes);
  check_version(reader, spec.document);
  reader.expect_keys(spec.document,
                     {"version", "lines", "discover", "packages", "rules", "unowned", "symlinks", "tasks", "repo_tasks",
                      "matrices", "overrides", "branches", "pull_request_branches", "receipts"});
  read_discover_request(reader, spec);
  spec.warnings = reader.warnings();
  return spec;
}

}  // namespace

MapSpec parse_map(const SourceFile& file) {
  std::vector<Problem> mistakes;
  Value document = parse_yaml(file, &mistakes);
  return read_spec({file, std::move(document), std::move(mistakes)});
}

Map load_map(const SourceFile& file, const RowsFiles& rows_files) { return resolve_map(parse_map(file), rows_files); }

Map load_map(const SourceFile& file, Value document) { return resolve_map(read_spec({file, std::move(document)})); }

Map resolve_map(MapSpec spec, const RowsFiles& rows_files, std::shared_ptr<const discover::Discovered> discovered,
                const std::vector<std::string>& later_packages) {
  Loader loader{spec.document, rows_files, spec.mistakes, Reader(spec.source, spec.mistakes), later_packages};
  if (spec.discovery && !discovered)
    loader.reader.stop(spec.document["discover"].key_place, "'discover' needs a repository to look in");
  loader.map.file_name = spec.source.name;
  loader.map.discovered = std::move(discovered);
  loader.map.warnings = std::move(spec.warnings);
  read_lines(loader);
  discover_packages(loader);
  read_packages(loader);
  read_tasks(loader);
  read_rules(loader);
  link_tasks(loader);
  check_classes(loader);
  add_discovered_rules(loader);
  read_task_paths(loader);
  read_overrides(loader);
  read_settings(loader);
  order_tasks(loader);
  const size_t before_rows = loader.problems.size();
  read_matrices(loader);
  // With rows missing, every task would be reported as fitting none.
  if (loader.problems.size() == before_rows) {
    apply_filters(loader);
    place_tasks(loader);
  }
  loader.reader.stop_if_any();
  add_warnings(loader);
  loader.map.document = std::move(spec.document);
  return std::move(loader.map);
}

}  // namespace ciplan
