#include "app/init.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <span>

#include "advice/init/first_map.h"
#include "advice/init/map_text.h"
#include "advice/init/workflow.h"
#include "app/steps/sources.h"
#include "embedded.h"
#include "engine/plan/plan.h"
#include "git/history/default_branch.h"
#include "git/worktree/work_tree.h"
#include "map/load/load.h"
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

// All the files, or none.
void create_files(const std::vector<NewFile>& files) {
  size_t created = 0;
  try {
    for (; created < files.size(); ++created) {
      if (!create_file(files[created].path, files[created].content)) refuse_to_overwrite(files[created].name);
    }
  } catch (const Error&) {
    std::error_code ignored;
    while (created > 0) std::filesystem::remove(files[--created].path, ignored);
    throw;
  }
}

[[noreturn]] void refuse_without_packages(const ecosystems::Survey& survey) {
  throw Error(Exit::bad_input,
              concat("no pyproject.toml, setup.py, package.json, Cargo.toml or go.mod here declares a package",
                     survey.passed_over.empty() ? "" : "; passed over: ", join_some(survey.passed_over, 3)),
              "write ciplan.yml yourself, starting from: {version: 1, packages: {lib: {root: lib}, "
              "app: {root: app, depends: [lib]}}}");
}

FirstMap map_from_manifests(const ecosystems::SourceTree& tree, const InitRequest& request, const Warn& warn) {
  ecosystems::SurveyOptions options;
  for (const std::string& glob : request.excluded) {
    options.excluded.included.insert(options.excluded.included.end(), {Glob(glob), Glob(glob + "/")});
  }
  const ecosystems::Survey survey = survey_repository(tree, options);
  std::vector<Problem> errors;
  for (const ecosystems::Project& project : survey.projects) {
    std::ranges::for_each(project.manifest.warnings, warn);
    errors.insert(errors.end(), project.manifest.errors.begin(), project.manifest.errors.end());
  }
  if (!errors.empty()) {
    errors.push_back({"nothing was written, since a map without those manifests could skip needed work",
                      "mend them, or pass over them with --exclude DIRECTORY"});
    throw Error(Exit::bad_input, std::move(errors));
  }
  FirstMap first_map = make_first_map(tree, survey);
  std::ranges::for_each(first_map.warnings, warn);
  if (first_map.packages.empty()) refuse_without_packages(survey);
  if (!request.workflow) return first_map;
  if (first_map.packages.size() > max_matrix_jobs) {
    throw Error(Exit::bad_input,
                concat("that workflow has a job for each of the ", first_map.packages.size(),
                       " packages, and GitHub runs at most ", max_matrix_jobs),
                "leave out --workflow, and give the map matrices with 'per: row' and 'shards'");
  }
  add_commands(first_map, tree, survey);
  return first_map;
}

std::string describe_packages(const FirstMap& first_map) {
  std::map<const ecosystems::Ecosystem*, size_t> by_ecosystem;
  size_t dependencies = 0;
  for (const FirstMap::Package& package : first_map.packages) {
    for (const ecosystems::Ecosystem* ecosystem : package.ecosystems) ++by_ecosystem[ecosystem];
    dependencies += package.depends.size();
  }
  std::vector<std::string> kinds;
  kinds.reserve(by_ecosystem.size());
  for (const auto& [ecosystem, count] : by_ecosystem) kinds.push_back(concat(count, ' ', ecosystem->name));
  std::string text = concat("Found ", counted(first_map.packages.size(), "package"), " (", join(kinds, ", "), ") with ",
                            dependencies, dependencies == 1 ? " dependency" : " dependencies", " among them.\n");
  if (first_map.passed_over.empty()) return text;
  return concat(text, "Passed over ", counted(first_map.passed_over.size(), "manifest"),
                ": see the comment in the map.\n");
}

std::string default_branch_name(const git::Repository& repository) {
  const std::optional<ObjectId> head = repository.resolve("HEAD");
  const std::optional<git::Branch> branch = head ? git::find_default_branch(repository, *head) : std::nullopt;
  if (!branch) return git::current_branch(repository).value_or("main");
  const bool is_remote = repository.resolve("refs/remotes/" + branch->name).has_value();
  return is_remote ? branch->name.substr(branch->name.find('/') + 1) : branch->name;
}

// As seen from the map's directory.
std::string schema_reference(const NewFile& map, const NewFile& schema) {
  std::error_code failed;
  const std::filesystem::path beside_map = std::filesystem::absolute(map.path, failed).parent_path();
  const std::string path = std::filesystem::proximate(schema.path, beside_map, failed).string();
  return path.starts_with("../") ? path : "./" + path;
}

void require_free_places(const std::string& top, const NewFile& map, bool with_workflow) {
  const std::vector<std::string>& usual = map_locations();
  const bool is_usual = std::ranges::any_of(usual, [&](const std::string& location) {
    std::error_code failed;
    return std::filesystem::proximate(map.path, top, failed) == location;
  });
  if (with_workflow && !is_usual) {
    throw Error(Exit::bad_input, concat("the workflow would not find a map at ", in_quotes(map.name)),
                concat("leave out --config, or give it one of: ", join(usual, ", ")));
  }
  for (const std::string& location : usual) {
    if (is_usual && is_taken(join_path(top, location))) refuse_to_overwrite(location);
  }
  if (is_taken(map.path)) refuse_to_overwrite(map.name);
  if (with_workflow && is_taken(join_path(top, workflow_location))) refuse_to_overwrite(workflow_location);
}

}  // namespace

InitResult init(const Location& location, const InitRequest& request, const Warn& warn) {
  const Checkout checkout(location);
  const git::Repository& repository = checkout.repository();
  std::vector<std::string> paths = git::list_work_tree(repository);
  const auto at_top = [&](std::string_view name, std::string_view content) {
    return NewFile{std::string(name), join_path(checkout.top(), name), std::string(content)};
  };
  const std::optional<std::string>& config = location.map_file;
  const NewFile schema = at_top(schema_copy, embedded::map_schema);

  std::vector<NewFile> files = {config ? NewFile{*config, *config, ""} : at_top(map_locations().front(), "")};
  if (!request.dry_run) require_free_places(checkout.top(), files.front(), request.workflow);
  if (!is_taken(schema.path)) files.push_back(schema);
  if (request.workflow) {
    files.push_back(
        at_top(workflow_location, fit_workflow(embedded::monorepo_workflow, default_branch_name(repository))));
  }
  // The rules are for the repository as it will be.
  for (const NewFile& file : std::span(files).subspan(1)) paths.push_back(file.name);

  const FirstMap first_map = map_from_manifests(work_sources(repository, std::move(paths)), request, warn);
  NewFile& map = files.front();
  map.content = map_text(first_map, schema_reference(map, schema));
  load_map({map.name, map.content});  // Throws if the repository passes the limits of a map.
  if (!request.dry_run) create_files(files);
  return {std::move(files), describe_packages(first_map)};
}

}  // namespace ciplan::app
