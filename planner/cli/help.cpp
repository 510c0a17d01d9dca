#include "cli/help.h"

#include <utility>

#include "support/text.h"

namespace ciplan::cli {
namespace {

constexpr size_t help_width = 80;

// The term, then the text wrapped in a column that starts at `indent`.
std::string help_entry(std::string line, std::string_view text, size_t indent) {
  std::string out;
  if (!line.empty() && line.size() + 2 > indent) out = std::exchange(line, {}) + '\n';
  line.resize(indent, ' ');
  for (const std::string_view word : split(text, ' ')) {
    if (line.size() > indent && line.size() + 1 + word.size() > help_width)
      out += std::exchange(line, std::string(indent, ' ')) + '\n';
    line += concat(line.size() > indent ? " " : "", word);
  }
  return out + line + '\n';
}

std::string option_entries(const std::vector<OptionHelp>& options) {
  std::string out;
  for (const OptionHelp& option : options) {
    out += help_entry(concat("  ", option.name, option.value.empty() ? "" : " ", option.value), option.help, 24);
  }
  return out;
}

}  // namespace

std::string synopsis(const CommandHelp& command) {
  std::string out = concat("ciplan ", command.name, " [OPTIONS]");
  for (const OptionHelp& option : command.options) {
    if (option.required) {
      out += concat(' ', option.name, option.is_operand() ? "" : " ", option.value);
    } else if (option.is_operand()) {
      out += concat(" [", option.name, option.repeated ? "...]" : "]");
    }
  }
  return out;
}

std::string general_help(const ProgramHelp& program) {
  std::string out =
      "ciplan says which builds, tests and releases a git change needs.\n\n"
      "Usage: ciplan [COMMAND] [OPTIONS]\n\nCommands (the default is preview):\n";
  for (const CommandHelp& command : program.commands)
    out += help_entry(concat("  ", command.name), command.summary, 14);
  return concat(out, "\nOptions:\n", option_entries(program.common_options),
                option_entries(
                    {{"--help", "", "Show this, or a command's own options."}, {"--version", "", "Show the version."}}),
                "\nExit codes: 0 done; 1 a check said no; 2 bad usage, map or tag; 3 the repository\n"
                "cannot be read, or a result cannot be written.\n");
}

std::string command_help(const CommandHelp& command) {
  std::string out = concat(help_entry("", command.summary, 0), "\nUsage: ", synopsis(command), "\n\nOptions:\n",
                           option_entries(command.options));
  if (!command.examples.empty())
    out += concat("\nExamples:\n  ", replace_all(trim(command.examples), "\n", "\n  "), '\n');
  return out;
}

}  // namespace ciplan::cli
