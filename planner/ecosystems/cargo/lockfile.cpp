#include "ecosystems/lockfile.h"

#include <unordered_map>

#include "ecosystems/cargo/cargo.h"
#include "ecosystems/document.h"
#include "formats/toml.h"
#include "support/text.h"

namespace ciplan::ecosystems {

// The file names no directories, kinds or features. A crate without a source is one of the repository's.
Lockfile read_cargo_lockfile(const SourceFile& file) {
  const Value top = parse_toml(file);
  expect_in_lockfile(top["root"].is_null());
  Lockfile lockfile;
  lockfile.by_name = true;
  lockfile.settings = digest_value(top, without_keys({"package", "patch"}));
  const std::vector<Value>& packages = top["package"].items;
  // A dependency is written as NAME, NAME VERSION or NAME VERSION (SOURCE): the shortest that is clear.
  std::unordered_map<std::string, std::vector<uint32_t>> by_spelling;
  for (const Value& package : packages) {
    const std::string& name = package["name"].text;
    const std::string& version = package["version"].text;
    const std::string& source = package["source"].text;
    const uint32_t entry = source.empty()
                               ? lockfile.add({.name = name, .local = name})
                               : lockfile.add({name, version, digest_value(package, without_keys({"dependencies"}))});
    for (const std::string& spelling : {name, concat(name, ' ', version),
                                        concat(name, ' ', version, " (", source.substr(0, source.find('#')), ')')}) {
      by_spelling[spelling].push_back(entry);
    }
  }
  for (uint32_t entry = 0; entry < packages.size(); ++entry) {
    std::vector<std::string> spellings;
    for (const Value& dependency : packages[entry]["dependencies"].items) spellings.push_back(dependency.text);
    if (const Value* replacement = packages[entry].find("replace")) spellings.push_back(replacement->text);
    for (const std::string& spelling : spellings) {
      expect_in_lockfile(by_spelling.contains(spelling));
      for (const uint32_t to : by_spelling.at(spelling)) {
        lockfile.entries[entry].edges.push_back({lockfile.entries[to].name, to});
      }
    }
    if (const std::optional<std::string>& name = lockfile.entries[entry].local) {
      // Crates that share a name cannot be told apart, so the first stands for them all.
      const auto [first, fresh] = lockfile.members.emplace(*name, entry);
      if (!fresh) lockfile.entries[first->second].edges.push_back({*name, entry});
    }
  }
  return lockfile;
}

}  // namespace ciplan::ecosystems
