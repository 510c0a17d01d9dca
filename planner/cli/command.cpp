#include "cli/command.h"

#include "support/text.h"

namespace ciplan::cli {

std::optional<std::string> Arguments::value(std::string_view name) const {
  const auto found = given_.find(name);
  if (found == given_.end() || found->second.empty()) return std::nullopt;
  return found->second.back();
}

std::vector<std::string> Arguments::values(std::string_view name) const {
  const auto found = given_.find(name);
  return found == given_.end() ? std::vector<std::string>() : found->second;
}

std::string_view Arguments::one_of(const std::vector<std::string_view>& names) const {
  std::string_view chosen;
  for (const std::string_view name : names) {
    if (!has(name)) continue;
    if (!chosen.empty())
      throw Error(Exit::bad_input, concat(chosen, " and ", name, " cannot be used together"), "give one of them");
    chosen = name;
  }
  return chosen;
}

const std::vector<Option>& common_options() {
  static const std::vector<Option> options = {
      {"--repo", "DIR", "The repository, or any directory in it. Default: the current one."},
      {"--config", "FILE", "Read the map from this file on disk."},
  };
  return options;
}

}  // namespace ciplan::cli
