#include "cli/github_scope.h"

#include "cli/release_checks.h"
#include "support/files.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

using github::EventKind;

constexpr std::string_view fetch_hint =
    "the ciplan action fetches what is missing if actions/checkout keeps its credentials; or set 'fetch-depth: 0'";

// Names, one to a line, or the output of `git ls-remote --tags`.
std::vector<std::string> parse_tag_list(std::string_view text) {
  std::vector<std::string> tags;
  for (std::string_view line : split(text, '\n')) {
    if (const size_t at = line.find(git::tag_refs); at != std::string_view::npos)
      line.remove_prefix(at + git::tag_refs.size());
    line = trim(line);
    if (!line.empty() && !line.ends_with("^{}")) tags.emplace_back(line);
  }
  return tags;
}

struct ScopeFinder {
  const Arguments& arguments;
  const github::Event& event;
  const Workspace& workspace;
  const Map& map;
  const git::Commit& head;
  Planning& planning;
  Wants& wants;

  RunScope find() {
    if (arguments.has("--all")) return everything("--all was given");
    if (const auto tag = arguments.value("--tag")) return release(*tag);
    const std::string_view option = arguments.one_of({"--base", "--since"});
    if (event.kind == EventKind::indirect && (option.empty() || !arguments.has("--head"))) {
      planning.select_unknown({concat("on ", in_quotes(event.context.event_name), " the checkout is not the change"),
                               "give both a base and a head"});
      return {.uses_receipts = false};
    }
    return option.empty() ? from_event() : from_given_base({*arguments.value(option), option == "--base"});
  }

  RunScope from_event() {
    if (event.kind == EventKind::tag) return release(event.name);
    if (event.kind == EventKind::deletion) return {concat(in_quotes(event.name), " was deleted")};
    if (event.kind == EventKind::request) return everything("the event is " + event.context.event_name);
    if (event.merged) return everything("the pull request is already merged");
    if (event.is_push_to_long_lived(map.branches)) {
      planning.request.scope = Everything{"a push to the long-lived branch " + in_quotes(event.name)};
      return {};
    }
    std::vector<std::string> parents;
    parents.reserve(head.parents.size());
    for (const ObjectId& parent : head.parents) parents.push_back(parent.hex());
    if (!event.is_test_merge(head.id.hex(), parents)) return from_target();
    planning.select_change(compare({parents[0], false}));
    return {"The pull request's test merge is compared with its first parent"};
  }

  RunScope from_target() {
    const std::string target = "refs/remotes/origin/" + event.target;
    if (event.target.empty()) {
      planning.select_unknown({"the event names no branch to compare with", "give a base"});
    } else if (!workspace.repository().resolve(target)) {
      wants.insert("branch " + event.target);
      planning.select_unknown({concat("the branch ", in_quotes("origin/" + event.target), " is not in this clone"),
                               std::string(fetch_hint)});
    } else {
      FoundChange change = compare({target, true});
      // A checkout of the target itself would show no change, whatever the event brings.
      if (change.base == head.id.hex() && !event.tip.empty() && change.base != event.tip) {
        change.unknown = {
            concat("the checkout is part of ", in_quotes(event.target), ", and lacks the commit ", event.tip),
            "check out the event's own commit, as actions/checkout does by default"};
      }
      planning.select_change(std::move(change));
      return {"The head is compared with its merge base with " + in_quotes(event.target)};
    }
    return {};
  }

  RunScope from_given_base(const Base& base) {
    constexpr std::string_view remote = "origin/";
    if (base.revision.starts_with(remote) && !workspace.repository().resolve(base.revision))
      wants.insert("branch " + base.revision.substr(remote.size()));
    planning.select_change(compare(base));
    return {concat("The head is compared with ", base.from_merge_base ? "its merge base with " : "",
                   in_quotes(base.revision))};
  }

  FoundChange compare(const Base& base) {
    FoundChange change = find_change(workspace, map, base, head);
    for (const ObjectId& id : change.lack.objects)
      wants.insert((git::parse_object_id(base.revision) == id ? "commit " : "object ") + id.hex());
    if (change.lack.history)
      wants.insert(concat("history ", head.id.hex(), ' ', workspace.commit(base.revision, "the base").id.hex()));
    if (change.unknown && !wants.empty()) change.unknown->hint = fetch_hint;
    return change;
  }

  RunScope everything(std::string because) {
    planning.request.scope = Everything{std::move(because)};
    return {.uses_receipts = false};
  }

  RunScope release(std::string tag) {
    if (tag.starts_with(git::tag_refs)) tag.erase(0, git::tag_refs.size());
    const git::Repository& repository = workspace.repository();
    std::vector<std::string> existing = repository.references(git::tag_refs);
    const std::optional<std::string> list = arguments.value("--tags-from");
    if (list) {
      for (std::string& name : parse_tag_list(read_file(*list))) existing.push_back(std::move(name));
    }
    const std::vector<Release> releases = resolve_tag(map, tag, existing);
    if (const std::optional<ObjectId> tagged = repository.resolve(concat(git::tag_refs, tag));
        tagged && *tagged != head.id) {
      throw Error(Exit::bad_input,
                  concat("the tag ", in_quotes(tag), " is on ", tagged->hex(), ", but the head is ", head.id.hex()),
                  "check out the tag");
    }
    check_releases(repository, map, releases, head);
    if (const std::optional<Problem> doubt = doubt_latest(repository, releases); doubt && !list) {
      wants.insert("tags");
      planning.warnings.push_back(*doubt);
    }
    planning.request.scope = releases;
    return {concat("The tag is ", in_quotes(tag)), false};
  }
};

}  // namespace

RunScope select_run_scope(const Arguments& arguments, const github::Event& event, const Workspace& workspace,
                          const Map& map, const git::Commit& head, Planning& planning, Wants& wants) {
  return ScopeFinder{arguments, event, workspace, map, head, planning, wants}.find();
}

}  // namespace ciplan::cli
