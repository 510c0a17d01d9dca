#include "github/trigger.h"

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

void read_pushed_ref(Trigger& trigger, const Value& payload) {
  const std::string ref = text_or(payload["ref"], trigger.context.ref);
  const bool is_tag = ref.starts_with(tag_prefix);
  trigger.name = without_prefix(ref, is_tag ? tag_prefix : branch_prefix);
  trigger.target = text_or(payload["repository"]["default_branch"]);
  trigger.before = text_or(payload["before"]);
  if (is_tag) trigger.kind = TriggerKind::tag;
  if (payload["deleted"].is_true() || payload["after"].text == std::string(40, '0'))
    trigger.kind = TriggerKind::deletion;
}

void read_title_and_labels(Trigger& trigger, const Value& pull_request) {
  trigger.title = text_or(pull_request["title"]);
  for (const Value& label : pull_request["labels"].items) trigger.labels.push_back(label["name"].text);
}

}  // namespace

uint32_t attempt_number(const std::string& text) {
  if (text.empty()) return 1;
  return is_digits(text) && text.size() <= 9 ? static_cast<uint32_t>(std::stoul(text)) : 2;
}

std::optional<Event> Trigger::event(const GlobList& long_lived) const {
  if (kind == TriggerKind::after_the_fact)
    return context.event_name == "release" ? Event::release : Event::pull_request;
  if (merged || is_push_to_long_lived(long_lived)) return Event::push;
  if (kind == TriggerKind::pull_request || kind == TriggerKind::push || kind == TriggerKind::deletion)
    return Event::pull_request;
  if (kind == TriggerKind::merge_group) return Event::merge_group;
  if (kind == TriggerKind::on_demand) return context.event_name == "schedule" ? Event::schedule : Event::manual;
  return kind == TriggerKind::tag ? std::optional(Event::release) : std::nullopt;
}

std::optional<std::string> Trigger::mirrored_pull_request(const Map& map) const {
  if (kind != TriggerKind::push || is_push_to_long_lived(map.branches) || !map.pull_request_branches)
    return std::nullopt;
  const auto& [prefix, suffix] = *map.pull_request_branches;
  if (name.size() <= prefix.size() + suffix.size() || !name.starts_with(prefix) || !name.ends_with(suffix))
    return std::nullopt;
  const std::string number = name.substr(prefix.size(), name.size() - prefix.size() - suffix.size());
  return is_digits(number) ? std::optional(number) : std::nullopt;
}

std::string Trigger::take_pull_request(const std::string& number, std::string_view record) {
  if (trim(record).empty()) return "GitHub gave no record of it";
  Value pull_request;
  try {
    pull_request = parse_json("the record", record);
  } catch (const Error&) {
    return "its record is not JSON";
  }
  const std::string base = text_or(pull_request["base"]["ref"]);
  if (pull_request["number"].text != number || base.empty()) return "the record is not of that pull request";
  if (pull_request["state"].text != "open") return "it is closed";
  target = base;
  read_title_and_labels(*this, pull_request);
  return {};
}

bool Trigger::is_push_to_long_lived(const GlobList& branches) const {
  return kind == TriggerKind::push && (name == target || branches.matches(name));
}

bool Trigger::is_test_merge(const std::string& commit, const std::vector<std::string>& parents) const {
  if (kind != TriggerKind::pull_request || parents.size() != 2) return false;
  if (tip.empty()) return commit == context.sha && context.ref.ends_with("/merge");
  return parents[1] == tip && (context.sha.empty() || commit == context.sha);
}

bool Trigger::is_merge_of_other_tip(const std::string& commit, const std::vector<std::string>& parents) const {
  const bool is_githubs_merge =
      kind == TriggerKind::pull_request && commit == context.sha && context.ref.ends_with("/merge");
  return is_githubs_merge && parents.size() == 2 && !tip.empty() && commit != tip && parents[1] != tip;
}

bool Trigger::may_keep_old_merge() const { return !action.empty() && action != "opened" && action != "synchronize"; }

bool Trigger::wants_fresh_run() const {
  return kind == TriggerKind::on_demand || attempt_number(context.run_attempt) != 1;
}

TriggerKind kind_of_trigger(std::string_view event_name) {
  if (event_name == "pull_request") return TriggerKind::pull_request;
  if (event_name == "merge_group") return TriggerKind::merge_group;
  if (event_name == "push") return TriggerKind::push;
  if (event_name == "release") return TriggerKind::tag;
  if (event_name == "delete") return TriggerKind::deletion;
  if (event_name == "schedule" || event_name == "workflow_dispatch") return TriggerKind::on_demand;
  return TriggerKind::indirect;
}

Trigger parse_trigger(const Context& context, std::string_view file_name, std::string_view payload) {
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

  Trigger trigger{.context = context, .kind = kind_of_trigger(context.event_name), .tip = context.sha};
  trigger.action = text_or(document["action"]);
  const Value& pull_request = document["pull_request"];
  read_title_and_labels(trigger, pull_request);

  if (trigger.kind == TriggerKind::pull_request) {
    trigger.target = text_or(pull_request["base"]["ref"], context.base_ref);
    trigger.tip = text_or(pull_request["head"]["sha"]);
    trigger.merged = pull_request["merged"].is_true();
    if (trigger.merged && trigger.action != "closed") trigger.kind = TriggerKind::after_the_fact;
  } else if (trigger.kind == TriggerKind::merge_group) {
    trigger.target = without_prefix(text_or(document["merge_group"]["base_ref"]), branch_prefix);
  } else if (trigger.kind == TriggerKind::push) {
    read_pushed_ref(trigger, document);
    if (trigger.name.empty()) throw refuse("does not say what was pushed");
  } else if (trigger.kind == TriggerKind::tag) {
    trigger.name = text_or(document["release"]["tag_name"], without_prefix(context.ref, tag_prefix));
    if (trigger.name.empty()) throw refuse("names no tag");
    if (trigger.action == "deleted" || trigger.action == "unpublished" || trigger.action == "edited")
      trigger.kind = TriggerKind::after_the_fact;
  } else if (trigger.kind == TriggerKind::deletion) {
    trigger.name = text_or(document["ref"]);
  }
  return trigger;
}

}  // namespace ciplan::github
