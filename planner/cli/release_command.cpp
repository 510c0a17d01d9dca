#include "cli/console.h"
#include "cli/pending_releases.h"
#include "cli/planning.h"
#include "cli/release_checks.h"
#include "report/json/plan_json.h"
#include "report/json/release_json.h"
#include "report/terminal/pending_text.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

// Only a tag counts: not a branch of that name, and not an expression such as `v1.0.0~1`.
std::optional<git::Commit> find_tagged_commit(const git::Repository& repository, const std::string& tag) {
  if (!std::ranges::binary_search(repository.references(git::tag_refs), tag)) return std::nullopt;
  const std::optional<ObjectId> id = repository.resolve(concat(git::tag_refs, tag));
  if (!id)
    throw Error(Exit::bad_input, concat("the tag ", in_quotes(tag), " does not lead to a commit"), "tag a commit");
  return repository.commit(*id);
}

std::optional<Map> usable_map_of_head(const Workspace& workspace) {
  try {
    return workspace.load_map(workspace.find_head());
  } catch (const Error&) {
    return std::nullopt;
  }
}

[[noreturn]] void refuse_absent_tag(const Workspace& workspace, const std::string& tag) {
  // Making a misspelt tag would not help, so that mistake comes first.
  if (const std::optional<Map> map = usable_map_of_head(workspace)) resolve_tag(*map, tag);
  throw Error(Exit::bad_input, concat("there is no tag ", in_quotes(tag), " in this repository"),
              "to try it before tagging, add --head REV; if it exists elsewhere: git fetch --tags");
}

Exit plan_release(const Workspace& workspace, const Arguments& arguments, std::string tag) {
  if (tag.starts_with(git::tag_refs)) tag.erase(0, git::tag_refs.size());
  const std::optional<git::Commit> tagged = find_tagged_commit(workspace.repository(), tag);
  if (!tagged && !arguments.has("--head")) refuse_absent_tag(workspace, tag);
  const git::Commit head = arguments.has("--head") ? workspace.head() : *tagged;
  const Map map = workspace.load_map(head);

  Planning planning(workspace, map, head, arguments);
  planning.select_tag(tag);
  const auto& releases = std::get<std::vector<Release>>(planning.request.scope);
  if (tagged && tagged->id != head.id) {
    planning.warnings.push_back(
        {concat("the tag ", in_quotes(tag), " already exists, at ", tagged->id.hex().substr(0, 12),
                ", but this plan is for ", head.id.hex().substr(0, 12)),
         "choose a new version, or leave out --head"});
  }
  if (std::optional<Problem> doubt = doubt_latest(workspace.repository(), releases))
    planning.warnings.push_back(std::move(*doubt));

  const Plan plan = planning.finish();
  warn(plan.warnings);
  check_releases(workspace.repository(), map, plan.releases, head);
  print(plan_json(map, plan));
  return Exit::done;
}

Exit list_pending(const Workspace& workspace, const Arguments& arguments) {
  for (const Option& option : adjusting_options()) {
    if (arguments.has(option.name))
      throw Error(Exit::bad_input, concat(option.name, " does not go with --pending"), "leave it out");
  }
  const git::Commit head = workspace.head();
  const Map map = workspace.load_map(head);
  const FoundPending found = find_pending(workspace, map, head);
  warn(found.warnings);
  print(arguments.has("--json") ? pending_json(map, found.releases, head.id.hex(), found.warnings)
                                : pending_table(map, found.releases));
  return Exit::done;
}

Exit run_release(const Arguments& arguments) {
  const std::string_view job = arguments.one_of({"TAG", "--pending"});
  if (job.empty()) throw Error(Exit::bad_input, "release needs a tag", "give one, or --pending to see what is waiting");
  const Workspace workspace(arguments);
  return job == "TAG" ? plan_release(workspace, arguments, *arguments.value("TAG"))
                      : list_pending(workspace, arguments);
}

}  // namespace

Command release_command() {
  std::vector<Option> options = {
      {"TAG", "", "The tag to check and to plan. The map is read from its commit."},
      {"--head", "REV", "Try TAG on this commit before it exists; or list what is pending there."},
      {"--pending", "", "List what changed since its last tag, or was never released."},
      {"--json", "", "Print that list as JSON. The plan of a tag always is."},
  };
  for (const Option& option : adjusting_options()) options.push_back(option);
  return {"release", "Check a release tag and print its plan, or list what is waiting for one.", options, run_release,
          "ciplan release v1.2.0\nciplan release v1.2.1 --head HEAD\nciplan release --pending"};
}

}  // namespace ciplan::cli
