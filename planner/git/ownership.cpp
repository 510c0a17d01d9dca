#include "git/ownership.h"

#include <filesystem>

#include "git/config.h"
#include "support/text.h"
#include "system/system.h"

namespace ciplan::git {
namespace {

// Absolute, with `~/` and links resolved, and with a final slash. Empty if it is no absolute path.
std::string real_directory(const std::string& value) {
  git_buf expanded = {};
  const std::string path = git_config_parse_path(&expanded, value.c_str()) == 0 ? expanded.ptr : "";
  git_buf_dispose(&expanded);
  if (!std::filesystem::path(path).is_absolute()) return "";
  std::error_code failure;
  const std::filesystem::path real = std::filesystem::weakly_canonical(path, failure);
  return ((failure ? std::filesystem::path(path) : real) / "").generic_string();
}

// The repository's own config is left out: its owner could write anything there.
std::vector<std::string> configured_safe_directories() {
  std::vector<std::string> values;
  OwnedConfig all;
  check(git_config_open_default(Out(all)), "read git's configuration");
  choose_config_files(all.get(), nullptr);
  add_overrides(all.get(), nullptr, "");
  for (const git_config_level_t level :
       {GIT_CONFIG_LEVEL_SYSTEM, GIT_CONFIG_LEVEL_XDG, GIT_CONFIG_LEVEL_GLOBAL, GIT_CONFIG_LEVEL_APP}) {
    OwnedConfig config;
    if (git_config_open_level(Out(config), all.get(), level) < 0) continue;
    Owned<git_config_iterator, git_config_iterator_free> entries;
    check(git_config_multivar_iterator_new(Out(entries), config.get(), "safe.directory", nullptr),
          "read git's configuration");
    for (git_config_entry* entry = nullptr; git_config_next(&entry, entries.get()) == 0;) {
      values.emplace_back(entry->value == nullptr ? "" : entry->value);
    }
  }
  return values;
}

std::optional<std::string> foreign_owner(const std::string& path, const Trust& trust) {
  const std::optional<std::string> owner = system::owner_of(path);
  return owner && !counts_as_own(*owner, trust) ? owner : std::nullopt;
}

}  // namespace

bool counts_as_own(const std::string& owner, const Trust& trust) {
  const std::string user = trust.user.value_or(system::current_user());
  return owner == user || (user == "0" && trust.sudo_user == owner);
}

bool is_safe_directory(const std::string& directory, const std::vector<std::string>& values) {
  start_library();
  const std::string wanted = directory.ends_with('/') ? directory : directory + '/';
  bool safe = false;
  for (const std::string& value : values) {
    if (value.empty() || value == "*") {
      safe = !value.empty();
    } else if (value.ends_with("/*")) {
      const std::string parent = real_directory(value.substr(0, value.size() - 1));
      safe = safe || (!parent.empty() && wanted != parent && wanted.starts_with(parent));
    } else {
      safe = safe || real_directory(value) == wanted;
    }
  }
  return safe;
}

void check_ownership(const std::string& top, const std::string& git_directory, const Trust& trust) {
  std::optional<std::string> owner;
  for (const std::string& path : {top, top + "/.git", git_directory}) {
    if (!owner) owner = foreign_owner(path, trust);
  }
  if (!owner) return;
  std::vector<std::string> values = configured_safe_directories();
  values.insert(values.end(), trust.safe_directories.begin(), trust.safe_directories.end());
  if (is_safe_directory(top, values)) return;
  throw Error(Exit::environment,
              concat("the repository at ", in_quotes(top), " belongs to another user (uid ", *owner, ")"),
              "if you trust it: git config --global --add safe.directory " + shell_word(top));
}

}  // namespace ciplan::git
