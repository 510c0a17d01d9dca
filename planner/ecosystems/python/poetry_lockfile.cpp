// poetry.lock lists what one project installs, without that project. Its members are those that it takes by path.
#include "ecosystems/document.h"
#include "ecosystems/lockfile.h"
#include "ecosystems/python/python.h"
#include "formats/toml.h"
#include "support/paths.h"

namespace ciplan::ecosystems {

Lockfile read_poetry_lockfile(const SourceFile& file) {
  const Value top = parse_toml(file);
  const std::string& version = top["metadata"]["lock-version"].text;
  expect_in_lockfile(version.starts_with("2."));
  Lockfile lockfile;
  // The hash is of the project's own requirements.
  lockfile.settings = digest_value(top, [](const std::vector<std::string_view>& keys, const Value& /*value*/) {
    return keys[0] == "package" || keys.back() == "content-hash";
  });
  const std::vector<Value>& packages = top["package"].items;
  for (const Value& package : packages) {
    const std::string name = normalize_python_name(package["name"].text);
    Lockfile::Entry entry{name, package["version"].text, digest_value(package)};
    if (package["source"]["type"].text == "directory")
      entry.local = local_path(parent_directory(file.name), package["source"]["url"].text);
    if (entry.local) lockfile.members[*entry.local] = static_cast<uint32_t>(lockfile.entries.size());
    lockfile.by_descriptor[name].push_back(lockfile.add(std::move(entry)));
  }
  for (size_t entry = 0; entry < packages.size(); ++entry) {
    // These include the extras that anyone asks for. One for another platform may be absent.
    for (const Value& dependency : packages[entry]["dependencies"].items) {
      const auto found = lockfile.by_descriptor.find(normalize_python_name(dependency.key));
      if (found == lockfile.by_descriptor.end()) continue;
      for (const uint32_t to : found->second)
        lockfile.entries[entry].edges.push_back({found->first, to, Purpose::runtime});
    }
  }
  return lockfile;
}

}  // namespace ciplan::ecosystems
