#include "advice/check/lint_deferred.h"

#include <algorithm>
#include <set>

#include "discover/workflows.h"
#include "formats/yaml.h"
#include "map/load/reader.h"
#include "support/text.h"

namespace ciplan {
namespace {

bool filter_takes(const Value& patterns, std::string_view branch) {
  GlobList globs;
  for (const Value& pattern : Reader::list(patterns)) globs.add(replace_all(pattern.text, "**", "*"), GlobKind::text);
  return globs.matches(branch);
}

bool push_takes(const Value& filters, std::string_view branch) {
  if (const Value* only = filters.find("branches")) return filter_takes(*only, branch);
  if (const Value* ignored = filters.find("branches-ignore")) return !filter_takes(*ignored, branch);
  return filters.find("tags") == nullptr && filters.find("tags-ignore") == nullptr;
}

// `on` is an event, a list of them, or a mapping of each to its filters.
void add_later_events(const Value& on, std::string_view branch, std::set<Event>& events) {
  for (const Value& item : on.is_mapping() ? std::span<const Value>(on.items) : Reader::list(on)) {
    const std::string& name = on.is_mapping() ? item.key : item.text;
    if (name == "merge_group") events.insert(Event::merge_group);
    if (name == "push" && push_takes(item, branch)) events.insert(Event::push);
    if (name == "schedule") events.insert(Event::schedule);
  }
}

// A workflow that plans has a gate.
bool only_asks_for_artifacts(const Value& workflow) {
  const auto has_input = [&](std::string_view input) {
    return std::ranges::any_of(workflow["jobs"].items, [&](const Value& job) {
      return std::ranges::any_of(job["steps"].items, [&](const Value& step) { return !step["with"][input].is_null(); });
    });
  };
  return has_input("artifacts-of") && !has_input("gate");
}

}  // namespace

void lint_deferred(const Map& map, const Tree& tree, std::string_view default_branch, Findings& findings) {
  if (std::ranges::none_of(map.matrices, [](const Matrix& matrix) { return matrix.sample.has_value(); })) return;
  const std::vector<std::string> workflows = discover::classify_workflows(tree).planning;
  // Nothing is deferred yet, or another CI service decides.
  if (workflows.empty()) return;
  std::set<Event> events;
  for (const std::string& path : workflows) {
    try {
      const Value workflow = parse_yaml(tree.read(path));
      if (!only_asks_for_artifacts(workflow)) add_later_events(workflow["on"], default_branch, events);
    } catch (const Error& error) {
      findings.warnings.push_back({"the workflow's events cannot be read: " + error.problems()[0].message, "", path});
    }
  }
  std::set<std::string_view> seen;
  for (const Matrix& matrix : map.matrices) {
    if (!matrix.sample || !seen.insert(matrix.written_name).second) continue;
    const Event last = matrix.sample->events.back();
    const std::vector<Event> later = matrix.events_deferred_to(last);
    if (std::ranges::any_of(later, [&](Event event) { return events.contains(event); })) continue;
    std::vector<std::string> starts;
    starts.reserve(later.size());
    for (const Event event : later)
      starts.push_back(event == Event::push ? "a 'push' to " + in_quotes(default_branch) : in_quotes(name_of(event)));
    // Where even a merge defers rows, nobody would notice that they never run.
    (last == Event::pull_request ? findings.warnings : findings.errors)
        .push_back({concat("no workflow that calls ciplan would run the rows that ", in_quotes(matrix.written_name),
                           " defers"),
                    "start one on " + join(starts, ", or on "), map.file_name, matrix.sample->place});
  }
}

}  // namespace ciplan
