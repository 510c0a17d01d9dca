#include "cli/workspace.h"

#include <filesystem>
#include <map>

#include "cli/console.h"
#include "cli/heap.h"
#include "formats/yaml.h"
#include "map/limits.h"
#include "map/load/load.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

namespace fs = std::filesystem;

// Below this, large pages cost more than they save.
constexpr size_t large_map_bytes = size_t{32} << 10U;

git::Trust trust_from_environment(const std::optional<std::string>& trusted) {
  git::Trust trust;
  const auto small_number = [](const char* name) -> std::optional<uint32_t> {
    const std::string text = environment(name).value_or("");
    return is_digits(text) && text.size() <= 9 ? std::optional(static_cast<uint32_t>(std::stoul(text))) : std::nullopt;
  };
  trust.sudo_user = small_number("SUDO_UID");
  for (uint32_t at = 0; at < small_number("GIT_CONFIG_COUNT").value_or(0); ++at) {
    const std::optional<std::string> key = environment(concat("GIT_CONFIG_KEY_", at).c_str());
    if (!key) break;
    if (lowercase(*key) == "safe.directory")
      trust.safe_directories.push_back(environment(concat("GIT_CONFIG_VALUE_", at).c_str()).value_or(""));
  }
  if (trusted) trust.safe_directories.insert(trust.safe_directories.end(), {*trusted, *trusted + "/*"});
  return trust;
}

// Reads the map and its rows files from a commit or from disk, and notes the paths that they came by.
class MapFiles {
 public:
  MapFiles(const Workspace& workspace, const std::optional<git::Commit>& commit)
      : workspace_(workspace), commit_(commit) {}

  SourceFile read_config(const std::string& file) {
    note_disk_path(file);
    return {file == "-" ? "standard input" : file, decode_text(read_file(file, 4 * limits::file_bytes))};
  }

  SourceFile find_map() {
    std::vector<SourceFile> found;
    for (const std::string& location : map_locations()) {
      if (std::optional<SourceFile> file = read(location)) found.push_back(std::move(*file));
    }
    if (found.size() > 1 && found[0].text != found.back().text) {
      throw Error(Exit::bad_input, concat("there are two maps, ", found[0].name, " and ", found.back().name),
                  "remove one, or choose with --config");
    }
    if (!found.empty()) return std::move(found[0]);
    const std::string top = workspace_.top();
    for (const std::string& location : map_locations()) {
      std::error_code absent;
      if (commit_ && !top.empty() && fs::exists(join_path(top, location), absent)) {
        throw Error(Exit::bad_input,
                    concat(location, " is on disk, but not in the commit ", commit_->id.hex().substr(0, 12)),
                    concat("commit it, or pass --config ", location));
      }
    }
    throw Error(Exit::bad_input,
                commit_ ? concat("the commit ", commit_->id.hex().substr(0, 12), " has no ciplan.yml")
                        : "there is no ciplan.yml here",
                "run 'ciplan init' to write one, or pass --config FILE");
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
      std::optional<git::FileAtPath> file = git::read_file_at(workspace_.repository(), commit_->tree, path);
      if (!file) return std::nullopt;
      paths_.insert(paths_.end(), file->paths.begin(), file->paths.end());
      bytes = std::move(file->content);
    } else if (const std::string top = workspace_.top(); !top.empty()) {
      bytes = read_file_if_present(join_path(top, path), 4 * limits::file_bytes);
      if (bytes) note_disk_path(join_path(top, path));
    }
    if (!bytes) return std::nullopt;
    return SourceFile{path, decode_text(*bytes)};
  }

  // Both the name and, if that is a link, the file behind it.
  void note_disk_path(const std::string& file) {
    if (workspace_.top().empty()) return;
    std::error_code failed;
    const fs::path top = fs::canonical(workspace_.top(), failed);
    const fs::path given = fs::absolute(file, failed);
    for (const fs::path& real :
         {fs::canonical(given.parent_path(), failed) / given.filename(), fs::canonical(given, failed)}) {
      const std::optional<std::string> inside = normalize_path(real.lexically_relative(top).string());
      if (inside && !inside->empty()) paths_.push_back(*inside);
    }
  }

  const Workspace& workspace_;
  const std::optional<git::Commit>& commit_;
  std::vector<std::string> paths_;
  std::map<std::string, ParsedFile> rows_files_;
};

}  // namespace

const std::vector<std::string>& map_locations() {
  static const std::vector<std::string> locations = {"ciplan.yml", "ciplan.yaml", ".github/ciplan.yml",
                                                     ".github/ciplan.yaml"};
  return locations;
}

Workspace::Workspace(const Arguments& arguments, const std::optional<std::string>& trusted)
    : directory_(arguments.value("--repo").value_or(".")),
      config_(arguments.value("--config")),
      head_revision_(arguments.value("--head")) {
  const git::Trust trust = trust_from_environment(trusted);
  repository_ = git::Repository::discover(directory_, trust);
  if (repository_ || arguments.has("--repo")) return;
  if (const auto git_directory = environment("GIT_DIR")) repository_ = git::Repository::discover(*git_directory, trust);
}

Workspace::Workspace(std::string top, std::optional<std::string> config)
    : directory_(std::move(top)), config_(std::move(config)) {}

Workspace Workspace::on_disk(const Arguments& arguments) {
  const std::string given = arguments.value("--repo").value_or(".");
  std::error_code absent;
  for (fs::path top = fs::canonical(given, absent); top.has_relative_path(); top = top.parent_path()) {
    if (fs::exists(top / ".git", absent)) return {top.string(), arguments.value("--config")};
  }
  return {given, arguments.value("--config")};
}

const git::Repository& Workspace::repository() const {
  if (repository_) return *repository_;
  throw Error(
      Exit::environment,
      concat(directory_ == "." ? "the current directory" : in_quotes(directory_), " is not in a git repository"),
      "run ciplan inside one, or pass --repo DIR");
}

std::string Workspace::top() const { return repository_ ? repository_->work_tree() : directory_; }

git::Commit Workspace::commit(const std::string& revision, std::string_view option) const {
  if (const std::optional<ObjectId> id = repository().resolve(revision)) return repository().commit(*id);
  std::string hint = repository().is_shallow() ? "this clone is shallow: fetch that revision, or more history"
                                               : "check the name, or fetch it";
  if (!revision.empty() && repository().resolve("refs/remotes/origin/" + revision))
    hint = concat("did you mean ", in_quotes("origin/" + revision), '?');
  throw Error(Exit::bad_input, concat(option, ' ', in_quotes(revision), " names no commit in this repository"), hint);
}

std::optional<git::Commit> Workspace::find_head() const {
  if (head_revision_) return commit(*head_revision_, "--head");
  const std::optional<ObjectId> id = repository_ ? repository_->resolve("HEAD") : std::nullopt;
  return id ? std::optional(repository_->commit(*id)) : std::nullopt;
}

git::Commit Workspace::head() const {
  if (std::optional<git::Commit> found = find_head()) return std::move(*found);
  throw Error(Exit::environment,
              repository().references("refs/").empty() ? "the repository has no commit yet" : "HEAD names no commit",
              "make a commit, or pass --head REV");
}

Map Workspace::load_map(const std::optional<git::Commit>& commit) const {
  MapFiles files(*this, commit);
  const SourceFile source = config_ ? files.read_config(*config_) : files.find_map();
  if (source.text.size() >= large_map_bytes) expect_large_heap();
  Map map = ciplan::load_map(source, [&](const std::string& path) { return files.rows_file(path); });
  for (const std::string& path : files.paths()) {
    if (std::ranges::count(map.own_files, path) == 0) map.own_files.push_back(path);
  }
  return map;
}

git::Symlinks Workspace::symlinks(const Map& map, const git::Commit& commit) const {
  return git::Symlinks::find(repository(), commit.tree, map.where_links());
}

}  // namespace ciplan::cli
