#include "app/init.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <span>

#include "advice/init/map_text.h"
#include "advice/init/workflow.h"
#include "app/replay.h"
#include "app/steps/discovery.h"
#include "app/steps/sources.h"
#include "embedded.h"
#include "git/history/default_branch.h"
#include "map/load/load.h"
#include "report/figures.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::app {
namespace {

constexpr std::string_view schema_copy = ".github/ciplan.schema.json";
constexpr std::string_view workflow_location = ".github/workflows/ciplan.yml";

bool is_taken(const std::string& path) {
  std::error_code absent;
  return std::filesystem::exists(std::filesystem::symlink_status(path, absent));
}

[[noreturn]] void refuse_to_overwrite(std::string_view name) {
  throw Error(Exit::bad_input, concat(in_quotes(name), " already exists, so nothing was written"),
              "init never overwrites a file: move it away, or add --print to see what init would write");
}

// All the files, or none. An addition cannot be taken back, so it is made last.
void write_files(std::vector<NewFile> files) {
  std::ranges::stable_partition(files, std::not_fn(&NewFile::is_addition));
  size_t created = 0;
  try {
    for (; created < files.size(); ++created) {
      const NewFile& file = files[created];
      if (file.is_addition) {
        if (!file.content.empty()) append_file(file.path, file.content);
      } else if (!create_file(file.path, file.content)) {
        refuse_to_overwrite(file.name);
      }
    }
  } catch (const Error&) {
    std::error_code ignored;
    while (created > 0) std::filesystem::remove(files[--created].path, ignored);
    throw;
  }
}

[[noreturn]] void refuse_without_packages(const discover::Survey& survey) {
  throw Error(Exit::bad_input,
              concat("no manifest or build file here declares a package",
                     survey.passed_over.empty() ? "" : "; passed over: ", join_some(survey.passed_over, 3)),
              "write ciplan.yml yourself, starting from: {version: 1, packages: {lib: {root: lib}, "
              "app: {root: app, depends: [lib]}}}");
}

// Throws for a manifest that cannot be read.
void report_reading(const discover::Survey& survey, const Warn& warn) {
  std::vector<Problem> errors;
  for (const discover::Project& project : survey.projects) {
    std::ranges::for_each(project.manifest.warnings, warn);
    errors.insert(errors.end(), project.manifest.errors.begin(), project.manifest.errors.end());
  }
  if (errors.empty()) return;
  errors.push_back({"nothing was written, since a map without those manifests could skip needed work",
                    "mend them, or pass over them with --exclude DIRECTORY"});
  throw Error(Exit::bad_input, std::move(errors));
}

std::string describe_packages(const discover::Discovered& found) {
  std::map<std::pair<const ecosystems::Ecosystem*, std::string_view>, size_t> by_tool;
  std::vector<std::string> opaque;
  for (const discover::Project& project : found.survey.projects) {
    const ecosystems::Manifest& manifest = project.manifest;
    if (!project.is_package) continue;
    ++by_tool[{manifest.ecosystem, manifest.ecosystem->is_opaque ? manifest.tool : manifest.ecosystem->name}];
    if (manifest.ecosystem->is_opaque) opaque.push_back(concat(printable(manifest.path), " (", manifest.tool, ')'));
  }
  std::vector<std::string> kinds;
  kinds.reserve(by_tool.size());
  for (const auto& [tool, count] : by_tool) kinds.push_back(concat(count, ' ', tool.second));
  size_t edges = 0;
  for (const discover::Package& package : found.packages) edges += package.depends.size();
  std::string text = concat("Found ", counted(found.packages.size(), "package"), " (", join(kinds, ", "), ") with ",
                            edges, edges == 1 ? " dependency" : " dependencies", " among them.\n");
  if (!opaque.empty())
    text +=
        concat("Each of these builds is one package, whose files ciplan does not read: ", join_some(opaque, 10), ".\n");
  if (found.survey.passed_over.empty()) return text;
  return concat(text, "Passed over ", counted(found.survey.passed_over.size(), "manifest"),
                ": see the comment in the map.\n");
}

// As seen from the map's directory.
std::string schema_reference(const NewFile& map, const NewFile& schema) {
  std::error_code failed;
  const std::filesystem::path beside_map = std::filesystem::absolute(map.path, failed).parent_path();
  const std::string path = std::filesystem::proximate(schema.path, beside_map, failed).generic_string();
  return path.starts_with("../") ? path : "./" + path;
}

NewFile at_top(const Checkout& checkout, std::string_view name, std::string_view content = {}) {
  return {std::string(name), join_path(checkout.top(), name), std::string(content)};
}

// With --workflow, a map that is there is added to.
NewFile place_map(const Checkout& checkout, const InitRequest& request) {
  const std::vector<std::string>& usual = map_locations();
  const std::optional<std::string>& config = checkout.location().map_file;
  NewFile map = config ? NewFile{*config, *config, ""} : at_top(checkout, usual.front());
  std::error_code failed;
  const std::string from_top = std::filesystem::proximate(map.path, checkout.top(), failed).generic_string();
  const bool is_usual = std::ranges::count(usual, from_top) != 0;
  if (request.workflow && !is_usual && !request.dry_run) {
    throw Error(Exit::bad_input, concat("the workflow would not find a map at ", in_quotes(map.name)),
                concat("leave out --config, or give it one of: ", join(usual, ", ")));
  }
  for (const std::string& location : usual) {
    if (!is_usual || !is_taken(join_path(checkout.top(), location))) continue;
    if (request.workflow && !request.pinned && !map.is_addition && (!config || location == from_top)) {
      map = at_top(checkout, location);
      map.is_addition = true;
    } else if (!request.dry_run) {
      refuse_to_overwrite(location);
    }
  }
  if (!request.dry_run && !map.is_addition && is_taken(map.path)) refuse_to_overwrite(map.name);
  return map;
}

// As it will be once it is written. Throws if the repository passes the limits of a map.
Map load_written(const Checkout& checkout, const NewFile& map) {
  const std::string bytes = (map.is_addition ? read_file(map.path) : "") + map.content;
  return load_map_text(checkout, {map.name, decode_text(bytes)});
}

void add_to_map(NewFile& file, std::string_view text) {
  const bool has_crlf = file.is_addition && read_file(file.path).find("\r\n") != std::string::npos;
  file.content += has_crlf ? replace_all(text, "\n", "\r\n") : text;
}

// Returns the map that results.
Map add_matrix(const Checkout& checkout, NewFile& file) {
  add_to_map(file, workflow_matrix_text());
  std::string cause = "it would not be read";
  try {
    Map map = load_written(checkout, file);
    if (map.document.find("matrices") != nullptr) return map;
  } catch (const Error& error) {
    if (!file.is_addition) throw;
    cause = error.problems()[0].message;
  }
  throw Error(Exit::bad_input,
              concat("the workflow's matrix cannot be added at the end of ", in_quotes(file.name), ": ", cause),
              "write the map in YAML's block style, as UTF-8, and try again");
}

// Returns the lines that say so.
std::string note_missing_commands(const Checkout& checkout, const Map& map, NewFile& file, const Warn& warn) {
  const Tree& tree = *checkout.files(std::nullopt);
  const std::shared_ptr<const discover::Discovered> found = discovered_for(map, tree);
  if (file.is_addition) report_reading(found->survey, warn);
  run::WantedTasks all;
  for (const TaskId task : map.tasks.ids()) all[task] = {};
  const MissingCommands missing =
      find_missing_commands(map, run::make_schedule(map, run::UnitProjects(map, tree, found->survey), all, {}));
  if (missing.failures.empty()) return {};
  const bool has_lines = file.is_addition && decode_text(read_file(file.path)).find(missing.lines) != std::string::npos;
  if (!has_lines) add_to_map(file, missing.lines);
  constexpr size_t most_shown = 20;
  std::string text = concat("'ciplan run' would fail on ", counted(missing.failures.size(), "task"),
                            " for want of a command. The end of the map has the lines to fill in.\n");
  for (size_t at = 0; at < std::min(most_shown, missing.failures.size()); ++at)
    text += concat("  ", printable(missing.failures[at]), '\n');
  return text;
}

// A new map selects everything until it is merged, so a preview cannot show what it is good for.
std::string recent_savings(const Checkout& checkout, Location location, const NewFile& map) {
  constexpr size_t most_commits = 30;
  location.map_file = map.path;
  try {
    size_t commits = 0;
    for (git::Commit commit = checkout.head(); commits < most_commits && !commit.parents.empty(); ++commits) {
      const std::optional<git::Commit> parent = checkout.repository().find_commit(commit.parents[0]);
      if (!parent) break;
      commit = *parent;
    }
    if (commits == 0) return {};
    const auto quiet = [](const auto&... /*what*/) {};
    const Replay found = replay(location, {concat("HEAD~", commits, "..")}, quiet, {quiet, quiet}).tuning.replay;
    return concat("On the last ", counted(commits, "commit"), ", it would have planned ",
                  with_commas(found.by_diff.runs), " of ", amount(found.everything.runs, "task run"), " (",
                  percent_of(static_cast<double>(found.by_diff.runs), static_cast<double>(found.everything.runs)),
                  "). 'ciplan replay' shows more.\n");
  } catch (const Error&) {
    return {};  // The clone has no history to tell by. The files are written all the same.
  }
}

// `new_files` are written with it, and its rules are for the repository as it will be.
std::string first_map(const Checkout& checkout, const InitRequest& request, const std::string& schema,
                      std::vector<std::string> new_files, InitResult& result, const Warn& warn) {
  const Tree& tree = *checkout.files(std::nullopt);
  MapSpec spec = parse_map({result.files.front().name, discovering_map_text(request.excluded, {}, schema)});
  const auto found = std::make_shared<const discover::Discovered>(discover_in(tree, *spec.discovery));
  throw_failures(tree);
  report_reading(found->survey, warn);
  if (found->packages.empty()) refuse_without_packages(found->survey);
  result.found = describe_packages(*found);
  if (!request.pinned) return discovering_map_text(request.excluded, found->survey.passed_over, schema);
  if (found->gap) throw Error(Exit::bad_input, {*found->gap});
  for (const ListedFile& file : tree.files()) new_files.push_back(file.path);
  return pinned_map_text(resolve_map(std::move(spec), {}, found), new_files, schema);
}

}  // namespace

InitResult init(const Location& location, const InitRequest& request, const Warn& warn) {
  const Checkout checkout(location);
  static_cast<void>(checkout.repository());
  for (const std::string& glob : request.excluded) static_cast<void>(Glob(glob));
  const NewFile schema = at_top(checkout, schema_copy, embedded::map_schema);
  InitResult result = {{place_map(checkout, request)}};
  std::vector<NewFile>& files = result.files;
  if (!files.front().is_addition && !is_taken(schema.path)) files.push_back(schema);
  if (request.workflow) files.push_back(at_top(checkout, workflow_location));
  if (request.workflow && !request.dry_run && is_taken(files.back().path)) refuse_to_overwrite(workflow_location);
  std::vector<std::string> new_files;
  for (const NewFile& file : std::span(files).subspan(1)) new_files.push_back(file.name);

  NewFile& map = files.front();
  if (!map.is_addition)
    map.content = first_map(checkout, request, schema_reference(map, schema), new_files, result, warn);
  Map written = load_written(checkout, map);
  if (request.workflow) {
    if (written.document.find("matrices") == nullptr) written = add_matrix(checkout, map);
    files.back().content = first_workflow(written, git::default_branch_name(checkout.repository()));
  }
  result.found += note_missing_commands(checkout, written, map, warn);
  if (request.dry_run) return result;
  write_files(files);
  result.savings = recent_savings(checkout, location, map);
  return result;
}

}  // namespace ciplan::app
