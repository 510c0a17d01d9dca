#include "run/runner.h"

#include <algorithm>
#include <chrono>
#include <filesystem>

#include "run/strace.h"
#include "support/paths.h"
#include "system/process.h"

namespace ciplan::run {
namespace {

using system::Ending;
using system::Processes;

constexpr int most_tries = 3;

Result result_of(const Ending& ending, const ecosystems::Command& command) {
  if (ending.is_success()) return {Outcome::passed};
  if (!ending.missing.empty())
    return {Outcome::failed, concat(in_quotes(ending.missing), " is not installed, or not on PATH")};
  if (ending.failure)
    return {Outcome::failed, concat(in_quotes(command.words[0]), " cannot be run: ", ending.failure.message())};
  if (ending.signal != 0) return {Outcome::failed, concat("ended by signal ", ending.signal)};
  if (ending.status == command.status_without_tests) return {Outcome::no_tests};
  return {Outcome::failed, concat("exit ", ending.status)};
}

Result run_step(const Step& step, const std::string& top, const Strace* strace) {
  if (!step.unknown.empty()) return {Outcome::failed, step.unknown};
  const std::string directory = join_path(top, step.command.directory);
  if (std::error_code absent; !std::filesystem::is_directory(directory, absent))
    return {Outcome::failed, concat("there is no directory ", in_quotes(directory))};
  const std::vector<std::string> words = words_of(step.command);
  const auto start = std::chrono::steady_clock::now();
  const Ending ending =
      Processes::run(strace != nullptr ? strace->around(words) : words, directory, step.command.environment);
  Result result = result_of(ending, step.command);
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

// strace can end before the command does, as when a thread gets a signal while its process exits. The command's opens
// fail from then on, so neither its result nor its trace means anything.
Result trace_step(const Step& step, const std::string& top, const Strace& strace, std::set<std::string>& reads,
                  const std::function<void()>& starts_again) {
  double seconds = 0;
  for (int tries = 1;; ++tries) {
    Result result = run_step(step, top, &strace);
    result.seconds = seconds += result.seconds;
    std::optional<Trace> trace = strace.take_trace();
    if (!trace)
      return result.outcome == Outcome::failed ? result : Result{Outcome::failed, "strace left no log of it", seconds};
    reads.merge(trace->reads);  // Of every try, since the next may find in a cache what this one read.
    if (trace->is_whole || Processes::caught_signal() != 0) return result;
    if (tries == most_tries) return {Outcome::failed, concat("strace ended before it did, ", tries, " times"), seconds};
    starts_again();
  }
}

void add_result(const Step& step, const Result& result, Results& results) {
  for (const size_t item : step.items) {
    Result& so_far = results.items[item];
    so_far.outcome = std::max(so_far.outcome, result.outcome);
    so_far.seconds += result.seconds;
    if (!so_far.why.empty() || result.why.empty()) continue;
    so_far.why = step.items.size() == 1 ? result.why : concat(result.why, ", in one call for ", step.items.size());
  }
}

}  // namespace

bool Results::passed() const {
  return signal == 0 && std::ranges::all_of(items, [](const Result& item) { return item.outcome <= Outcome::passed; });
}

Results run_schedule(const Schedule& schedule, const std::string& top, const Observer& observer, ReadChecker* checker) {
  const Processes processes;
  std::optional<Strace> strace;
  if (checker != nullptr) strace.emplace(top);
  Results results = {std::vector<Result>(schedule.items.size(), {Outcome::nothing_to_do})};
  bool has_stopped = false;
  for (size_t index = 0; index < schedule.steps.size(); ++index) {
    const Step& step = schedule.steps[index];
    Result result;
    if (!has_stopped && Processes::caught_signal() == 0) {
      observer.starts(index);
      if (strace && !step.tasks.empty()) {
        std::set<std::string> reads;
        result = trace_step(step, top, *strace, reads, [&] { observer.starts_again(index); });
        checker->check(schedule.items[step.items.front()].name, step.tasks, reads, step.is_built_in);
      } else {
        result = run_step(step, top, nullptr);
      }
      observer.ends(index, result);
      has_stopped = step.stops_run && result.outcome == Outcome::failed;
    }
    add_result(step, result, results);
  }
  for (size_t index = 0; index < schedule.items.size(); ++index) {
    const Item& item = schedule.items[index];
    Outcome& outcome = results.items[index].outcome;
    const bool ran_no_test = outcome == Outcome::nothing_to_do || (outcome == Outcome::passed && item.shows_no_tests);
    if (item.is_test && ran_no_test) outcome = Outcome::no_tests;
  }
  results.signal = Processes::caught_signal();
  return results;
}

}  // namespace ciplan::run
