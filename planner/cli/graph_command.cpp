#include "app/steps/sources.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/options.h"
#include "report/graph.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

struct GraphArguments {
  app::LocalRequest request;
  GraphFormat format = GraphFormat::mermaid;
  bool affected = false;
  bool only_affected = false;
  bool in_full = false;
};

GraphFormat graph_format(const std::string& name) {
  if (name == "mermaid") return GraphFormat::mermaid;
  if (name == "dot") return GraphFormat::dot;
  throw Error(Exit::bad_input, concat("unknown format ", in_quotes(name)), suggest(name, {"mermaid", "dot"}));
}

// Any option about a change does. --head alone only says whose map is drawn.
bool asks_for_marks(const GraphArguments& given) {
  return given.affected || given.only_affected || given.request != app::LocalRequest();
}

Exit run_graph(const app::Location& location, const GraphArguments& given) {
  GraphOptions options = {.format = given.format, .only_affected = given.only_affected};
  if (given.format == GraphFormat::mermaid && !given.in_full) options.limits = mermaid_limits;
  const app::Checkout checkout(location);
  const Map map = read_local_map(checkout);
  std::optional<app::LocalPlan> local;
  if (asks_for_marks(given)) {
    local = plan_locally(checkout, map, given.request);
    options.plan = &local->plan;
  }
  const Drawing drawing = draw_graph(map, options);
  print(drawing.text);
  warn(local ? local->plan.warnings : map.warnings);
  if (!drawing.left_out.empty()) {
    warn({concat(drawing.left_out, ", since Mermaid takes at most ", mermaid_limits.edges, " arrows and ",
                 mermaid_limits.characters, " characters"),
          "use --format dot, or --long for a Mermaid whose limits were raised"});
  }
  return Exit::done;
}

}  // namespace

void graph_command(Command& command) {
  command.describe(
      "Draw the packages and their dependencies, as Mermaid or DOT.",
      "ciplan graph\nciplan graph --affected\nciplan graph --format dot libs/core | dot -Tsvg > graph.svg");
  GraphArguments& given = command.runs(run_graph);
  command.repeated("PATH", given.request.paths, "Mark what changing these files or directories would affect.");
  command.option(
      "--format FORMAT", [&given](const std::string& name) { given.format = graph_format(name); },
      "'mermaid', the default, or 'dot'.");
  command.flag("--affected", given.affected, "Mark what this branch affects, uncommitted work included.");
  command.flag("--only-affected", given.only_affected, "Mark that, and leave the other packages out.");
  add_local_options(command, given.request);
  command.flag("--long", given.in_full, "Draw every package, even past Mermaid's limits.");
}

}  // namespace ciplan::cli
