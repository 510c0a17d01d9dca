#include <algorithm>

#include "cli/console.h"
#include "cli/local_plan.h"
#include "report/graph.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

GraphFormat chosen_format(const Arguments& arguments) {
  const std::string format = arguments.value("--format").value_or("mermaid");
  if (format == "mermaid") return GraphFormat::mermaid;
  if (format == "dot") return GraphFormat::dot;
  throw Error(Exit::bad_input, concat("unknown format ", in_quotes(format)), suggest(format, {"mermaid", "dot"}));
}

// --head alone only says whose map is drawn.
bool asks_for_marks(const Arguments& arguments) {
  const auto is_given = [&](const Option& option) { return option.name != "--head" && arguments.has(option.name); };
  return arguments.has("PATH") || arguments.has("--affected") || arguments.has("--only-affected") ||
         std::ranges::any_of(local_change_options(), is_given);
}

Exit run_graph(const Arguments& arguments) {
  GraphOptions options = {.format = chosen_format(arguments), .only_affected = arguments.has("--only-affected")};
  if (options.format == GraphFormat::mermaid && !arguments.has("--long")) options.limits = mermaid_limits;
  const Workspace workspace(arguments);
  const Map map = load_local_map(workspace, arguments);
  std::optional<LocalPlan> local;
  if (asks_for_marks(arguments)) {
    local = make_local_plan(workspace, map, arguments, arguments.values("PATH"));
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

Command graph_command() {
  std::vector<Option> options = {
      {"PATH", "", "Mark what changing these files or directories would affect.", Option::Count::repeated},
      {"--format", "FORMAT", "'mermaid', the default, or 'dot'."},
      {"--affected", "", "Mark what this branch affects, uncommitted work included."},
      {"--only-affected", "", "Mark that, and leave the other packages out."},
  };
  for (const Option& option : local_change_options()) options.push_back(option);
  options.push_back({"--long", "", "Draw every package, even past Mermaid's limits."});
  return {"graph", "Draw the packages and their dependencies, as Mermaid or DOT.", options, run_graph,
          "ciplan graph\nciplan graph --affected\nciplan graph --format dot libs/core | dot -Tsvg > graph.svg"};
}

}  // namespace ciplan::cli
