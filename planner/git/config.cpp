#include "git/config.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <vector>

#include "support/files.h"
#include "support/text.h"

namespace ciplan::git {
namespace {

struct ConfigSetting {
  std::string key;
  std::string value;
};

[[noreturn]] void refuse_variable(std::string_view name, std::string_view problem) {
  throw Error(Exit::environment, concat("the variable ", name, ' ', problem), "git refuses it too: mend or unset it");
}

std::string required_variable(const std::string& name) {
  std::optional<std::string> value = git_variable(name);
  if (!value) refuse_variable(name, "is not set, though GIT_CONFIG_COUNT counts it");
  return std::move(*value);
}

void add_counted_settings(std::vector<ConfigSetting>& settings) {
  const std::string text = git_variable("GIT_CONFIG_COUNT").value_or("");
  size_t count = 0;
  if (!text.empty() && (!is_digits(text) || std::from_chars(text.data(), &text.back() + 1, count).ec != std::errc()))
    refuse_variable("GIT_CONFIG_COUNT", "is not a number");
  for (size_t at = 0; at < count; ++at) {
    settings.push_back(
        {required_variable(concat("GIT_CONFIG_KEY_", at)), required_variable(concat("GIT_CONFIG_VALUE_", at))});
  }
}

// Words quoted as for a shell, each 'key'='value', 'key=value', or a key alone, which is true.
void add_parameters(std::vector<ConfigSetting>& settings) {
  const std::string text = git_variable("GIT_CONFIG_PARAMETERS").value_or("") + ' ';
  std::string word;
  bool is_quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\'') {
      is_quoted = !is_quoted;
    } else if (is_quoted || text[at] != ' ') {
      word += !is_quoted && text[at] == '\\' ? text[++at] : text[at];
    } else if (!word.empty()) {
      const size_t equals = word.find('=');
      const bool has_value = equals != std::string::npos && text[at - 1] != '=';
      settings.push_back({word.substr(0, equals), has_value ? word.substr(equals + 1) : "true"});
      word.clear();
    }
  }
  if (!word.empty()) refuse_variable("GIT_CONFIG_PARAMETERS", "has an open quote");
}

std::string config_string(std::string_view text) {
  return concat('"', replace_all(replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n"), '"');
}

// Nothing for a section that has no bearing on ciplan. Those can hold credentials, which must not reach a file.
std::string config_lines(const ConfigSetting& setting) {
  constexpr std::array sections = {"core", "include", "includeif", "init", "safe", "submodule"};
  const auto& [key, value] = setting;
  const size_t first = key.find('.');
  const size_t last = key.rfind('.');
  const std::string section = lowercase(key.substr(0, first));
  if (first == std::string::npos || std::ranges::count(sections, section) == 0) return "";
  const std::string subsection = first == last ? "" : ' ' + config_string(key.substr(first + 1, last - first - 1));
  return concat('[', section, subsection, "]\n", key.substr(last + 1), " = ", config_string(value), '\n');
}

void use_config_file(git_config* config, const git_repository* repository, git_config_level_t level,
                     const std::string& path) {
  check(git_config_add_file_ondisk(config, path.empty() ? "/dev/null" : path.c_str(), level, repository, 1),
        "read git's configuration");
}

}  // namespace

std::optional<std::string> git_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): nothing here sets one.
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

void choose_config_files(git_config* config, const git_repository* repository) {
  int no_system = 0;
  if (git_config_parse_bool(&no_system, git_variable("GIT_CONFIG_NOSYSTEM").value_or("0").c_str()) < 0)
    refuse_variable("GIT_CONFIG_NOSYSTEM", "is neither true nor false");
  if (const auto file = no_system != 0 ? "" : git_variable("GIT_CONFIG_SYSTEM"))
    use_config_file(config, repository, GIT_CONFIG_LEVEL_SYSTEM, *file);
  if (const auto file = git_variable("GIT_CONFIG_GLOBAL")) {
    use_config_file(config, repository, GIT_CONFIG_LEVEL_XDG, "");
    use_config_file(config, repository, GIT_CONFIG_LEVEL_GLOBAL, *file);
  }
}

void add_overrides(git_config* config, const git_repository* repository, const std::string& worktree_file) {
  std::vector<ConfigSetting> settings;
  add_counted_settings(settings);
  add_parameters(settings);
  std::string text;
  for (const ConfigSetting& setting : settings) text += config_lines(setting);
  if (text.empty()) {
    if (!worktree_file.empty()) use_config_file(config, repository, GIT_CONFIG_LEVEL_APP, worktree_file);
    return;
  }
  // libgit2 before 1.8 takes settings only from files, and has one level above the repository's.
  if (!worktree_file.empty()) text.insert(0, config_lines({"include.path", worktree_file}));
  const TemporaryFolder folder;  // libgit2 keeps what it has read from a file that is gone.
  write_file(folder.path() + "/config", text);
  use_config_file(config, repository, GIT_CONFIG_LEVEL_APP, folder.path() + "/config");
}

}  // namespace ciplan::git
