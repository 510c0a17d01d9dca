#include "github/scope.h"

#include "support/files.h"
#include "support/text.h"

namespace ciplan::github {
namespace {

constexpr std::string_view fetch_hint =
    "the ciplan action fetches what is missing if actions/checkout keeps its credentials; or set 'fetch-depth: 0'";

// Names, one to a line, or the output of `git ls-remote --tags`.
app::RemoteTags parse_tag_list(std::string_view text) {
  app::RemoteTags tags;
  for (std::string_view line : split(text, '\n')) {
    std::optional<ObjectId> id;
    if (const size_t at = line.find(git::tag_refs); at != std::string_view::npos) {
      id = git::parse_object_id(trim(line.substr(0, at)));
      line.remove_prefix(at + git::tag_refs.size());
    }
    line = trim(line);
    // An annotated tag has a second line, with its commit.
    if (line.ends_with("^{}")) {
      tags[std::string(line.substr(0, line.size() - 3))] = id;
    } else if (!line.empty()) {
      tags.emplace(line, id);
    }
  }
  return tags;
}

void note_lacking_branch(const app::Checkout& checkout, const std::string& revision, app::FetchList& to_fetch) {
  constexpr std::string_view remote = "origin/";
  if (revision.starts_with(remote) && !checkout.repository().resolve(revision))
    to_fetch.branches.insert(revision.substr(remote.size()));
}

RunScope run_everything(std::string because) {
  return {.scope = Everything{std::move(because), true}, .uses_receipts = false};
}

// No plan helps, since every job would test that merge.
[[noreturn]] void refuse_stale_merge(const std::string& fault) {
  throw Error(Exit::environment, "GitHub's test merge is out of date: " + fault,
              "push to the pull request, or close and reopen it; a re-run keeps the same merge");
}

struct ScopeFinder {
  const app::Checkout& checkout;
  const Map& map;
  const git::Commit& head;
  const Trigger& trigger;
  const app::PlanRequest& request;
  const ReleaseInputs& inputs;
  app::FetchList& to_fetch;

  RunScope find() {
    if (trigger.kind == TriggerKind::after_the_fact) {
      return {app::Change(),
              trigger.merged ? "The pull request was merged before this event"
                             : concat("The release ", in_quotes(trigger.name), " was ", trigger.action),
              false};
    }
    if (trigger.is_merge_of_other_tip(head.id.hex(), parents()))
      refuse_stale_merge(concat("it merges ", parents()[1], ", but the pull request is at ", printable(trigger.tip)));
    if (request.all) return run_everything("--all was given");
    if (request.tag || inputs.all_tags) return release(request.tag);
    if (trigger.kind == TriggerKind::indirect && (!request.base || !checkout.location().head)) {
      const Problem why = {concat("on ", in_quotes(trigger.context.event_name), " the checkout is not the change"),
                           "give both a base and a head"};
      return {.scope = app::Change{.unknown = why}, .uses_receipts = false};
    }
    return request.base ? from_given_base(*request.base) : from_event();
  }

  RunScope from_event() {
    if (trigger.kind == TriggerKind::tag) return release(trigger.name);
    if (trigger.kind == TriggerKind::deletion) return {app::Change(), concat(in_quotes(trigger.name), " was deleted")};
    if (trigger.kind == TriggerKind::on_demand) return run_everything("the event is " + trigger.context.event_name);
    if (trigger.merged) return run_everything("the pull request is already merged");
    if (trigger.is_push_to_long_lived(map.branches))
      return {Everything{"a push to the long-lived branch " + in_quotes(trigger.name)}};
    return trigger.is_test_merge(head.id.hex(), parents()) ? from_test_merge() : from_target();
  }

  [[nodiscard]] std::vector<std::string> parents() const {
    std::vector<std::string> ids;
    ids.reserve(head.parents.size());
    for (const ObjectId& parent : head.parents) ids.push_back(parent.hex());
    return ids;
  }

  RunScope from_test_merge() {
    app::Change change = compare({head.parents[0].hex(), false});
    if (!change.unknown && trigger.may_keep_old_merge()) change.unknown = check_merged_into_target(change.bases[0]);
    return {std::move(change), "The pull request's test merge is compared with its first parent"};
  }

  // Returns why it cannot be checked. The payload's `base.sha` is no help: it too can be out of date.
  std::optional<Problem> check_merged_into_target(const git::Commit& first_parent) {
    if (std::optional<Problem> absent = why_no_target()) return absent;
    app::Change shared = find_bases(checkout, {target_ref()}, first_parent);
    to_fetch.add(shared.to_fetch);
    if (!shared.to_fetch.empty()) return Problem{shared.unknown->message, std::string(fetch_hint)};
    if (std::ranges::count(shared.bases, first_parent.id, &git::Commit::id) != 0) return std::nullopt;
    refuse_stale_merge(
        concat("it merges into ", first_parent.id.hex(), ", which is not on ", in_quotes(trigger.target)));
  }

  [[nodiscard]] std::string target_ref() const { return "refs/remotes/origin/" + trigger.target; }

  std::optional<Problem> why_no_target() {
    if (trigger.target.empty()) return Problem{"the event names no branch to compare with", "give a base"};
    if (checkout.repository().resolve(target_ref())) return std::nullopt;
    to_fetch.branches.insert(trigger.target);
    return Problem{concat("the branch ", in_quotes("origin/" + trigger.target), " is not in this clone"),
                   std::string(fetch_hint)};
  }

  RunScope from_target() {
    if (std::optional<Problem> absent = why_no_target()) return {app::Change{.unknown = std::move(absent)}};
    app::Change change = compare({target_ref(), true});
    // A checkout of the target itself would show no change, whatever the event brings.
    if (!change.bases.empty() && change.bases[0].id == head.id && !trigger.tip.empty() &&
        head.id.hex() != trigger.tip) {
      change.unknown = {
          concat("the checkout is part of ", in_quotes(trigger.target), ", and lacks the commit ", trigger.tip),
          "check out the event's own commit, as actions/checkout does by default"};
    }
    return {std::move(change), "The head is compared with its merge base with " + in_quotes(trigger.target)};
  }

  RunScope from_given_base(const app::Base& base) {
    note_lacking_branch(checkout, base.revision, to_fetch);
    return {compare(base), concat("The head is compared with ", base.from_merge_base ? "its merge base with " : "",
                                  in_quotes(base.revision))};
  }

  app::Change compare(const app::Base& base) {
    app::Change change = find_change(checkout, map, base, head);
    to_fetch.add(change.to_fetch);
    if (change.unknown && !to_fetch.empty()) change.unknown->hint = fetch_hint;
    return change;
  }

  RunScope release(const std::optional<std::string>& name) {
    app::Tag tag = {name, app::Tag::Use::release};
    if (inputs.tags_from) tag.remote_tags = parse_tag_list(read_file(*inputs.tags_from));
    tag.map_commit = find_map_commit(checkout, trigger, request, inputs, to_fetch);
    app::TagReleases found = find_releases(checkout, map, tag, head, &to_fetch);
    std::vector<std::string> quoted = found.tags;
    for (std::string& each : quoted) each = in_quotes(each);
    std::string description = concat(quoted.size() == 1 ? "The tag is " : "The tags are ", join_some(quoted, 10));
    return {std::move(found), std::move(description), false};
  }
};

}  // namespace

std::optional<git::Commit> find_map_commit(const app::Checkout& checkout, const Trigger& trigger,
                                           const app::PlanRequest& request, const ReleaseInputs& inputs,
                                           app::FetchList& to_fetch) {
  const bool is_release =
      request.tag || inputs.all_tags || (trigger.kind == TriggerKind::tag && !request.all && !request.base);
  if (!is_release || !inputs.map_from || trigger.kind == TriggerKind::after_the_fact) return std::nullopt;
  note_lacking_branch(checkout, *inputs.map_from, to_fetch);
  const std::optional<ObjectId> id = git::parse_object_id(*inputs.map_from);
  if (id && !checkout.repository().resolve(*inputs.map_from)) to_fetch.commits.insert(*id);
  return checkout.commit(*inputs.map_from, "--map-from");
}

RunScope find_run_scope(const app::Checkout& checkout, const Map& map, const git::Commit& head, const Trigger& trigger,
                        const app::PlanRequest& request, const ReleaseInputs& inputs, app::FetchList& to_fetch) {
  return ScopeFinder{checkout, map, head, trigger, request, inputs, to_fetch}.find();
}

}  // namespace ciplan::github
