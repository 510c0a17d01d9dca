#include "github/event.h"

#include "formats/json.h"
#include "support/text.h"

namespace ciplan::github {
namespace {

constexpr std::string_view branch_prefix = "refs/heads/";
constexpr std::string_view tag_prefix = "refs/tags/";

std::string text_or(const Value& value, const std::string& fallback = {}) {
  return value.kind == Value::Kind::string && !value.text.empty() ? value.text : fallback;
}

std::string without_prefix(const std::string& ref, std::string_view prefix) {
  return ref.starts_with(prefix) ? ref.substr(prefix.size()) : ref;
}

void read_pushed_ref(Event& event, const Value& payload) {
  const std::string ref = text_or(payload["ref"], event.context.ref);
  const bool is_tag = ref.starts_with(tag_prefix);
  event.name = without_prefix(ref, is_tag ? tag_prefix : branch_prefix);
  event.target = text_or(payload["repository"]["default_branch"]);
  if (is_tag) event.kind = EventKind::tag;
  if (payload["deleted"].is_true() || payload["after"].text == std::string(40, '0')) event.kind = EventKind::deletion;
}

}  // namespace

bool Event::is_push_to_long_lived(const GlobList& branches) const {
  return kind == EventKind::push && (name == target || branches.matches(name));
}

bool Event::is_test_merge(const std::string& commit, const std::vector<std::string>& parents) const {
  if (kind != EventKind::pull_request || parents.size() != 2) return false;
  if (tip.empty()) return commit == context.sha && context.ref.ends_with("/merge");
  return parents[1] == tip && (context.sha.empty() || commit == context.sha);
}

bool Event::wants_fresh_run() const {
  return kind == EventKind::request || (!context.run_attempt.empty() && context.run_attempt != "1");
}

EventKind kind_of_event(std::string_view event_name) {
  if (event_name == "pull_request") return EventKind::pull_request;
  if (event_name == "merge_group") return EventKind::merge_group;
  if (event_name == "push") return EventKind::push;
  if (event_name == "release") return EventKind::tag;
  if (event_name == "delete") return EventKind::deletion;
  if (event_name == "schedule" || event_name == "workflow_dispatch") return EventKind::request;
  return EventKind::indirect;
}

Event parse_event(const Context& context, std::string_view file_name, std::string_view payload) {
  const auto refuse = [&](std::string_view fault) {
    return Error(Exit::bad_input, concat("the event file ", in_quotes(file_name), ' ', fault),
                 concat("GITHUB_EVENT_PATH must name the payload of the ", in_quotes(context.event_name), " event"));
  };
  Value document;
  try {
    document = parse_json(file_name, payload);
  } catch (const Error& error) {
    throw refuse("cannot be read: " + error.problems()[0].message);
  }
  if (!document.is_mapping()) throw refuse("holds no JSON object");

  Event event{.context = context, .kind = kind_of_event(context.event_name), .tip = context.sha};
  const Value& pull_request = document["pull_request"];
  event.title = text_or(pull_request["title"]);
  for (const Value& label : pull_request["labels"].items) event.labels.push_back(label["name"].text);

  if (event.kind == EventKind::pull_request) {
    event.target = text_or(pull_request["base"]["ref"], context.base_ref);
    event.tip = text_or(pull_request["head"]["sha"]);
    event.merged = pull_request["merged"].is_true();
  } else if (event.kind == EventKind::merge_group) {
    event.target = without_prefix(text_or(document["merge_group"]["base_ref"]), branch_prefix);
  } else if (event.kind == EventKind::push) {
    read_pushed_ref(event, document);
    if (event.name.empty()) throw refuse("does not say what was pushed");
  } else if (event.kind == EventKind::tag) {
    event.name = text_or(document["release"]["tag_name"], without_prefix(context.ref, tag_prefix));
    if (event.name.empty()) throw refuse("names no tag");
  } else if (event.kind == EventKind::deletion) {
    event.name = text_or(document["ref"]);
  }
  return event;
}

}  // namespace ciplan::github
