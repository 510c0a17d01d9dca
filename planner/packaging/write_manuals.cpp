// Run by the build: writes the manual page and the shell completions from what the parser knows.
#include <span>

#include "cli/command_line.h"
#include "cli/console.h"
#include "cli/help.h"
#include "embedded.h"
#include "support/files.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

std::vector<OptionHelp> flags_of(const CommandHelp& command) {
  std::vector<OptionHelp> flags = command.options;
  std::erase_if(flags, [](const OptionHelp& option) { return option.is_operand(); });
  flags.push_back({"--help", "", "Show the command's options."});
  return flags;
}

std::string roff(std::string_view text) { return "\\&" + replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"); }

std::string roff_options(std::span<const OptionHelp> options) {
  std::string out;
  for (const OptionHelp& option : options)
    out += concat(".TP\n\\fB", roff(option.name), "\\fR \\fI", roff(option.value), "\\fR\n", roff(option.help), '\n');
  return out;
}

std::string manual_page(const ProgramHelp& program) {
  std::string out = concat(R"(.TH CIPLAN 1 "" "ciplan )", embedded::version, "\"\n", R"(.SH NAME
ciplan \- say which builds, tests and releases a git change needs
.SH SYNOPSIS
\fBciplan\fR [\fICOMMAND\fR] [\fIOPTIONS\fR]
.SH DESCRIPTION
ciplan reads a git change and a YAML map of a repository's packages and release lines, and prints
JSON job matrices. It runs none of the jobs. What cannot be proved unaffected is planned, with the reason.
Without a command, it previews the current branch.
.SH OPTIONS
)",
                           roff_options(program.common_options), ".SH COMMANDS\n");
  for (const CommandHelp& command : program.commands) {
    const auto own_options = std::span(command.options).first(command.options.size() - program.common_options.size());
    out += concat(".SS ", roff(synopsis(command)), '\n', roff(command.summary), '\n', roff_options(own_options));
    if (command.examples.empty()) continue;
    out += ".PP\n.EX\n";
    for (const std::string_view line : split(trim(command.examples), '\n')) out += roff(line) + '\n';
    out += ".EE\n";
  }
  return out + R"(.SH EXIT STATUS
0 done; 1 a check said no; 2 bad usage, map or tag; 3 the repository cannot be read, or a result cannot be written.
.SH FILES
The map is \fIciplan.yml\fR or \fIciplan.yaml\fR, at the top of the repository or under \fI.github/\fR.
.SH SEE ALSO
The reference in \fIshare/doc/ciplan/docs\fR and the schemas in \fIshare/ciplan/schemas\fR, under the installation's prefix.
)";
}

std::string bash_completion(const std::vector<CommandHelp>& commands) {
  std::string cases;
  std::string names;
  for (const CommandHelp& command : commands) {
    names += concat(command.name, ' ');
    cases += concat("      ", command.name, ") words='");
    for (const OptionHelp& option : flags_of(command)) cases += concat(option.name, ' ');
    cases += "'; break ;;\n";
  }
  return concat(R"(_ciplan() {
  local current=${COMP_WORDS[COMP_CWORD]} words='' word
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case $word in
)",
                cases, R"(    esac
  done
  COMPREPLY=()
  case ${COMP_WORDS[COMP_CWORD-1]} in --repo | --config) return ;; esac
  if [[ -n $words && $current != -* ]]; then return; fi
  mapfile -t COMPREPLY < <(compgen -W "${words:-)",
                names, R"(--repo --config --help --version}" -- "$current")
}
complete -o default -F _ciplan ciplan
)");
}

std::string zsh_completion(const std::vector<CommandHelp>& commands) {
  std::string out = "#compdef ciplan\nif (( CURRENT == 2 )); then\n  local -a names=(\n";
  for (const CommandHelp& command : commands)
    out += concat("    ", shell_word(concat(command.name, ':', command.summary)), '\n');
  out += "  )\n  _describe command names\n  return\nfi\nshift words\n(( CURRENT-- ))\ncase $words[1] in\n";
  for (const CommandHelp& command : commands) {
    out += concat("  ", command.name, ") _arguments");
    for (const OptionHelp& option : flags_of(command)) {
      const std::string help = replace_all(replace_all(option.help, "[", "\\["), "]", "\\]");
      const std::string value = option.value.empty() ? "" : concat(':', option.value, ":_files");
      out += " \\\n    " + shell_word(concat(option.repeated ? "*" : "", option.name, '[', help, ']', value));
    }
    out += " \\\n    '*:operand:_files' ;;\n";
  }
  return out + "esac\n";
}

std::string fish_completion(const std::vector<CommandHelp>& commands) {
  std::string out;
  for (const CommandHelp& command : commands) {
    out += concat("complete -c ciplan -f -n __fish_use_subcommand -a ", command.name, " -d ",
                  shell_word(command.summary), '\n');
    for (const OptionHelp& option : flags_of(command)) {
      const bool is_long = option.name.starts_with("--");
      out += concat("complete -c ciplan -n '__fish_seen_subcommand_from ", command.name, is_long ? "' -l " : "' -s ",
                    option.name.substr(is_long ? 2 : 1), option.value.empty() ? "" : " -r", " -d ",
                    shell_word(option.help), '\n');
    }
  }
  return out;
}

void write_manuals(const std::string& directory) {
  const ProgramHelp program = describe_program();
  write_file(directory + "/ciplan.bash", bash_completion(program.commands));
  write_file(directory + "/ciplan.zsh", zsh_completion(program.commands));
  write_file(directory + "/ciplan.fish", fish_completion(program.commands));
  write_file(directory + "/ciplan.1", manual_page(program));
}

}  // namespace
}  // namespace ciplan::cli

int main(int argc, char** argv) {
  try {
    ciplan::cli::write_manuals(argc > 1 ? argv[1] : ".");
  } catch (const std::exception& error) {
    ciplan::cli::print_stderr(error.what());
    return 1;
  }
  return 0;
}
