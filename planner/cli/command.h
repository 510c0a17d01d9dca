// A command is a file `NAME_command.cpp` that defines `Command NAME_command()`. The build lists those
// files, and the help, the manual page and the shell completions are all made from what they return.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"

namespace ciplan::cli {

struct Option {
  enum class Count : uint8_t { optional, required, repeated };

  std::string_view name;   // "--base", "-z", or "TAG" for an operand.
  std::string_view value;  // "REV". Empty for a flag and for an operand.
  std::string_view help;
  Count count = Count::optional;

  [[nodiscard]] bool is_operand() const { return !name.starts_with('-'); }
};

// What was given, by the name of the option. Asking for one that the command lacks finds nothing.
class Arguments {
 public:
  void add(std::string_view name, std::vector<std::string> values) { given_[std::string(name)] = std::move(values); }

  [[nodiscard]] bool has(std::string_view name) const { return given_.contains(name); }
  [[nodiscard]] std::optional<std::string> value(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> values(std::string_view name) const;

  // The one of these that was given, or "". More than one is bad input.
  [[nodiscard]] std::string_view one_of(const std::vector<std::string_view>& names) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> given_;
};

struct Command {
  std::string_view name;
  std::string_view summary;
  std::vector<Option> options;  // Besides `common_options`.
  Exit (*run)(const Arguments& arguments);
  std::string_view examples = {};  // Command lines, one to a line.
};

// --repo and --config.
const std::vector<Option>& common_options();

// By name.
std::vector<Command> all_commands();

}  // namespace ciplan::cli
