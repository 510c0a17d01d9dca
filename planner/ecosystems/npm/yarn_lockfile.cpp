// Both formats of yarn.lock are nearly YAML. Yarn 1 leaves out the colon before a scalar, and all versions write keys
// that are longer than YAML allows. So the text is first made into YAML, line by line.
#include <unordered_map>

#include "ecosystems/document.h"
#include "ecosystems/lockfile.h"
#include "ecosystems/npm/npm.h"
#include "formats/yaml.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

// `version "1.0"` and `"@scope/name" ^1` get their colons.
std::string classic_field_as_yaml(std::string_view line) {
  const size_t first = line.find_first_not_of(' ');
  const size_t gap = line.find(' ', line[first] == '"' ? line.find('"', first + 1) : first);
  expect_in_lockfile(gap != std::string_view::npos);
  const std::string_view value = trim(line.substr(gap));
  const std::string_view quote = value.starts_with('"') ? "" : "\"";
  return concat(line.substr(0, gap), ": ", quote, value, quote);
}

std::string yarn_lockfile_as_yaml(std::string_view text, bool is_classic) {
  std::string yaml;
  for (const std::string_view line : split(text, '\n')) {
    const std::string_view words = trim(line);
    if (words.empty() || words.starts_with('#')) continue;
    const bool opens_table = words.ends_with(':') && words != ":";
    if (opens_table && !line.starts_with(' ')) {
      // A key after `?` may have any length. Yarn 1 quotes each descriptor apart.
      const std::string_view key = words.substr(0, words.size() - 1);
      yaml += is_classic ? concat("? \"", replace_all(key, "\"", ""), "\"\n:") : concat("? ", key, "\n:");
    } else {
      yaml += is_classic && !opens_table ? classic_field_as_yaml(line) : std::string(line);
    }
    yaml += '\n';
  }
  return yaml;
}

// Yarn's entries are keyed by the descriptors that they answer. `resolutions` and built-in patches swap a descriptor
// for another without a trace, so a descriptor with no entry stands for every entry of its name, and an entry that no
// descriptor asks for counts wherever its name is asked for.
class YarnDescriptors {
 public:
  void add(std::string_view descriptors, uint32_t entry) {
    for (const std::string_view part : split(descriptors, ',')) {
      const std::string_view descriptor = trim(part);
      exact_[std::string(descriptor.substr(0, descriptor.find("::")))].insert(entry);
      named_[without_npm_range(descriptor)].insert(entry);
    }
  }

  void note_asked(uint32_t entry) { asked_.insert(entry); }

  void note_asked(const Value& dependency) {
    if (const std::set<uint32_t>* entries = find_exact(dependency)) asked_.insert(entries->begin(), entries->end());
  }

  std::set<uint32_t> entries_for(const Value& dependency, const Lockfile& lockfile) {
    const std::set<uint32_t>* exact = find_exact(dependency);
    std::set<uint32_t> entries = exact != nullptr ? *exact : named_[dependency.key];
    for (const uint32_t entry : named_[dependency.key]) {
      if (!asked_.contains(entry) && !lockfile.entries[entry].local) entries.insert(entry);
    }
    return entries;
  }

  // For the members' own requirements, by descriptor and by name.
  void list_descriptors(Lockfile& lockfile) const {
    for (const auto* table : {&exact_, &named_}) {
      for (const auto& [key, entries] : *table) lockfile.by_descriptor[key].assign(entries.begin(), entries.end());
    }
  }

 private:
  [[nodiscard]] const std::set<uint32_t>* find_exact(const Value& dependency) const {
    auto found = exact_.find(concat(dependency.key, '@', dependency.text));
    if (found == exact_.end()) found = exact_.find(concat(dependency.key, "@npm:", dependency.text));  // Before Yarn 4.
    return found == exact_.end() ? nullptr : &found->second;
  }

  std::unordered_map<std::string, std::set<uint32_t>> exact_;
  std::unordered_map<std::string, std::set<uint32_t>> named_;
  std::set<uint32_t> asked_;
};

void add_yarn_entry(const Value& package, bool is_classic, std::string_view directory, Lockfile& lockfile) {
  const std::string& resolution = is_classic ? package.key : package["resolution"].text;
  expect_in_lockfile(!resolution.empty() && (!is_classic || !package["version"].is_null()));
  Lockfile::Entry entry{without_npm_range(resolution), package["version"].text,
                        digest_value(package, without_keys({"dependencies"}))};
  constexpr std::string_view protocol = "@workspace:";
  const std::string_view rest = std::string_view(resolution).substr(entry.name.size());
  if (!is_classic && rest.starts_with(protocol)) {
    const std::string_view path = rest.substr(protocol.size());
    entry = {.name = entry.name, .local = local_path(directory, path)};
    expect_in_lockfile(entry.local.has_value());
    lockfile.members[*entry.local] = static_cast<uint32_t>(lockfile.entries.size());
    if (path == ".") lockfile.root = lockfile.members[*entry.local];
  }
  lockfile.add(std::move(entry));
}

}  // namespace

Lockfile read_yarn_lockfile(const SourceFile& file) {
  const bool is_classic = file.text.find("__metadata:") == std::string::npos;
  std::vector<Value> documents = parse_generated_yaml({file.name, yarn_lockfile_as_yaml(file.text, is_classic)});
  expect_in_lockfile(documents.size() == 1 && documents[0].is_mapping());
  Lockfile lockfile;
  lockfile.settings = digest_value(documents[0]["__metadata"]);
  std::vector<Value>& packages = documents[0].items;
  std::erase_if(packages, [](const Value& item) { return item.key == "__metadata"; });
  YarnDescriptors descriptors;
  for (uint32_t entry = 0; entry < packages.size(); ++entry) {
    add_yarn_entry(packages[entry], is_classic, parent_directory(file.name), lockfile);
    descriptors.add(packages[entry].key, entry);
    // Yarn 1 swaps no descriptor, and does not list the members that ask for the rest.
    if (is_classic) descriptors.note_asked(entry);
  }
  for (const Value& package : packages) {
    for (const Value& dependency : package["dependencies"].items) descriptors.note_asked(dependency);
  }
  for (size_t entry = 0; entry < packages.size(); ++entry) {
    for (const std::string_view section : {"dependencies", "optionalDependencies"}) {
      for (const Value& dependency : packages[entry][section].items) {
        for (const uint32_t to : descriptors.entries_for(dependency, lockfile))
          lockfile.entries[entry].edges.push_back({dependency.key, to});
      }
    }
  }
  if (is_classic) descriptors.list_descriptors(lockfile);
  return lockfile;
}

}  // namespace ciplan::ecosystems
