// What the command line says of itself, and the text of --help, for 80 columns.
#pragma once

#include <string>
#include <vector>

namespace ciplan::cli {

struct OptionHelp {
  std::string name;   // "--base", "-z", or "TAG" for an operand.
  std::string value;  // "REV". Empty for a flag and for an operand.
  std::string help;
  bool required = false;
  bool repeated = false;

  [[nodiscard]] bool is_operand() const { return !name.starts_with('-'); }
};

struct CommandHelp {
  std::string name;
  std::string summary;
  std::vector<OptionHelp> options;  // The common ones are last.
  std::string examples;             // Command lines, one to a line.
};

struct ProgramHelp {
  std::vector<OptionHelp> common_options;
  std::vector<CommandHelp> commands = {};
};

std::string general_help(const ProgramHelp& program);
std::string command_help(const CommandHelp& command);

// "ciplan release [OPTIONS] [TAG]".
std::string synopsis(const CommandHelp& command);

}  // namespace ciplan::cli
