#include "advice/init/workflow.h"

#include "advice/init/map_text.h"
#include "support/text.h"

namespace ciplan {
namespace {

// The commands pass through the environment, so that nothing is expanded into the script's text.
constexpr std::string_view command_step = R"(- name: Run the package's <task> command from ciplan.yml
  env:
    SETUP: ${{ matrix.setup }}
    COMMAND: ${{ matrix.<task> }}
  run: |
    eval "$SETUP"
    eval "${COMMAND:?add <task> to the vars of this package in ciplan.yml}")";

// In a workflow's filter these characters are patterns.
std::string branch_filter(std::string_view branch) {
  return yaml_string(replace_all(replace_all(branch, "+", "\\+"), "!", "\\!"));
}

}  // namespace

std::string fit_workflow(std::string_view example, std::string_view default_branch) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(example, '\n')) {
    lines.push_back(replace_all(line, "branches: [main]", concat("branches: [", branch_filter(default_branch), ']')));
    for (const std::string_view task : {"build", "test"}) {
      if (!trim(line).starts_with(concat("- run: make ", task))) continue;
      const std::string_view indent = line.substr(0, line.find('-'));
      lines.back() = concat(indent, replace_all(replace_all(command_step, "<task>", task), "\n", concat('\n', indent)));
    }
  }
  return join(lines, "\n");
}

}  // namespace ciplan
