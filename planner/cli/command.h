// A command is a function that declares a CLI11 subcommand: its options, the fields that they fill, and what then runs.
// CLI11's header is slow to compile, so commands reach it through this class, and only command_line.cpp includes it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/steps/checkout.h"
#include "support/error.h"

namespace CLI {  // NOLINT(readability-identifier-naming): the library's name.
class App;
}

namespace ciplan::cli {

class Command {
 public:
  // Converts a value and stores it. Throws an Error (bad input) for one that it cannot take.
  using Store = std::function<void(const std::string& value)>;

  Command(CLI::App& parser, app::Location& location) : parser_(parser), location_(location) {}

  // `examples` are command lines, one to a line.
  void describe(const std::string& summary, const std::string& examples);

  // Returns the options that `action` will get, for their fields to be bound.
  template <class Options>
  Options& runs(Exit (*action)(const app::Location&, const Options&)) {
    auto options = std::make_shared<Options>();
    action_ = [action, options](const app::Location& location) { return action(location, *options); };
    return *options;
  }

  // Every command has --repo and --config, which are stored here.
  app::Location& location() { return location_; }

  void flag(const std::string& name, bool& field, const std::string& help);

  // `usage` is "--base REV", or "TAG" for an operand.
  void option(const std::string& usage, Store store, const std::string& help);
  void option(const std::string& usage, std::string& field, const std::string& help);
  void option(const std::string& usage, std::optional<std::string>& field, const std::string& help);
  void repeated(const std::string& usage, Store store, const std::string& help);
  void repeated(const std::string& usage, std::vector<std::string>& field, const std::string& help);

  // These name options that have been declared.
  void required(const std::string& name);
  void needs(const std::string& name, const std::string& other);
  void at_most_one_of(const std::vector<std::string>& names);

  [[nodiscard]] Exit run() const { return action_(location_); }

 private:
  CLI::App& parser_;
  app::Location& location_;
  std::function<Exit(const app::Location&)> action_;
};

}  // namespace ciplan::cli
