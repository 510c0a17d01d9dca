// Merges the packages that were discovered with those of `packages`.
//
// A discovered package takes the keys of each entry of `folders` that matches it, and over those the keys of the entry
// of `packages` that has its root, or else its name. The document, which fingerprints hash, stays as it was written.
#include <algorithm>

#include "map/load/loader.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan {
namespace {

// The keys of `over` win. Lists of paths and of packages add up, and `vars` and `tasks` merge entry by entry.
void merge_package(Value& text, const Value& over, size_t depth = 0) {
  for (const Value& item : over.items) {
    const auto known = std::ranges::find(text.items, item.key, &Value::key);
    const bool adds_up = item.key == "extra_paths" || item.key == "depends" || item.key == "ignore_depends";
    const bool has_entries = depth == 0 ? item.key == "vars" || item.key == "tasks" : text.key == "tasks";
    if (known == text.items.end()) {
      text.items.push_back(item);
    } else if (depth == 0 && adds_up) {
      Value both = {.kind = Value::Kind::list, .key = item.key, .place = item.place, .key_place = item.key_place};
      std::ranges::copy(Reader::list(*known), std::back_inserter(both.items));
      std::ranges::copy(Reader::list(item), std::back_inserter(both.items));
      *known = std::move(both);
    } else if (depth < 2 && has_entries && known->is_mapping() && item.is_mapping()) {
      merge_package(*known, item, depth + 1);
    } else {
      *known = item;
    }
  }
}

// A folder's name never becomes part of a task's command, where the shell would read it.
void put_name(Value& value, std::string_view name, bool is_in_tasks = false) {
  if (is_in_tasks && value.key == "command" && value.is_scalar()) return;
  value.text = replace_all(value.text, "{name}", name);
  for (Value& item : value.items) put_name(item, name, is_in_tasks || value.key == "tasks");
}

class PackageMerger {
 public:
  explicit PackageMerger(Loader& loader)
      : loader_(loader),
        found_(*loader.map.discovered),
        text_(loader.document["discover"]),
        ids_(found_.packages.size()) {}

  void merge(std::span<const Value> written) {
    std::vector<std::vector<size_t>> taken(written.size());
    const auto take = [&](uint32_t entry, std::optional<size_t> package) {
      if (!package || ids_[*package]) return;
      ids_[*package] = PackageId{entry};
      taken[entry].push_back(*package);
    };
    for (uint32_t entry = 0; entry < written.size(); ++entry) {
      for (const std::string& root : roots_written(written[entry])) take(entry, found_.package_at(root));
    }
    std::map<std::string_view, size_t> by_name;
    for (size_t package = 0; package < found_.packages.size(); ++package) {
      if (!ids_[package]) by_name.emplace(found_.packages[package].name, package);
    }
    for (uint32_t entry = 0; entry < written.size(); ++entry) {
      const auto namesake = by_name.find(written[entry].key);
      if (!is_given(written[entry]["root"]))
        take(entry, namesake != by_name.end() ? namesake->second : found_.package_at(written[entry].key));
      add_written(written[entry], taken[entry]);
    }
    for (size_t package = 0; package < found_.packages.size(); ++package) {
      if (!ids_[package]) add_unwritten(package);
      loader_.map.package_of_discovered.push_back(*ids_[package]);
    }
    for (const std::string& name : loader_.later_packages) {
      if (names_.insert(name).second) loader_.merged_packages.push_back({.key = name});
    }
  }

 private:
  // What the entries of `folders` say of a package.
  void add_folder_keys(size_t package, Value& text) {
    for (const size_t entry : found_.packages[package].folder_entries) {
      Value keys = Reader::list(text_["folders"])[entry];
      loader_.spend(100, keys.place);
      std::erase_if(keys.items, [](const Value& item) { return item.key == "root" || item.key == "marker"; });
      put_name(keys, file_name(found_.packages[package].root));
      merge_package(text, keys);
    }
  }

  // For an entry that fits no discovered package. Its keys were meant for one, which would now be planned without them.
  void note_missing_package(const Value& written) {
    const auto is_there = [&](const std::string& root) { return found_.package_at(root).has_value(); };
    const bool has_root = is_given(written["root"]);
    const std::vector<std::string> roots = roots_written(written);
    const bool is_mistake = has_root && roots.empty();  // It is reported with the package.
    if (is_mistake || std::ranges::any_of(roots, is_there) ||
        std::ranges::count(loader_.later_packages, written.key) != 0)
      return;
    const std::string cause = has_root ? concat("the root of ", in_quotes(written.key), " holds no file")
                                       : concat("no package named ", in_quotes(written.key), " was discovered");
    loader_.reader.warn(written.key_place, cause + ", so every change runs everything",
                        "give the entry the package's 'root', or remove it; 'ciplan graph' shows the packages");
    if (loader_.map.runs_everything.empty()) loader_.map.runs_everything = cause;
  }

  void add_written(const Value& written, const std::vector<size_t>& taken) {
    names_.insert(written.key);
    if (taken.empty()) note_missing_package(written);
    if (taken.empty() || !(written.is_mapping() || written.is_null())) {
      loader_.merged_packages.push_back(written);
      return;
    }
    Value text = {
        .kind = Value::Kind::mapping, .key = written.key, .place = written.key_place, .key_place = written.key_place};
    for (const size_t package : taken) add_folder_keys(package, text);
    merge_package(text, written);
    if (!is_given(written["root"])) loader_.discovered_roots.emplace(*ids_[taken[0]], found_.packages[taken[0]].root);
    loader_.merged_packages.push_back(std::move(text));
  }

  void add_unwritten(size_t index) {
    const discover::Package& package = found_.packages[index];
    const Value& manifests = text_.is_scalar() ? text_ : text_["manifests"];
    const Place place = package.folder_entries.empty()
                            ? manifests.key_place
                            : Reader::list(text_["folders"])[package.folder_entries[0]].place;
    const size_t earlier = loader_.problems.size();
    const std::string way_out = concat(
        "give it another name in 'packages', in an entry with 'root: ", printable(shown_root(package.root)), '\'');
    if (!loader_.reader.check_name(package.name, place, "package") && loader_.problems.size() > earlier)
      loader_.problems.back().hint = way_out;
    if (!names_.insert(package.name).second) {
      loader_.reader.report(place,
                            concat("the package in ", in_quotes(shown_root(package.root)),
                                   " would be the second named ", in_quotes(package.name)),
                            way_out);
    }
    ids_[index] = PackageId{static_cast<uint32_t>(loader_.merged_packages.size())};
    loader_.discovered_roots.emplace(*ids_[index], package.root);
    Value text = {.kind = Value::Kind::mapping, .key = package.name, .place = place, .key_place = place};
    add_folder_keys(index, text);
    loader_.merged_packages.push_back(std::move(text));
  }

  Loader& loader_;
  const discover::Discovered& found_;
  const Value& text_;                          // Of `discover`.
  std::vector<std::optional<PackageId>> ids_;  // By discovered package.
  std::set<std::string> names_;
};

void warn_of_unmatched_folders(Loader& loader) {
  std::set<size_t> matched;
  for (const discover::Package& package : loader.map.discovered->packages)
    matched.insert(package.folder_entries.begin(), package.folder_entries.end());
  const std::span<const Value> entries = Reader::list(loader.document["discover"]["folders"]);
  for (size_t entry = 0; entry < entries.size(); ++entry) {
    if (matched.contains(entry)) continue;
    const Value& marker = entries[entry]["marker"];
    loader.reader.warn(entries[entry]["root"].place,
                       is_given(marker) ? concat("no folder that this matches holds ", in_quotes(marker.text))
                                        : "this matches no folder",
                       "correct it or remove it; it starts at the top");
  }
}

}  // namespace

void discover_packages(Loader& loader) {
  Reader& reader = loader.reader;
  Map& map = loader.map;
  loader.package_specs = reader.mapping(loader.document["packages"]);
  if (!map.discovered) return;
  loader.reads_manifests = map.discovered->has_read_manifests;
  if (const std::optional<Problem>& gap = map.discovered->gap) {
    map.runs_everything = gap->message;
    map.warnings.push_back({gap->message + ", so every change runs everything", gap->hint});
  }
  warn_of_unmatched_folders(loader);
  PackageMerger(loader).merge(loader.package_specs);
  if (loader.merged_packages.empty() && loader.document["repo_tasks"].items.empty() && loader.problems.empty()) {
    reader.report(loader.document["discover"].key_place, "'discover' finds no package",
                  "check its globs, and that the files are committed; or list the packages in 'packages'");
  }
  // With packages missing, every mention of one would be reported too.
  reader.stop_if_any();
  loader.package_specs = loader.merged_packages;
}

}  // namespace ciplan
