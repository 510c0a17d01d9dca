#include "app/steps/sources.h"

#include <filesystem>
#include <map>

#include "app/steps/discovery.h"
#include "formats/yaml.h"
#include "map/limits.h"
#include "map/load/load.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::app {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_yaml_bytes = 4 * limits::file_bytes;  // UTF-32 takes four bytes for one.

SourceFile yaml_source(std::string name, std::string_view bytes) { return {std::move(name), decode_text(bytes)}; }

std::optional<std::string> read_at_end(const Checkout& checkout, const std::vector<std::string>& way) {
  return way.empty() ? std::nullopt : read_file_if_present(join_path(checkout.top(), way.back()), max_yaml_bytes);
}

// Reads the map and its rows files from a commit or from disk, and notes the paths that they came by.
class MapFiles {
 public:
  MapFiles(const Checkout& checkout, std::optional<git::Commit> commit)
      : checkout_(checkout), commit_(std::move(commit)) {}

  SourceFile read_config(const std::string& file) {
    note_disk_path(file);
    return read_yaml_file(file);
  }

  std::optional<SourceFile> find_map() {
    std::vector<SourceFile> found;
    for (const std::string& location : map_locations()) {
      if (std::optional<SourceFile> file = read(location)) found.push_back(std::move(*file));
    }
    if (found.size() > 1 && found[0].text != found.back().text) {
      throw Error(Exit::bad_input, concat("there are two maps, ", found[0].name, " and ", found.back().name),
                  "remove one, or choose with --config");
    }
    if (!found.empty()) return std::move(found[0]);
    const std::string top = checkout_.top();
    for (const std::string& location : map_locations()) {
      std::error_code absent;
      if (commit_ && !top.empty() && fs::exists(join_path(top, location), absent)) {
        throw Error(Exit::bad_input,
                    concat(location, " is on disk, but not in the commit ", commit_->id.hex().substr(0, 12)),
                    concat("commit it, or pass --config ", location));
      }
    }
    return std::nullopt;
  }

  const ParsedFile* rows_file(const std::string& path) {
    if (const auto known = rows_files_.find(path); known != rows_files_.end()) return &known->second;
    std::optional<SourceFile> file = read(path);
    if (!file) return nullptr;
    Value document = parse_yaml(*file);
    return &rows_files_.try_emplace(path, ParsedFile{std::move(*file), std::move(document)}).first->second;
  }

  [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }

 private:
  std::optional<SourceFile> read(const std::string& path) {
    std::optional<std::string> bytes;
    if (commit_) {
      std::optional<git::FileAtPath> file = git::read_file_at(checkout_.repository(), commit_->tree, path);
      if (!file) return std::nullopt;
      paths_.insert(paths_.end(), file->paths.begin(), file->paths.end());
      bytes = std::move(file->content);
    } else if (const std::string top = checkout_.top(); !top.empty()) {
      const std::vector<std::string> way = checkout_.links_as_files()->follow(path);
      bytes = read_at_end(checkout_, way);
      if (!bytes) return std::nullopt;
      for (const std::string& passed : way) note_disk_path(join_path(top, passed));
    }
    if (!bytes) return std::nullopt;
    return yaml_source(path, *bytes);
  }

  // Both the name and, if that is a link, the file behind it.
  void note_disk_path(const std::string& file) {
    if (checkout_.top().empty()) return;
    std::error_code failed;
    const fs::path top = fs::canonical(checkout_.top(), failed);
    const fs::path given = fs::absolute(file, failed);
    for (const fs::path& real :
         {fs::canonical(given.parent_path(), failed) / given.filename(), fs::canonical(given, failed)}) {
      const std::optional<std::string> inside = normalize_path(real.lexically_relative(top).generic_string());
      if (inside && !inside->empty()) paths_.push_back(*inside);
    }
  }

  const Checkout& checkout_;
  std::optional<git::Commit> commit_;
  std::vector<std::string> paths_;
  std::map<std::string, ParsedFile> rows_files_;
};

Map load_in_checkout(const Checkout& checkout, const std::optional<git::Commit>& commit, const SourceFile& source,
                     const RowsFiles& rows_files) {
  return load_discovering(
      source, rows_files, [&] { return checkout.files(commit); },
      checkout.location().can_fetch ? IfLacking::ask_for_them : IfLacking::run_everything);
}

// Where it finds no package, the mistake to report is that there is no map.
Map default_map(const Checkout& checkout, const std::optional<git::Commit>& commit) {
  const std::string absent = commit ? concat("the commit ", commit->id.hex().substr(0, 12), " has no ciplan.yml")
                                    : "there is no ciplan.yml here";
  const SourceFile source = {"the default map", "version: 1\ndiscover: true\n"};
  std::optional<Map> map;
  try {
    if (checkout.has_repository()) map = load_in_checkout(checkout, commit, source, {});
  } catch (const Error& error) {
    if (error.exit() != Exit::bad_input) throw;
  }
  if (!map) throw Error(Exit::bad_input, absent, "run 'ciplan init' to write one, or pass --config FILE");
  map->is_default = true;
  map->own_files = map_locations();  // To delete the map changes the plan too.
  map->warnings.insert(map->warnings.begin(),
                       {"there is no ciplan.yml, so the packages are read from the manifests, with the default rules",
                        "'ciplan init' writes a map that does the same, and that you can add to"});
  return std::move(*map);
}

}  // namespace

const std::vector<std::string>& map_locations() {
  static const std::vector<std::string> locations = {"ciplan.yml", "ciplan.yaml", ".github/ciplan.yml",
                                                     ".github/ciplan.yaml"};
  return locations;
}

Map read_map(const Checkout& checkout, const std::optional<git::Commit>& commit) {
  MapFiles files(checkout, commit);
  const std::optional<std::string>& given = checkout.location().map_file;
  const std::optional<SourceFile> source = given ? files.read_config(*given) : files.find_map();
  if (!source) return default_map(checkout, commit);
  Map map = load_in_checkout(checkout, commit, *source, [&](const std::string& path) { return files.rows_file(path); });
  for (const std::string& path : files.paths()) {
    if (std::ranges::count(map.own_files, path) == 0) map.own_files.push_back(path);
  }
  return map;
}

Map read_local_map(const Checkout& checkout) {
  return read_map(checkout,
                  checkout.local_files() == HeadFiles::on_disk ? std::nullopt : std::optional(checkout.head()));
}

Map load_map_text(const Checkout& checkout, const SourceFile& source) {
  MapFiles files(checkout, std::nullopt);
  return load_in_checkout(checkout, std::nullopt, source,
                          [&](const std::string& path) { return files.rows_file(path); });
}

SourceFile read_yaml_file(const std::string& file) {
  return yaml_source(file == "-" ? "standard input" : file, read_file(file, max_yaml_bytes));
}

std::optional<SourceFile> find_yaml_file(const Checkout& checkout, const std::string& path) {
  if (checkout.local_files() == HeadFiles::on_disk) {
    if (const auto bytes = read_at_end(checkout, checkout.links_as_files()->follow(path)))
      return yaml_source(path, *bytes);
  }
  const std::optional<git::Commit> head = checkout.find_head();
  const auto file = head ? git::read_file_at(checkout.repository(), head->tree, path) : std::nullopt;
  return file ? std::optional(yaml_source(path, file->content)) : std::nullopt;
}

}  // namespace ciplan::app
