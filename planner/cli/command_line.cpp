#include "cli/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <exception>
#include <map>
#include <new>

#include "cli/commands.h"
#include "cli/console.h"
#include "embedded.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

constexpr int most_operands = 1 << 24;

// An operand that CLI11 knows to be a list has "[a,b]" split and unwrapped, and a path may well be "[id]". One that
// expects a huge number of values takes each as it is.
void take_all_operands(CLI::Option& option) { option.expected(most_operands, most_operands); }

// CLI11 takes the next word for the value of `--base=`, which an empty variable leaves behind. It also wants the
// words last first.
std::vector<std::string> words_for_parser(const std::vector<std::string>& words) {
  std::vector<std::string> given;
  bool in_options = true;
  for (const std::string& word : words) {
    in_options = in_options && word != "--";
    const bool has_empty_value = in_options && word.starts_with("--") && word.find('=') == word.size() - 1;
    given.push_back(has_empty_value ? word.substr(0, word.size() - 1) : word);
    if (has_empty_value) given.emplace_back();
  }
  std::ranges::reverse(given);
  return given;
}

Error lacks_value(const CLI::Option& option) {
  return {Exit::bad_input, option.get_name() + " needs a value",
          concat("write ", option.get_name(), ' ', option.get_type_name(), "; quote a variable that may be empty")};
}

Error given_twice(std::string_view name) {
  return {Exit::bad_input, concat(name, " is given more than once"), "give it once"};
}

bool is_repeated(const CLI::Option& option) {
  return option.get_multi_option_policy() == CLI::MultiOptionPolicy::TakeAll;
}

CLI::Option& add_value_option(CLI::App& parser, const std::string& usage, Command::Store store,
                              const std::string& help) {
  const size_t blank = usage.find(' ');
  CLI::Option& option = *parser.add_option(usage.substr(0, blank))->description(help);
  if (option.nonpositional()) option.type_name(usage.substr(blank + 1));
  return *option.each([&parser, &option, store = std::move(store)](const std::string& value) {
    if (option.count() > 1 && !is_repeated(option)) throw given_twice(option.get_name());
    // An unquoted variable was empty, so the next option was taken for the value.
    if (option.nonpositional() && value.starts_with('-') && parser.get_option_no_throw(value) != nullptr)
      throw lacks_value(option);
    store(value);
  });
}

void add_common_options(Command& command) {
  command.option("--repo DIR", command.location().directory,
                 "The repository, or any directory in it. Default: the current one.");
  command.option("--config FILE", command.location().map_file, "Read the map from this file on disk.");
}

std::vector<OptionHelp> describe_options(const CLI::App& parser) {
  std::vector<OptionHelp> options;
  for (const CLI::Option* option : parser.get_options()) {
    if (option == parser.get_help_ptr()) continue;
    options.push_back({option->get_name(), option->get_type_name(), option->get_description(), option->get_required(),
                       is_repeated(*option)});
  }
  return options;
}

CommandHelp describe_command(const CLI::App& parser) {
  return {parser.get_name(), parser.get_description(), describe_options(parser), parser.get_footer()};
}

// The CLI11 app. It parses once, and keeps any failure until it is known that help was not asked for.
class Program {
 public:
  Program() {
    root_.allow_extras()->require_subcommand(0, 1);
    Command top(root_, location_);
    add_common_options(top);
    version_ = root_.add_flag("--version");
    for (const NamedCommand& named : all_commands) {
      const std::string name(named.name);
      Command& command = commands_.try_emplace(name, *root_.add_subcommand(name), location_).first->second;
      named.declare(command);
      add_common_options(command);
    }
    Command help(*root_.add_subcommand("help"), location_);
    help.option("COMMAND", help_topic_, "");
    for (CLI::App* parser : root_.get_subcommands({}))
      parser->preparse_callback([this](size_t /*words*/) { before_command_ = root_.remaining(); });
  }

  void parse(const std::vector<std::string>& words) {
    try {
      root_.parse(words_for_parser(words));
    } catch (const CLI::ArgumentMismatch&) {
      // Only the last word can be short of a value.
      const CLI::Option* last = chosen().get_option_no_throw(words.back());
      failure_ = last != nullptr ? std::make_exception_ptr(lacks_value(*last)) : std::current_exception();
    } catch (const CLI::ExcludesError& error) {
      failure_ = std::make_exception_ptr(
          Error(Exit::bad_input, replace_all(error.what(), " excludes ", " and ") + " cannot be used together",
                "give one of them"));
    } catch (const CLI::ParseError& error) {
      failure_ = std::make_exception_ptr(usage_error(error.what()));
    } catch (const Error&) {
      failure_ = std::current_exception();
    }
  }

  // Only the common options may stand before a command's name, so any other option shows that there is none.
  [[nodiscard]] bool lacks_command() const {
    if (asks_for_help(root_) || version_->count() != 0) return false;
    const std::vector<std::string> unknown = unknown_before_command();
    return unknown.empty() ? &chosen() == &root_ : unknown.front().starts_with('-');
  }

  [[nodiscard]] Exit run() const {
    const std::vector<std::string> unknown = unknown_before_command();
    if (!unknown.empty() && !unknown.front().starts_with('-')) throw unknown_command(unknown.front());
    if (const std::optional<std::string> text = asked_text()) {
      print(*text);
      return Exit::done;
    }
    refuse_leftovers();
    if (failure_) std::rethrow_exception(failure_);
    return commands_.at(chosen().get_name()).run();
  }

  [[nodiscard]] ProgramHelp describe() const {
    ProgramHelp help = {describe_options(root_)};
    std::erase_if(help.common_options, [&](const OptionHelp& option) { return option.name == version_->get_name(); });
    for (const NamedCommand& named : all_commands)
      help.commands.push_back(describe_command(*root_.get_subcommand(std::string(named.name))));
    return help;
  }

 private:
  static bool asks_for_help(const CLI::App& parser) { return parser.get_help_ptr()->count() != 0; }

  static Error unknown_command(const std::string& name) {
    std::vector<std::string> names;
    names.reserve(all_commands.size());
    for (const NamedCommand& named : all_commands) names.emplace_back(named.name);
    return {Exit::bad_input, concat("unknown command ", in_quotes(name)), suggest(name, names)};
  }

  [[nodiscard]] const CLI::App& chosen() const {
    const std::vector<CLI::App*> parsed = root_.get_subcommands();
    return parsed.empty() ? root_ : *parsed.front();
  }

  // The root also gets what a command leaves after "--".
  [[nodiscard]] std::vector<std::string> unknown_before_command() const {
    return before_command_.value_or(root_.remaining());
  }

  [[nodiscard]] Error usage_error(std::string message) const {
    return {Exit::bad_input, std::move(message), concat("see 'ciplan ", chosen().get_name(), " --help'")};
  }

  // The version or the help, if either was asked for.
  [[nodiscard]] std::optional<std::string> asked_text() const {
    if (version_->count() != 0) return concat("ciplan ", embedded::version, '\n');
    const std::string topic = help_topic_.value_or(chosen().get_name());
    if (chosen().get_name() != "help" && !asks_for_help(root_) && !asks_for_help(chosen())) return std::nullopt;
    if (topic.empty() || topic == "help") return general_help(describe());
    if (!commands_.contains(topic)) throw unknown_command(topic);
    return command_help(describe_command(*root_.get_subcommand(topic)));
  }

  // These come before other failures, which a mistyped option often causes.
  void refuse_leftovers() const {
    for (const std::string& word : root_.remaining(true)) {
      if (word == "--") continue;
      if (word.size() < 2 || !word.starts_with('-')) throw usage_error(concat("unexpected argument ", in_quotes(word)));
      std::vector<std::string> names;
      for (const OptionHelp& option : describe_options(chosen())) {
        if (!option.is_operand()) names.push_back(option.name);
      }
      const std::string name = word.substr(0, word.find('='));
      throw Error(Exit::bad_input, concat("unknown option ", in_quotes(name)), suggest(name, names));
    }
  }

  CLI::App root_;
  app::Location location_ = location_from_environment();
  std::map<std::string, Command> commands_;
  const CLI::Option* version_ = nullptr;
  std::optional<std::string> help_topic_;
  std::optional<std::vector<std::string>> before_command_;
  std::exception_ptr failure_;
};

Exit parse_and_run(std::vector<std::string> words) {
  Program program;
  program.parse(words);
  if (!program.lacks_command()) return program.run();
  words.insert(words.begin(), "preview");
  Program preview;
  preview.parse(words);
  return preview.run();
}

}  // namespace

void Command::describe(const std::string& summary, const std::string& examples) {
  parser_.description(summary)->footer(examples);
}

void Command::flag(const std::string& name, bool& field, const std::string& help) {
  parser_.add_flag(name)->description(help)->each([name, &field](const std::string& value) {
    if (value != "true") throw Error(Exit::bad_input, name + " takes no value", "give it, or leave it out");
    field = true;
  });
}

void Command::option(const std::string& usage, Store store, const std::string& help) {
  add_value_option(parser_, usage, std::move(store), help);
}

void Command::option(const std::string& usage, std::string& field, const std::string& help) {
  option(usage, [&field](const std::string& value) { field = value; }, help);
}

void Command::option(const std::string& usage, std::optional<std::string>& field, const std::string& help) {
  const auto store = [&field, usage](const std::string& value) {
    if (field) throw given_twice(usage.substr(0, usage.find(' ')));  // Before the command's name, and after it.
    field = value;
  };
  option(usage, store, help);
}

void Command::repeated(const std::string& usage, Store store, const std::string& help) {
  CLI::Option& added = *add_value_option(parser_, usage, std::move(store), help).take_all();
  if (added.get_positional()) take_all_operands(added);
}

void Command::repeated(const std::string& usage, std::vector<std::string>& field, const std::string& help) {
  repeated(usage, [&field](const std::string& value) { field.push_back(value); }, help);
}

void Command::required(const std::string& name) { parser_.get_option(name)->required(); }

void Command::needs(const std::string& name, const std::string& other) {
  parser_.get_option(name)->needs(parser_.get_option(other));
}

void Command::at_most_one_of(const std::vector<std::string>& names) {
  for (size_t at = 0; at < names.size(); ++at) {
    for (size_t before = 0; before < at; ++before)
      parser_.get_option(names[at])->excludes(parser_.get_option(names[before]));
  }
}

Exit run_command_line(const std::vector<std::string>& words) {
  try {
    return parse_and_run(words);
  } catch (const Error& error) {
    print_stderr(error.what());
    return error.exit();
  } catch (const std::bad_alloc&) {
    print_stderr("ciplan: error: out of memory\n");
  } catch (const std::exception& error) {
    print_stderr(render({error.what()}, "error"));
  }
  return Exit::environment;
}

ProgramHelp describe_program() { return Program().describe(); }

}  // namespace ciplan::cli
