// In bun.lock a package's key says where it is installed: "a/b" is the b that only a, and what lies below a, can load.
#include <algorithm>
#include <unordered_map>

#include "ecosystems/document.h"
#include "ecosystems/lockfile.h"
#include "ecosystems/npm/npm.h"
#include "formats/json.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

class BunLockfile {
 public:
  explicit BunLockfile(const SourceFile& file)
      : directory_(parent_directory(file.name)), top_(parse_json(file.name, as_plain_json(file.text))) {}

  Lockfile read() {
    const std::string& version = top_["lockfileVersion"].text;
    expect_in_lockfile(version == "0" || version == "1");
    // What catalogs and overrides do shows in the entries.
    lockfile_.settings =
        digest_value(top_, without_keys({"workspaces", "packages", "catalog", "catalogs", "overrides"}));
    for (const Value& member : top_["workspaces"].items) add_member(member);
    for (const Value& package : top_["packages"].items) add_package(package);
    for (size_t entry = 0; entry < dependents_.size(); ++entry) add_edges(dependents_[entry], lockfile_.entries[entry]);
    return std::move(lockfile_);
  }

 private:
  struct Dependent {
    std::string_view key;
    const Value* sections;  // Null if it asks for nothing.
  };

  void add_member(const Value& member) {
    const std::optional<std::string> directory = local_path(directory_, member.key);
    expect_in_lockfile(directory.has_value());
    const bool is_root = member.key.empty();
    const uint32_t entry = lockfile_.add({.name = is_root ? "." : member["name"].text, .local = directory});
    lockfile_.members[*directory] = entry;
    if (is_root) lockfile_.root = entry;
    dependents_.push_back({is_root ? std::string_view() : member["name"].text, &member});
  }

  // A package is a list: NAME@VERSION, then its source, a table of what it needs, and its checksum.
  void add_package(const Value& package) {
    expect_in_lockfile(package.is_list() && !package.items.empty());
    const std::string& id = package.items[0].text;
    const std::string name = without_npm_range(id);
    const std::string version = id.substr(std::min(name.size() + 1, id.size()));
    if (constexpr std::string_view protocol = "workspace:"; version.starts_with(protocol)) {
      const auto member = lockfile_.members.find(local_path(directory_, version.substr(protocol.size())).value_or(id));
      expect_in_lockfile(member != lockfile_.members.end());
      by_key_.emplace(package.key, member->second);
      return;
    }
    by_key_.emplace(package.key, lockfile_.add({name, version, digest_value(package)}));
    const auto sections = std::ranges::find_if(package.items, &Value::is_mapping);
    dependents_.push_back({package.key, sections == package.items.end() ? nullptr : &*sections});
  }

  // Nothing for a peer or an optional package that is not installed.
  [[nodiscard]] std::optional<uint32_t> find_from(std::string_view key, std::string_view name) const {
    while (true) {
      if (const auto found = by_key_.find(join_path(key, name)); found != by_key_.end()) return found->second;
      if (key.empty()) return std::nullopt;
      key = parent_directory(key);
      if (file_name(key).starts_with('@')) key = parent_directory(key);
    }
  }

  void add_edges(const Dependent& dependent, Lockfile::Entry& entry) const {
    if (dependent.sections == nullptr) return;
    for (const std::string_view section : npm_sections) {
      for (const Value& dependency : (*dependent.sections)[section].items) {
        if (const std::optional<uint32_t> to = find_from(dependent.key, dependency.key))
          entry.edges.push_back({.name = dependency.key, .to = *to, .condition = std::string(section)});
      }
    }
  }

  std::string_view directory_;
  Value top_;
  Lockfile lockfile_;
  std::vector<Dependent> dependents_;  // By entry.
  std::unordered_map<std::string, uint32_t> by_key_;
};

}  // namespace

Lockfile read_bun_lockfile(const SourceFile& file) { return BunLockfile(file).read(); }

}  // namespace ciplan::ecosystems
