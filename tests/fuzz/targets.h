// What the fuzzers check. Each takes any bytes, returns whether ciplan accepted them, and throws
// std::logic_error if a promise is broken.
// The ordinary tests run the same functions over seeds/, where a fuzzer's findings are kept.
#pragma once

#include <compare>
#include <stdexcept>
#include <string>
#include <string_view>

#include "ecosystems/closures.h"
#include "engine/plan/plan.h"
#include "formats/json.h"
#include "formats/yaml.h"
#include "map/load/load.h"
#include "report/json/plan_json.h"
#include "report/json/receipts_json.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::fuzz {

inline void promise(bool kept, const char* what) {
  if (!kept) throw std::logic_error(what);
}

inline void check_refusal(const Error& error) {
  promise(error.exit() == Exit::bad_input && !error.problems().empty(), "a refusal is bad input, with a cause");
  for (const std::string_view line : split(error.what(), '\n'))
    promise(printable(line) == line, "a message is safe to print");
}

inline void check_plans(const Map& map, std::string_view paths) {
  const Plan everything = plan_everything(map);
  promise(everything.tasks.size() + everything.dropped.size() == map.tasks.size(),
          "a full plan accounts for every task");
  ChangedPaths changed;
  FingerprintBuilder builder(map);
  for (const std::string_view path : split(paths, '\n')) {
    changed.push_back({std::string(path), true, path.size() % 3 == 1, path.size() % 3 == 2});
    builder.add({path});
  }
  const Fingerprints fingerprints = builder.finish({});
  const Plan plan = make_plan(map, {.scope = changed, .baseline_run = "1", .fingerprints = &fingerprints});
  try {
    parse_json("plan", plan_json(map, plan));
  } catch (const Error&) {
    promise(everything.job_count() > 10'000, "a plan is JSON");
  }
}

// The map, then after a line of "===" the rows file, and after another the changed paths.
inline bool map_target(std::string_view input) {
  const auto take_part = [&] {
    const std::string_view part = input.substr(0, input.find("\n===\n"));
    input.remove_prefix(std::min(input.size(), part.size() + 5));
    return decode_text(part);
  };
  const SourceFile file{"ciplan.yml", take_part()};
  ParsedFile rows{{"rows.yml", take_part()}, {}};
  try {
    check_plans(load_map(file,
                         [&](const std::string& /*path*/) {
                           if (rows.document.is_null()) rows.document = parse_yaml(rows.source);
                           return &rows;
                         }),
                input);
  } catch (const Error& error) {
    check_refusal(error);
    return false;
  }
  return true;
}

// A glob, a directory, and a name below it, one to a line.
inline bool glob_target(std::string_view input) {
  const std::vector<std::string_view> lines = split(input, '\n');
  if (lines.size() < 3 || lines[1].empty() || lines[2].empty()) return false;
  const std::string path = concat(lines[1], '/', lines[2]);
  if (normalize_path(path) != path) return false;
  try {
    const Glob glob(lines[0]);
    promise(!glob.covers(lines[1]) || glob.matches(path), "a glob that covers a directory matches what is in it");
    promise(!glob.matches(path) || glob.may_match_below(lines[1]), "a match lies where one may");
    promise(!glob.matches(path) ||
                std::ranges::any_of(glob.fixed_directories(),
                                    [&](std::string_view fixed) { return is_within(parent_directory(path), fixed); }),
            "a match lies in a fixed directory");
    promise(Glob(escape_glob(path)).matches(path), "an escaped path matches itself");
    promise(Glob(concat(lines[0], '*'), GlobKind::text).matches(path) || !Glob(lines[0], GlobKind::text).matches(path),
            "a star only widens");
  } catch (const Error& error) {
    check_refusal(error);
    return false;
  }
  return true;
}

// Versions, one to a line.
inline bool version_target(std::string_view input) {
  std::vector<Version> versions;
  bool all_accepted = true;
  for (const std::string_view text : split(input, '\n')) {
    const std::optional<Version> version = parse_version(text, VersionScheme::either);
    promise(version.has_value() ==
                (parse_version(text, VersionScheme::pep440) || parse_version(text, VersionScheme::semver)),
            "either means one of the two");
    all_accepted = all_accepted && (version || text.empty());
    if (version && versions.size() < 8) versions.push_back(*version);
  }
  for (const Version& a : versions) {
    for (const Version& b : versions) {
      promise((a < b) == (b > a) && std::is_eq(a <=> b) == (a == b), "the order is antisymmetric");
      for (const Version& c : versions) promise(!(a < b && b < c) || a < c, "the order is transitive");
    }
  }
  return all_accepted && !versions.empty();
}

inline bool receipts_target(std::string_view input) {
  Receipts receipts;
  try {
    receipts = parse_receipts("receipts.json", input);
  } catch (const Error& error) {
    check_refusal(error);
    return false;
  }
  promise(parse_receipts("again.json", receipts_json(receipts)).all() == receipts.all(),
          "receipts survive being written");
  receipts.drop_expired({1'800'000'000}, 7);
  return true;
}

// The first line names a file of a workspace's member, and the rest is its text.
inline bool source_target(std::string_view input) {
  const std::string_view name = input.substr(0, input.find('\n'));
  if (name.empty() || normalize_path(name) != name || printable(name) != name) return false;
  std::map<std::string, std::string> texts = {{"package.json", R"({"workspaces": ["*"]})"},
                                              {"a/package.json", R"({"name": "a"})"},
                                              {"b/package.json", R"({"name": "b", "bin": {"tool": "cli.js"}})"},
                                              {"b/test/kit.js", ""},
                                              {"docs/a.md", ""}};
  texts[join_path("a", name)] = input.substr(name.size());
  std::vector<ListedFile> files;
  files.reserve(texts.size());
  for (const auto& [path, text] : texts) files.push_back({path});
  const discover::Discovered found =
      discover::discover_in(Tree(std::move(files), [&](const ListedFile& file) { return texts.at(file.path); }));
  for (const auto& [path, uses] : found.uses) promise(normalize_path(path) == path, "a use lies in the repository");
  return std::ranges::all_of(found.survey.projects,
                             [](const auto& project) { return project.manifest.errors.empty(); });
}

// The files of a build, each after a line of "=== PATH". Only the seeds tell one tool's target from another's.
inline bool build_files_target(std::string_view input) {
  std::map<std::string, std::string> texts;
  std::string* text = nullptr;
  for (const std::string_view line : split(input, '\n')) {
    if (line.starts_with("=== ")) {
      const std::string_view path = line.substr(4);
      if (path.empty() || normalize_path(path) != path || printable(path) != path) return false;
      text = &texts[std::string(path)];
    } else if (text != nullptr) {
      *text += concat(line, '\n');
    }
  }
  std::vector<ListedFile> files;
  files.reserve(texts.size());
  for (const auto& [path, content] : texts) files.push_back({path});
  const discover::Discovered found =
      discover::discover_in(Tree(std::move(files), [&](const ListedFile& file) { return texts.at(file.path); }));
  for (const auto& [path, uses] : found.uses) promise(normalize_path(path) == path, "a use lies in the repository");
  for (const discover::Resolution& resolution : found.resolutions)
    promise(texts.contains(resolution.paths[0]), "what is resolved is a file");
  bool is_accepted = !found.packages.empty();
  for (const discover::Project& project : found.survey.projects) {
    if (project.manifest.errors.empty()) continue;
    promise(project.manifest.unknown_requirements && !found.warnings.empty(),
            "a damaged file warns, and widens the plan");
    check_refusal(Error(Exit::bad_input, project.manifest.errors));
    is_accepted = false;
  }
  return is_accepted;
}

// The first line names a lockfile, and the rest is its text.
inline bool lockfile_target(std::string_view input) {
  const std::string_view name = input.substr(0, input.find('\n'));
  if (normalize_path(name) != name) return false;
  const std::optional<ecosystems::Closures> read =
      ecosystems::Closures::read({std::string(name), decode_text(input.substr(name.size()))});
  if (!read) return false;
  const ecosystems::Manifest member = {.ecosystem = nullptr, .directory = "a", .name = "a", .requirements = {{"y"}}};
  const ecosystems::Closures closures = read->with_requirements_of({nullptr, ""}, {&member});
  promise(!ecosystems::LockfileChange(closures, closures).cause_for(member) || !closures.of(member),
          "a lockfile does not differ from itself");
  return true;
}

inline const std::map<std::string, bool (*)(std::string_view)>& targets() {
  static const std::map<std::string, bool (*)(std::string_view)> by_name = {{"map", map_target},
                                                                            {"glob", glob_target},
                                                                            {"version", version_target},
                                                                            {"receipts", receipts_target},
                                                                            {"maven", build_files_target},
                                                                            {"gradle", build_files_target},
                                                                            {"dotnet", build_files_target},
                                                                            {"go", build_files_target},
                                                                            {"services", build_files_target},
                                                                            {"lockfile", lockfile_target},
                                                                            {"source", source_target}};
  return by_name;
}

}  // namespace ciplan::fuzz
