#include <algorithm>
#include <span>
#include <unordered_map>

#include "ecosystems/document.h"
#include "ecosystems/lockfile.h"
#include "ecosystems/npm/npm.h"
#include "formats/json.h"
#include "formats/yaml.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

using EntriesByKey = std::unordered_map<std::string, uint32_t>;

// The last document of the file. Those before it are added to `earlier`.
Value last_document(const SourceFile& file, Sha256& earlier) {
  std::vector<Value> documents = parse_generated_yaml(file);
  expect_in_lockfile(!documents.empty() && documents.back().is_mapping());
  for (const Value& document : std::span(documents).first(documents.size() - 1)) earlier.bytes(digest_value(document));
  return std::move(documents.back());
}

// The entry of a directory of the repository, which is made when first named.
uint32_t local_entry(Lockfile& lockfile, EntriesByKey& locals, const std::string& directory) {
  const auto [found, fresh] = locals.try_emplace(directory, static_cast<uint32_t>(lockfile.entries.size()));
  if (fresh) lockfile.add({.name = directory.empty() ? "." : directory, .local = directory});
  return found->second;
}

class PnpmLockfile {
 public:
  explicit PnpmLockfile(const SourceFile& file) : file_(file), directory_(parent_directory(file.name)) {}

  Lockfile read() {
    // A document before the last locks pnpm itself and its plug-ins.
    Sha256 of_pnpm;
    const Value top = last_document(file_, of_pnpm);
    const std::string& version = top["lockfileVersion"].text;
    const bool is_old = version.starts_with("6.");
    expect_in_lockfile(is_old || version.starts_with("9."));
    // What catalogs, overrides and patches do shows in the entries.
    const Digest settings = digest_value(
        top, without_keys({"importers", "packages", "snapshots", "catalogs", "overrides", "patchedDependencies", "time",
                           "dependencies", "devDependencies", "optionalDependencies"}));
    lockfile_.settings = of_pnpm.bytes(settings).digest();

    const std::vector<Value>& snapshots = top[is_old ? "packages" : "snapshots"].items;
    add_packages(snapshots, top["packages"]);
    for (uint32_t entry = 0; entry < snapshots.size(); ++entry) add_edges(entry, snapshots[entry], directory_);
    if (is_old && top["importers"].is_null()) add_importer(".", top);
    for (const Value& importer : top["importers"].items) add_importer(importer.key, importer);
    return std::move(lockfile_);
  }

 private:
  // A key is NAME@VERSION, then its patch and its peers in parentheses.
  void add_packages(const std::vector<Value>& snapshots, const Value& packages) {
    std::unordered_map<std::string_view, const Value*> by_id;
    for (const Value& package : packages.items) by_id.emplace(package.key, &package);
    for (const Value& snapshot : snapshots) {
      const std::string_view id = std::string_view(snapshot.key).substr(0, snapshot.key.find('('));
      const auto package = by_id.contains(snapshot.key) ? by_id.find(snapshot.key) : by_id.find(id);
      expect_in_lockfile(package != by_id.end());
      const Value& resolution = (*package->second)["resolution"];
      const std::string_view plain = id.substr(id.starts_with('/') ? 1 : 0);
      const std::string name = without_npm_range(plain);
      Lockfile::Entry entry{name, std::string(plain.substr(std::min(name.size() + 1, plain.size()))),
                            Sha256().text(snapshot.key).bytes(digest_value(resolution)).digest()};
      if (const Value* injected = resolution.find("directory")) entry.local = local_path(directory_, injected->text);
      by_key_.emplace(snapshot.key.substr(id.size() - plain.size()), lockfile_.add(std::move(entry)));
    }
  }

  void add_importer(std::string_view path, const Value& importer) {
    const std::optional<std::string> directory = local_path(directory_, path);
    expect_in_lockfile(directory.has_value());
    const uint32_t entry = lockfile_.members[*directory] = local_entry(lockfile_, locals_, *directory);
    if (*directory == directory_) lockfile_.root = entry;
    add_edges(entry, importer, *directory);
  }

  void add_edges(uint32_t from, const Value& owner, std::string_view directory) {
    for (const std::string_view section : {"dependencies", "devDependencies", "optionalDependencies"}) {
      for (const Value& dependency : owner[section].items) {
        const std::string& version = dependency.is_mapping() ? dependency["version"].text : dependency.text;
        const uint32_t to = find_entry(dependency.key, version, directory);
        lockfile_.entries[from].edges.push_back({.name = dependency.key, .to = to, .condition = std::string(section)});
      }
    }
  }

  uint32_t find_entry(const std::string& name, const std::string& version, std::string_view directory) {
    if (version.starts_with("link:")) {
      return local_entry(lockfile_, locals_, local_path(directory, version.substr(5)).value_or(version));
    }
    auto found = by_key_.find(concat(name, '@', version));
    // An alias gives the whole key.
    if (found == by_key_.end()) found = by_key_.find(version.substr(version.starts_with('/') ? 1 : 0));
    expect_in_lockfile(found != by_key_.end());
    return found->second;
  }

  const SourceFile& file_;
  std::string_view directory_;
  Lockfile lockfile_;
  EntriesByKey by_key_;
  EntriesByKey locals_;
};

// As Node does: in node_modules of the package, and then of each directory above it.
std::optional<uint32_t> find_installed(const EntriesByKey& by_path, std::string_view from, std::string_view name) {
  for (;; from = parent_directory(from)) {
    const auto found = by_path.find(join_path(from, concat("node_modules/", name)));
    if (found != by_path.end()) return found->second;
    if (from.empty()) return std::nullopt;
  }
}

}  // namespace

Lockfile read_pnpm_lockfile(const SourceFile& file) { return PnpmLockfile(file).read(); }

Lockfile read_package_lock(const SourceFile& file) {
  const Value top = parse_json(file.name, file.text);
  expect_in_lockfile(top["lockfileVersion"].text == "2" || top["lockfileVersion"].text == "3");
  Lockfile lockfile;
  lockfile.settings = digest_value(top, without_keys({"name", "version", "packages", "dependencies"}));
  EntriesByKey by_path;
  std::vector<const Value*> packages;  // By entry.
  for (const Value& package : top["packages"].items) {
    if (package["link"].is_true()) continue;
    constexpr std::string_view installed = "node_modules/";
    const size_t folder = package.key.rfind(installed);
    Lockfile::Entry entry{package.key.empty() ? "." : package.key};
    if (folder == std::string::npos) {
      entry.local = local_path(parent_directory(file.name), package.key);
      if (entry.local) lockfile.members[*entry.local] = static_cast<uint32_t>(packages.size());
    } else {
      entry = {package["name"].is_null() ? package.key.substr(folder + installed.size()) : package["name"].text,
               package["version"].text,
               Sha256().text(package["resolved"].text).text(package["integrity"].text).digest()};
    }
    by_path.emplace(package.key, lockfile.add(std::move(entry)));
    packages.push_back(&package);
  }
  expect_in_lockfile(by_path.contains(""));
  lockfile.root = by_path.at("");
  for (const Value& package : top["packages"].items) {
    if (!package["link"].is_true()) continue;
    const std::string& target = package["resolved"].text;
    by_path.emplace(package.key, by_path.contains(target) ? by_path.at(target) : lockfile.add({target}));
  }
  for (size_t entry = 0; entry < packages.size(); ++entry) {
    for (const std::string_view section : npm_sections) {
      for (const Value& dependency : (*packages[entry])[section].items) {
        // Peers and optional packages may be absent.
        if (const std::optional<uint32_t> to = find_installed(by_path, packages[entry]->key, dependency.key)) {
          lockfile.entries[entry].edges.push_back(
              {.name = dependency.key, .to = *to, .condition = std::string(section)});
        }
      }
    }
  }
  return lockfile;
}

}  // namespace ciplan::ecosystems
