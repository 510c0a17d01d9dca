// Reads `discover`, and merges what it finds with `packages`.
//
// Each directory that is found gets a text, as if it stood in `packages`: first from its manifests, then from each
// entry of `folders` that matches it. The entry of `packages` with that root, or else with that name, goes over it. So
// the later stages cannot tell a found package from a written one, while the document, which fingerprints hash, stays
// as it was written.
#include <algorithm>

#include "map/load/loader.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan {
namespace {

struct Directory {
  Value text;  // Its key is the name.
  std::optional<size_t> found = {};
  std::optional<PackageId> package = {};
};

using Directories = std::map<std::string, Directory>;

Value text_value(std::string key, std::string text, Place place) {
  return {
      .kind = Value::Kind::string, .text = std::move(text), .key = std::move(key), .place = place, .key_place = place};
}

Value empty_package(std::string name, Place place) {
  return {.kind = Value::Kind::mapping, .key = std::move(name), .place = place, .key_place = place};
}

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

void put_name(Value& value, std::string_view name) {
  value.text = replace_all(value.text, "{name}", name);
  for (Value& item : value.items) put_name(item, name);
}

std::vector<std::string> roots_written(const Value& package) {
  const Value& root = package["root"];
  std::vector<std::string> roots;
  for (const Value& item : root.is_mapping() ? std::span(root.items) : Reader::list(root)) {
    if (std::optional<std::string> path = normalize_path(item.text)) roots.push_back(std::move(*path));
  }
  return roots;
}

// A submodule counts whatever the marker, since its files cannot be seen.
std::set<std::string_view> folders_with(const std::vector<ListedFile>& files,
                                        const std::optional<std::string>& marker) {
  std::set<std::string_view> folders;
  const std::string ending = '/' + marker.value_or("");
  for (const ListedFile& file : files) {
    const std::string_view path = file.path;
    if (file.mode == FileMode::submodule) folders.insert(path);
    if (marker && path.ends_with(ending)) folders.insert(path.substr(0, path.size() - ending.size()));
    std::string_view above = marker ? "" : parent_directory(path);
    while (!above.empty() && folders.insert(above).second) above = parent_directory(above);
  }
  return folders;
}

// These name folders, so a final slash does not mean all that lies below.
GlobList read_folder_globs(Reader& reader, Value globs) {
  for (Value& item : globs.is_list() ? std::span(globs.items) : std::span(&globs, 1)) {
    if (item.text.size() > 1 && item.text.ends_with('/')) item.text.pop_back();
  }
  return reader.globs(globs);
}

void add_folders(Loader& loader, const Value& entry, Directories& directories) {
  Reader& reader = loader.reader;
  const size_t earlier = loader.problems.size();
  if (!reader.expect_keys(entry, {"root", "marker", "lines", "extra_paths", "depends", "ignore_depends", "vars",
                                  "tasks", "release", "shared"}))
    return;
  const GlobList roots = read_folder_globs(reader, entry["root"]);
  const std::optional<std::string> marker = reader.path(entry["marker"]);
  if (loader.problems.size() != earlier) return;
  if (roots.empty()) {
    reader.report(entry.place, "this entry of 'folders' has no 'root'", "add a glob, such as root: \"components/*\"");
    return;
  }
  Value shared = entry;
  std::erase_if(shared.items, [](const Value& item) { return item.key == "root" || item.key == "marker"; });
  bool has_match = false;
  for (const std::string_view folder : folders_with(loader.commit->list_files(), marker)) {
    if (!roots.matches(folder)) continue;
    has_match = true;
    loader.spend(100, entry.place);
    const std::string name(folder.substr(folder.rfind('/') + 1));
    Value own = shared;
    put_name(own, name);
    own.items.push_back(text_value("root", std::string(folder), entry["root"].place));
    Value& text =
        directories.try_emplace(std::string(folder), Directory{empty_package(name, entry.place)}).first->second.text;
    merge_package(text, own);
  }
  if (has_match) return;
  reader.warn(entry["root"].place,
              marker ? concat("no folder that this matches holds ", in_quotes(*marker)) : "this matches no folder",
              "correct it or remove it; it starts at the top");
}

// A folder keeps its name, and gains what its manifests say.
void add_manifests(Loader& loader, const Value& where, Directories& directories) {
  const bool everywhere = !where.is_list() && as_flag(where).has_value();
  const GlobList globs = everywhere ? GlobList() : loader.reader.globs(where);
  loader.reader.stop_if_any();
  std::vector<std::string> roots;
  for (const auto& [root, directory] : directories) roots.push_back(root);  // NOLINT(*-vector-operation)
  for (const Value& written : loader.document["packages"].items)
    std::ranges::move(roots_written(written), std::back_inserter(roots));
  loader.found = loader.commit->read_manifests(everywhere ? nullptr : &globs, std::move(roots));
  const Place place = where.key_place;
  for (size_t index = 0; index < loader.found.packages.size(); ++index) {
    const FoundPackage& package = loader.found.packages[index];
    Directory& directory =
        directories.try_emplace(package.root, Directory{empty_package(package.name, place)}).first->second;
    directory.found = index;
    Value keys = empty_package("", place);
    keys.items.push_back(text_value("root", std::string(shown_root(package.root)), place));
    for (const std::string& glob : package.extra_paths) {
      Value more = empty_package("", place);
      more.items.push_back(text_value("extra_paths", glob, place));
      merge_package(keys, more);
    }
    merge_package(keys, directory.text);
    directory.text.items = std::move(keys.items);
  }
}

class PackageMerger {
 public:
  PackageMerger(Loader& loader, Directories& directories) : loader_(loader), directories_(directories) {}

  void merge(std::span<const Value> written) {
    std::vector<std::vector<Directory*>> taken(written.size());
    for (uint32_t index = 0; index < written.size(); ++index) {
      for (const std::string& root : roots_written(written[index])) {
        if (const auto found = directories_.find(root); found != directories_.end() && !found->second.package) {
          found->second.package = PackageId{index};
          taken[index].push_back(&found->second);
        }
      }
    }
    std::map<std::string_view, Directory*> by_name;
    for (auto& [root, directory] : directories_) {
      if (!directory.package) by_name.emplace(directory.text.key, &directory);
    }
    for (uint32_t index = 0; index < written.size(); ++index) {
      const auto namesake = by_name.find(written[index].key);
      if (namesake != by_name.end() && !is_given(written[index]["root"])) {
        namesake->second->package = PackageId{index};
        taken[index].push_back(namesake->second);
      }
      add_written(written[index], taken[index]);
    }
    for (auto& [root, directory] : directories_) {
      if (!directory.package) add_unwritten(root, directory);
    }
    for (const std::string& name : loader_.commit->later_packages) {
      if (names_.insert(name).second) loader_.merged_packages.push_back(empty_package(name, {}));
    }
  }

 private:
  void add_written(const Value& written, const std::vector<Directory*>& taken) {
    names_.insert(written.key);
    if (taken.empty() && !is_given(written["root"]) &&
        std::ranges::count(loader_.commit->later_packages, written.key) == 0) {
      loader_.reader.warn(
          written.key_place,
          concat("no package named ", in_quotes(written.key), " was discovered, so this one has no root"),
          "correct the name, or give it a 'root'; 'ciplan graph' shows the names");
    }
    if (taken.empty() || !(written.is_mapping() || written.is_null())) {
      loader_.merged_packages.push_back(written);
      return;
    }
    Value text = empty_package(written.key, written.key_place);
    for (const Directory* directory : taken) merge_package(text, directory->text);
    merge_package(text, written);
    loader_.merged_packages.push_back(std::move(text));
  }

  void add_unwritten(const std::string& root, Directory& directory) {
    const Value& text = directory.text;
    const size_t earlier = loader_.problems.size();
    const std::string way_out =
        concat("give it another name in 'packages', in an entry with 'root: ", printable(shown_root(root)), '\'');
    if (!loader_.reader.check_name(text.key, text.key_place, "package") && loader_.problems.size() > earlier)
      loader_.problems.back().hint = way_out;
    if (!names_.insert(text.key).second) {
      loader_.reader.report(
          text.key_place,
          concat("the package in ", in_quotes(shown_root(root)), " would be the second named ", in_quotes(text.key)),
          way_out);
    }
    directory.package = PackageId{static_cast<uint32_t>(loader_.merged_packages.size())};
    loader_.merged_packages.push_back(std::move(directory.text));
  }

  Loader& loader_;
  Directories& directories_;
  std::set<std::string> names_;
};

}  // namespace

void discover_packages(Loader& loader) {
  Reader& reader = loader.reader;
  const Value& text = loader.document["discover"];
  loader.package_texts = reader.mapping(loader.document["packages"]);
  if (!is_given(text) || (text.is_scalar() && !reader.flag(text, false))) return;
  if (loader.commit == nullptr) reader.stop(text.key_place, "'discover' needs a repository to look in");
  if (!text.is_scalar() && reader.expect_keys(text, {"manifests", "folders", "depends"}) && text.items.empty())
    reader.report(text.key_place, "'discover' is empty", "write 'true', or give 'manifests', 'folders' or 'depends'");
  loader.map.discovers = true;

  Directories directories;
  for (const Value& entry : Reader::list(text["folders"])) add_folders(loader, entry, directories);
  const Value& manifests = text.is_scalar() ? text : text["manifests"];
  loader.reads_manifests = is_given(manifests) && as_flag(manifests) != false;
  if (loader.reads_manifests) add_manifests(loader, manifests, directories);
  PackageMerger(loader, directories).merge(loader.package_texts);
  if (loader.merged_packages.empty() && loader.document["repo_tasks"].items.empty() && loader.problems.empty()) {
    reader.report(text.key_place, "'discover' finds no package",
                  "check its globs, and that the files are committed; or list the packages in 'packages'");
  }
  // With packages missing, every mention of one would be reported too.
  reader.stop_if_any();

  loader.package_texts = loader.merged_packages;
  loader.id_of_found.resize(loader.found.packages.size());
  for (const auto& [root, directory] : directories) {
    if (directory.found) loader.id_of_found[*directory.found] = *directory.package;
    loader.discovered.insert(*directory.package);
  }
}

}  // namespace ciplan
