#include <algorithm>

#include "app/run.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "github/annotations.h"
#include "report/terminal/run_text.h"
#include "system/process.h"

namespace ciplan::cli {
namespace {

struct RunArguments {
  app::RunRequest request;
  bool dry_run = false;
  bool in_full = false;
};

app::Shard shard_named(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, '/');
  const auto is_small_number = [](std::string_view part) { return is_digits(part) && part.size() <= 6; };
  if (parts.size() == 2 && std::ranges::all_of(parts, is_small_number)) {
    const auto number = [&](size_t part) { return static_cast<uint32_t>(std::stoul(std::string(parts[part]))); };
    if (number(0) >= 1 && number(0) <= number(1)) return {number(0), number(1)};
  }
  throw Error(Exit::bad_input, concat("--shard ", in_quotes(text), " is not one of N jobs"),
              "write 2/4 for the second of four; the first is 1");
}

bool is_on_github() { return environment("GITHUB_ACTIONS") == "true"; }

// On GitHub each step is a group that folds. A command's last line may lack its end, so ours start a new one.
void print_problem(const Problem& problem, std::string_view severity) {
  print(is_on_github() ? github::annotations({problem}, severity) : render(problem, severity));
}

run::Observer step_printer(const run::Schedule& schedule, const Screen& screen) {
  const auto starts = [&schedule, screen](size_t index) {
    const run::Step& step = schedule.steps[index];
    if (is_on_github()) print(github::group_start(step_title(schedule, index)));
    TextPage page(screen);
    if (!is_on_github()) page.line(step_title(schedule, index), Tone::strong, 0);
    if (step.unknown.empty()) page.line("$ " + shell_line(step.command), Tone::faint, 0);
    print(page.take());
  };
  const auto starts_again = [&schedule](size_t index) {
    print("\n");
    print_problem({concat("strace ended before ", step_title(schedule, index), " did, so it runs again"), ""},
                  "warning");
  };
  const auto ends = [&schedule](size_t index, const run::Result& result) {
    print(is_on_github() ? "\n::endgroup::\n" : "\n");
    if (result.outcome != run::Outcome::failed) return;
    const Problem failure = {concat(step_title(schedule, index), " failed: ", result.why),
                             schedule.steps[index].unknown.empty()
                                 ? ""
                                 : "in the map, give the task a 'command', or remove it with 'false'"};
    print_problem(failure, "error");
  };
  return {starts, starts_again, ends};
}

void check_operands(const app::RunRequest& request) {
  if (!request.command.empty() && !request.traces) {
    throw Error(Exit::bad_input, concat("unexpected argument ", in_quotes(request.command[0])),
                "give one selector; a command after '--' goes with --trace");
  }
  if (!request.job_file && request.command.empty()) return;
  app::LocalRequest unused;
  unused.is_in_ci = request.local.is_in_ci;
  const bool shapes_plan = request.local != unused || request.all || request.shard;
  if (shapes_plan || (request.job_file && request.selector) || (!request.command.empty() && request.installs)) {
    throw Error(Exit::bad_input,
                request.job_file ? "--job takes its tasks from the file, so nothing else can choose them"
                                 : "a command after '--' runs as it is, so no option can change what runs",
                "leave out the other options");
  }
}

Exit run_tasks(const app::Location& location, const RunArguments& given) {
  app::RunRequest request = given.request;
  request.local.is_in_ci = is_in_ci();
  check_operands(request);
  const app::PreparedRun prepared = app::prepare_run(with_runner_checkout_trusted(location), request);
  const run::Schedule& schedule = prepared.schedule;
  warn_wrapped(prepared.warnings);
  if (given.dry_run) {
    print(schedule_text(schedule));
    return std::ranges::all_of(schedule.steps, &std::string::empty, &run::Step::unknown) ? Exit::done : Exit::refused;
  }
  if (!prepared.subject.empty()) print_stderr(printable(prepared.subject) + '\n');
  const Screen screen = output_screen(given.in_full);
  std::optional<run::ReadChecker> checker;
  if (request.traces) checker.emplace(prepared.map, *prepared.tree);
  const run::Results results =
      run::run_schedule(schedule, prepared.top, step_printer(schedule, screen), checker ? &*checker : nullptr);
  print(results_text(schedule, results, screen));
  if (results.signal != 0) system::exit_by_signal(results.signal);
  if (!results.passed() && !request.wants_installs() && std::ranges::any_of(schedule.steps, &run::Step::is_built_in))
    print_stderr("Nothing was installed first. If a command lacked something, add --install.\n");
  const bool has_findings = checker && !checker->findings().empty();
  // A command that failed may have read only a part, so only a pass can be clean.
  if (has_findings || (checker && results.passed()))
    print('\n' + findings_text(prepared.map, checker->findings(), screen));
  if (has_findings && is_on_github())
    print(github::annotations({{"tasks read files that would not have selected them", "the log has the lines to add"}},
                              "error"));
  return results.passed() && !has_findings ? Exit::done : Exit::refused;
}

}  // namespace

void run_command(Command& command) {
  command.describe("Build and test what the plan selects.",
                   "ciplan run\nciplan run test --all --dry-run\nciplan run --all --trace\n"
                   "ciplan run core:test --trace -- make check");
  RunArguments& given = command.runs(run_tasks);
  app::RunRequest& request = given.request;
  command.option("SELECTOR", request.selector,
                 "Run only these tasks, and what they need. Default: all that is planned.");
  command.repeated("COMMAND", request.command, "After '--', with --trace: run this, and judge it as those tasks.");
  command.flag("--all", request.all, "Plan everything, whatever changed.");
  command.option("--job FILE", request.job_file, "Install, and run one job of a plan's matrix. '-' is standard input.");
  command.option(
      "--shard N/COUNT", [&request](const std::string& text) { request.shard = shard_named(text); },
      "Install, and run one of COUNT even parts of the plan, such as 2/4.");
  command.flag("--install", request.installs, "First install what the lockfiles say.");
  command.flag("--dry-run", given.dry_run, "Print the commands, and run none.");
  command.flag("--trace", request.traces, "List the files that a task reads, and that would not have selected it.");
  command.repeated("--path PATH", request.local.paths, "Take these files or directories for the change. Repeatable.");
  add_local_options(command, request.local);
  add_long_option(command, given.in_full);
  for (const std::string rival : {"--base", "--since", "--tag", "--path"}) command.at_most_one_of({"--all", rival});
}

}  // namespace ciplan::cli
