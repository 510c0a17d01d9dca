#include "app/replay.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "report/html/replay_html.h"
#include "report/json/replay_json.h"
#include "report/terminal/replay_text.h"
#include "support/files.h"

namespace ciplan::cli {
namespace {

struct ReplayArguments {
  app::ReplayRequest request;
  std::optional<std::string> page;
  bool json = false;
  bool in_full = false;
};

Exit run_replay(const app::Location& location, const ReplayArguments& given) {
  if (given.page == "" || (given.page == "-" && given.json))
    throw Error(Exit::bad_input, "--html needs the name of a file", "for example: --html replay.html");
  if (given.request.compare == "")
    throw Error(Exit::bad_input, "--compare needs the name of a map", "for example: --compare new.yml");
  ProgressBar replaying("Replaying");
  ProgressBar measuring("Measuring savings");
  const auto [map, tuning] = app::replay(location, given.request, [](const Problem& warning) { warn(warning); },
                                         {[&](size_t done, size_t total) { replaying.show(done, total); },
                                          [&](size_t done, size_t total) { measuring.show(done, total); }});
  const std::string& range = given.request.range;
  if (given.page == "-") {
    print(replay_html(map, tuning, range));
    return Exit::done;
  }
  if (given.page) write_file(*given.page, replay_html(map, tuning, range));
  print(given.json ? replay_json(map, tuning, range) : replay_text(map, tuning, range, output_screen(given.in_full)));
  return Exit::done;
}

}  // namespace

void replay_command(Command& command) {
  command.describe("Show what today's map would have done on past commits, and what would save more.",
                   "ciplan replay HEAD~200..\nciplan replay v1.0.0..main --html replay.html\nciplan replay HEAD~200.. "
                   "--compare new.yml");
  ReplayArguments& given = command.runs(run_replay);
  command.option("RANGE", given.request.range,
                 "A..B, or one revision for all its history. Only first parents are followed.");
  command.required("RANGE");
  command.option("--compare MAP", given.request.compare,
                 "Also replay this map, and list where it would skip what the first runs.");
  command.flag("--json", given.json, "Print JSON, with a line for each commit.");
  command.option("--html FILE", given.page, "Also write a page with charts; '-' prints only the page.");
  add_long_option(command, given.in_full);
  add_set_option(command, given.request.settings);
}

}  // namespace ciplan::cli
