#include "cli/dispatch.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <new>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/help.h"
#include "embedded.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

constexpr std::string_view default_command = "preview";

const Option* find_option(const std::vector<Option>& options, std::string_view name) {
  const auto found = std::ranges::find(options, name, &Option::name);
  return found == options.end() ? nullptr : &*found;
}

// Takes the command's name out of the words. Only the common options may stand before it.
std::string take_command_name(std::vector<std::string>& words) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!word->starts_with('-')) {
      std::string name = std::move(*word);
      words.erase(word);
      return name;
    }
    const std::string option = word->substr(0, word->find('='));
    if (find_option(common_options(), option) == nullptr) break;
    if (option == *word && word + 1 != words.end()) ++word;
  }
  return {};
}

const Command& find_command(const std::vector<Command>& commands, std::string_view name) {
  const auto found = std::ranges::find(commands, name, &Command::name);
  if (found != commands.end()) return *found;
  std::vector<std::string> names;
  names.reserve(commands.size());
  for (const Command& command : commands) names.emplace_back(command.name);
  throw Error(Exit::bad_input, concat("unknown command ", in_quotes(name)), suggest(name, names));
}

// CLI11 would take the next word for the value of `--base=`, which an empty variable leaves behind.
std::vector<std::string> check_options(const std::vector<Option>& options, const std::vector<std::string>& words) {
  std::vector<std::string> checked;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--") {
      checked.insert(checked.end(), word, words.end());
      break;
    }
    checked.push_back(*word);
    if (word->size() < 2 || !word->starts_with('-')) continue;
    const std::string name = word->substr(0, word->find('='));
    const Option* option = find_option(options, name);
    if (option == nullptr) {
      std::vector<std::string> names;
      for (const Option& known : options) {
        if (!known.is_operand()) names.emplace_back(known.name);
      }
      throw Error(Exit::bad_input, concat("unknown option ", in_quotes(name)), suggest(name, names));
    }
    if (option->value.empty() && name != *word)
      throw Error(Exit::bad_input, name + " takes no value", "give it, or leave it out");
    if (option->value.empty()) continue;
    if (name != *word) {
      checked.back() = name;
      checked.push_back(word->substr(name.size() + 1));
    } else if (word + 1 == words.end() || find_option(options, word[1]) != nullptr) {
      throw Error(Exit::bad_input, concat(name, " needs a value"),
                  concat("write ", name, ' ', option->value, "; quote a variable that may be empty"));
    } else {
      checked.push_back(*++word);
    }
  }
  return checked;
}

Arguments parse_arguments(const Command& command, const std::vector<std::string>& words) {
  std::vector<Option> options = command.options;
  options.insert(options.end(), common_options().begin(), common_options().end());
  CLI::App parser;
  parser.set_help_flag();
  std::vector<const CLI::Option*> parsed;
  for (const Option& option : options) {
    const bool is_flag = option.value.empty() && !option.is_operand();
    CLI::Option* added =
        is_flag ? parser.add_flag(std::string(option.name)) : parser.add_option(std::string(option.name));
    if (option.count == Option::Count::required) added->required();
    if (option.count == Option::Count::repeated) added->take_all();
    if (option.count == Option::Count::repeated && option.is_operand()) added->expected(1, -1)->allow_extra_args();
    parsed.push_back(added);
  }
  std::vector<std::string> reversed = check_options(options, words);
  std::ranges::reverse(reversed);
  const std::string usage = concat("see 'ciplan ", command.name, " --help'");
  try {
    parser.parse(reversed);
  } catch (const CLI::ParseError& error) {
    throw Error(Exit::bad_input, error.what(), usage);
  }
  Arguments arguments;
  for (size_t at = 0; at < options.size(); ++at) {
    const std::vector<std::string>& values = parsed[at]->results();
    if (values.size() > 1 && !options[at].value.empty() && options[at].count != Option::Count::repeated) {
      throw Error(Exit::bad_input, concat(options[at].name, " is given more than once"), usage);
    }
    if (!values.empty()) arguments.add(options[at].name, values);
  }
  return arguments;
}

Exit run_command(std::vector<std::string> words) {
  const std::vector<Command> commands = all_commands();
  std::string name = take_command_name(words);
  const auto options_end = std::ranges::find(words, "--");
  const auto asks = [&](std::string_view word) { return std::find(words.begin(), options_end, word) != options_end; };
  if (name.empty() && asks("--version")) {
    print(concat("ciplan ", embedded::version, '\n'));
    return Exit::done;
  }
  if (name == "help" || asks("--help") || asks("-h")) {
    if (name == "help") name = take_command_name(words);
    print(name.empty() ? general_help(commands) : command_help(find_command(commands, name)));
    return Exit::done;
  }
  const Command& command = find_command(commands, name.empty() ? default_command : name);
  return command.run(parse_arguments(command, words));
}

}  // namespace

Exit dispatch(std::vector<std::string> words) {
  try {
    return run_command(std::move(words));
  } catch (const Error& error) {
    tell(error.what());
    return error.exit();
  } catch (const std::bad_alloc&) {
    tell("ciplan: error: out of memory\n");
  } catch (const std::exception& error) {
    tell(render({error.what()}, "error"));
  }
  return Exit::environment;
}

}  // namespace ciplan::cli
