#include "report/json/gate_plan.h"

#include <utility>

#include "formats/json.h"
#include "report/json/plan_json.h"
#include "support/text.h"

namespace ciplan {
namespace {

GatePlan::Job read_planned_job(const Value& text) {
  GatePlan::Job job;
  for (const Value& field : text.items) {
    if (lowercase(field.key) == "name") job.name = field.text;
  }
  for (const Value& task : text["tasks"].items) job.tasks.push_back(task.text);
  return job;
}

std::vector<Event> read_later_events(const Value& names) {
  std::vector<Event> events;
  for (const Event event : {Event::merge_group, Event::push, Event::schedule}) {
    if (std::ranges::count(names.items, name_of(event), &Value::text) != 0) events.push_back(event);
  }
  return events;
}

}  // namespace

GatePlan parse_gate_plan(std::string_view file_name, std::string_view bytes) {
  const auto require = [&](bool condition, const auto&... fault) {
    if (condition) return;
    throw Error(Exit::bad_input, concat("the plan ", in_quotes(file_name), ' ', fault...),
                "give the gate the file that 'ciplan plan' wrote, and use the same ciplan for both");
  };
  const auto number = [&](const Value& value) {
    require(is_digits(value.text) && value.text.size() <= 9, "has a malformed ", in_quotes(value.key));
    return static_cast<uint32_t>(std::stoul(value.text));
  };

  // The long lists are counted or converted item by item, and never held as a tree.
  std::map<std::string, GatePlan::Matrix, std::less<>> listed;
  const Value document = parse_json(file_name, bytes, [&](std::span<const std::string_view> keys, const Value& item) {
    if (keys.size() == 3 && keys[0] == "matrices" && keys[2] == "include")
      listed[std::string(keys[1])].jobs.push_back(read_planned_job(item));
    if (keys.size() == 3 && keys[0] == "gate" && keys[1] == "fingerprints") {
      const std::optional<Digest> fingerprint = parse_digest(item.text);
      require(fingerprint.has_value(), "has a malformed fingerprint");
      listed[std::string(keys[2])].earns.push_back(*fingerprint);
    }
    if (keys.size() == 3 && keys[0] == "gate" && keys[1] == "last")
      listed[std::string(keys[2])].last_tasks.push_back(item.text);
    // What is read below must stay in the document. The items of every other list are dropped.
    const bool is_task_of_job = keys.size() == 5 && keys[0] == "matrices" && keys[4] == "tasks";
    const bool is_later_event = !keys.empty() && keys[0] == "deferred_to";
    const bool is_of_gate = !keys.empty() && keys[0] == "gate";
    const bool was_read_above = keys.size() > 1 && (keys[1] == "fingerprints" || keys[1] == "last");
    return !is_task_of_job && !is_later_event && (!is_of_gate || was_read_above);
  });

  const Value& version = document["version"];
  require(version.kind == Value::Kind::number, "has no version");
  require(version.text == std::to_string(plan_format_version), "is of version ", version.text,
          ", and this ciplan reads version ", plan_format_version);
  require(document["matrices"].is_mapping(), "has no matrices");
  require(document["reduced"].kind == Value::Kind::boolean, "does not say whether it is reduced");

  const Value& gate = document["gate"];
  GatePlan plan{.head = document["head"].is_null() ? "" : document["head"].text,
                .reduced = document["reduced"].is_true(),
                .has_fingerprints = gate["fingerprints"].is_mapping(),
                .follows_branch = gate.find("last") != nullptr,
                .branch = gate["branch"].is_null() ? "" : gate["branch"].text,
                .is_push = document["event"].is_null() || document["event"].text == "push"};
  for (const Value& id : gate["standing"].items) plan.standing.push_back(id.text);
  for (const Value& fault : gate["faults"].items) plan.faults.push_back(fault.text);
  for (const Value& text : document["matrices"].items) {
    require(text["include"].is_list(), "has no list of jobs for ", in_quotes(text.key));
    GatePlan::Matrix& matrix = plan.matrices.emplace_back(std::move(listed[text.key]));
    matrix.name = text.key;
    for (const Value& id : gate["jobs"][text.key].items) matrix.job_ids.push_back(id.text);
    if (matrix.job_ids.empty()) matrix.job_ids = {text.key};
    if (const Value* deferred = document["deferred"].find(text.key)) matrix.deferred = number(*deferred);
    if (const Value* names = document["deferred_to"].find(text.key)) matrix.deferred_to = read_later_events(*names);
    const Value& counts = gate["fingerprints_by_job"][text.key];
    if (counts.is_null()) continue;
    require(counts.items.size() == matrix.jobs.size(), "does not count the fingerprints of each job");
    const std::vector<Digest> all = std::exchange(matrix.earns, {});
    auto next = all.begin();
    for (size_t job = 0; job < matrix.jobs.size(); ++job) {
      const uint32_t count = number(counts.items[job]);
      require(count <= all.end() - next, "counts more fingerprints than it has");
      matrix.jobs[job].earns.assign(next, next + count);
      next += count;
    }
    matrix.earns.assign(next, all.end());
  }
  if (const Value* days = gate.find("max_age_days")) plan.max_age_days = number(*days);
  return plan;
}

}  // namespace ciplan
