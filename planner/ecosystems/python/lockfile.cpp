// In uv.lock a name may have several versions, and a dependency may ask for extras. So a package has one entry for
// itself and one for each extra that is asked of it. A member has one more, with all its extras and groups.
#include "ecosystems/lockfile.h"

#include <algorithm>
#include <unordered_map>

#include "ecosystems/document.h"
#include "ecosystems/python/python.h"
#include "formats/toml.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

class UvLockfile {
 public:
  explicit UvLockfile(const SourceFile& file) : file_(file), top_(parse_toml(file)), packages_(top_["package"].items) {}

  Lockfile read() {
    expect_in_lockfile(top_["version"].text == "1");
    // What the manifest's members, constraints and overrides do shows in the entries.
    lockfile_.settings = digest_value(top_, [](const std::vector<std::string_view>& keys, const Value& /*value*/) {
      return keys[0] == "package" || (keys[0] == "manifest" && keys.size() == 2 &&
                                      (keys[1] == "members" || keys[1] == "constraints" || keys[1] == "overrides"));
    });
    for (const Value& package : packages_) named_[package["name"].text].push_back(lockfile_.add(entry_for(package)));
    for (uint32_t package = 0; package < packages_.size(); ++package) {
      add_edges(package, packages_[package]["dependencies"], Purpose::runtime);
      if (lockfile_.entries[package].local) add_member(package);
    }
    if (!lockfile_.root) {
      // A root that is no project lists its requirements unresolved.
      lockfile_.root = lockfile_.add({"."});
      add_edges(*lockfile_.root, top_["manifest"]["requirements"], Purpose::test);
      for (const Value& group : top_["manifest"]["dependency-groups"].items)
        add_edges(*lockfile_.root, group, Purpose::test, group.key);
    }
    while (!unread_extras_.empty()) {
      const auto [package, entry] = unread_extras_.back();
      unread_extras_.pop_back();
      add_edges(entry, packages_[package]["optional-dependencies"][lockfile_.entries[entry].extra], Purpose::runtime);
    }
    return std::move(lockfile_);
  }

 private:
  [[nodiscard]] Lockfile::Entry entry_for(const Value& package) const {
    for (const std::string_view key : {"editable", "virtual", "directory"}) {
      if (const Value* path = package["source"].find(key)) {
        return {.name = package["name"].text,
                .local = local_path(parent_directory(file_.name), path->text).value_or(path->text)};
      }
    }
    // A wheel's size and time follow from its hash.
    const auto leave_out = [](const std::vector<std::string_view>& keys, const Value& /*value*/) {
      return keys[0].ends_with("dependencies") || keys.back() == "size" || keys.back() == "upload-time";
    };
    return {package["name"].text, package["version"].text, digest_value(package, leave_out)};
  }

  void add_member(uint32_t package) {
    const uint32_t member = lockfile_.add(lockfile_.entries[package]);
    const std::string directory = *lockfile_.entries[member].local;
    expect_in_lockfile(lockfile_.members.emplace(directory, member).second);
    if (directory == parent_directory(file_.name)) lockfile_.root = member;
    for (const Value& extra : packages_[package]["optional-dependencies"].items) {
      add_edges(member, extra, Purpose::runtime, extra.key);
    }
    for (const Value& group : packages_[package]["dev-dependencies"].items)
      add_edges(member, group, Purpose::test, group.key);
  }

  uint32_t with_extra(uint32_t package, const std::string& extra) {
    const auto [found, fresh] = extras_.try_emplace({package, extra}, static_cast<uint32_t>(lockfile_.entries.size()));
    if (fresh) {
      const Lockfile::Entry& plain = lockfile_.entries[package];
      unread_extras_.emplace_back(package, lockfile_.add({plain.name, plain.version, {}, plain.local, extra}));
    }
    return found->second;
  }

  // `of_extra` is the extra or the group that lists them.
  void add_edges(uint32_t from, const Value& dependencies, Purpose purpose, const std::string& of_extra = {}) {
    for (const Value& dependency : dependencies.items) {
      const std::string& name = dependency["name"].text;
      std::vector<uint32_t> targets;
      for (const uint32_t package : named_[name]) {
        const Value& version = dependency["version"];
        if (!version.is_null() && version.text != packages_[package]["version"].text) continue;
        targets.push_back(package);
        for (const std::string_view key : {"extra", "extras"}) {
          for (const Value& extra : dependency[key].items) targets.push_back(with_extra(package, extra.text));
        }
      }
      expect_in_lockfile(!targets.empty());
      for (const uint32_t to : targets) {
        lockfile_.entries[from].edges.push_back({name, to, purpose, of_extra, dependency["marker"].text});
      }
    }
  }

  const SourceFile& file_;
  Value top_;
  const std::vector<Value>& packages_;  // Their entries have the same numbers.
  Lockfile lockfile_;
  std::unordered_map<std::string, std::vector<uint32_t>> named_;
  std::map<std::pair<uint32_t, std::string>, uint32_t> extras_;
  std::vector<std::pair<uint32_t, uint32_t>> unread_extras_;  // The package, and the entry.
};

}  // namespace

Lockfile read_uv_lockfile(const SourceFile& file) { return UvLockfile(file).read(); }

}  // namespace ciplan::ecosystems
