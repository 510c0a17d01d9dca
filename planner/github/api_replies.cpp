#include "github/api_replies.h"

#include <chrono>
#include <ctime>
#include <functional>
#include <iomanip>
#include <sstream>

#include "formats/json.h"
#include "support/text.h"

namespace ciplan::github {
namespace {

// `read` returns false for an item that it cannot use.
void read_pages(std::string_view file_name, std::string_view bytes, std::string_view key, std::string_view request,
                const std::function<bool(const Value& item)>& read) {
  if (trim(bytes).empty()) return;
  try {
    const Value document = parse_json(file_name, bytes, [&](std::span<const std::string_view> keys, const Value& item) {
      const bool is_wanted = !keys.empty() && keys.size() <= 2 && keys.back() == key;
      if (is_wanted && !read(item)) throw Error(Exit::bad_input, concat("an item of '", key, "' is incomplete"));
      return is_wanted;
    });
    for (const Value& page : document.is_list() ? std::span(document.items) : std::span(&document, 1)) {
      if (!page[key].is_list()) throw Error(Exit::bad_input, concat("it has no list '", key, '\''));
    }
  } catch (const Error& error) {
    throw Error(Exit::bad_input, concat(in_quotes(file_name), " is not GitHub's reply: ", error.problems()[0].message),
                concat("give it the reply to GET /repos/OWNER/REPO/actions/", request, ", or a list of its pages"));
  }
}

// "2026-07-23T09:30:00Z"
std::optional<Moment> parse_api_time(const std::string& text) {
  namespace chrono = std::chrono;
  std::tm parts = {};
  std::istringstream stream(text);
  stream >> std::get_time(&parts, "%Y-%m-%dT%H:%M:%S");
  if (std::string zone; !std::getline(stream, zone) || zone != "Z") return std::nullopt;
  const chrono::sys_days day = chrono::year(1900 + parts.tm_year) / (parts.tm_mon + 1) / parts.tm_mday;
  const auto time = day + chrono::hours(parts.tm_hour) + chrono::minutes(parts.tm_min) + chrono::seconds(parts.tm_sec);
  return Moment{time.time_since_epoch().count()};
}

}  // namespace

std::vector<ListedJob> parse_run_jobs(std::string_view file_name, std::string_view bytes) {
  struct Attempt {
    uint32_t number = 0;
    std::vector<std::string> conclusions;
  };
  std::map<std::string, Attempt> latest;
  read_pages(file_name, bytes, "jobs", "runs/ID/jobs?filter=all", [&](const Value& job) {
    if (job["name"].kind != Value::Kind::string) return false;
    Attempt& known = latest[job["name"].text];
    const uint32_t attempt = attempt_number(job["run_attempt"].text);
    if (attempt > known.number) known = {attempt, {}};
    if (attempt == known.number && !job["conclusion"].is_null()) known.conclusions.push_back(job["conclusion"].text);
    return true;
  });
  std::vector<ListedJob> jobs;
  for (const auto& [name, attempt] : latest) {
    for (const std::string& conclusion : attempt.conclusions) {
      jobs.push_back({name, conclusion == "success" ? JobOutcome::passed : JobOutcome::failed});
      if (conclusion == "skipped") jobs.back().outcome = JobOutcome::not_run;
    }
  }
  return jobs;
}

std::vector<FailedRun> parse_failed_runs(std::string_view file_name, std::string_view bytes, const Context& context) {
  std::vector<FailedRun> runs;
  read_pages(
      file_name, bytes, "workflow_runs", "workflows/FILE/runs?branch=NAME&status=failure", [&](const Value& run) {
        const std::optional<Moment> ended = parse_api_time(run["updated_at"].text);
        if (!is_digits(run["id"].text) || !ended) return false;
        // The list for `main` also holds the pull requests from each fork's `main`.
        const TriggerKind kind = kind_of_trigger(run["event"].text);
        const bool is_of_another = kind == TriggerKind::pull_request && run["head_branch"].text != context.head_ref;
        if (run["conclusion"].text == "failure" && kind != TriggerKind::indirect && !is_of_another)
          runs.push_back({run["id"].text, attempt_number(run["run_attempt"].text), *ended});
        return true;
      });
  return runs;
}

}  // namespace ciplan::github
