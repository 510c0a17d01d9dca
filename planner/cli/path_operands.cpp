#include "cli/path_operands.h"

#include <algorithm>
#include <filesystem>
#include <optional>

#include "git/history/diff.h"
#include "git/worktree/work_tree.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

namespace fs = std::filesystem;

fs::path real_top(const Workspace& workspace) {
  std::error_code failed;
  return fs::canonical(workspace.top(), failed);
}

fs::file_status status_on_disk(const fs::path& path) {
  std::error_code absent;
  return fs::symlink_status(path, absent);
}

// Links to directories are followed, since git knows a file only by its real path.
std::optional<std::string> below_top(const fs::path& top, const fs::path& path) {
  std::error_code failed;
  const bool names_directory = !path.has_filename() || path.filename() == "." || path.filename() == "..";
  const fs::path real = names_directory ? fs::weakly_canonical(path, failed)
                                        : fs::weakly_canonical(path.parent_path(), failed) / path.filename();
  const fs::path relative = (failed ? path.lexically_normal() : real).lexically_relative(top);
  return relative.empty() ? std::nullopt : normalize_path(relative.string());
}

size_t existing_segments(fs::path directory, const fs::path& relative) {
  size_t count = 0;
  for (const fs::path& segment : relative) {
    directory /= segment;
    if (!fs::exists(status_on_disk(directory))) break;
    ++count;
  }
  return count;
}

std::optional<std::string> find_operand(const Workspace& workspace, const std::string& operand) {
  if (workspace.top().empty()) return normalize_path(operand);
  const fs::path top = real_top(workspace);
  std::error_code failed;
  const fs::path here = fs::current_path(failed);
  if (failed || !below_top(top, here)) {
    const std::optional<std::string> from_top = below_top(top, top / operand);
    const bool only_from_here = !failed && (!from_top || existing_segments(top, operand) == 0);
    const std::optional<std::string> from_here = only_from_here ? below_top(top, here / operand) : std::nullopt;
    return from_here ? from_here : from_top;
  }
  const bool says_here = *fs::path(operand).begin() == "." || *fs::path(operand).begin() == "..";
  const bool prefers_top = !says_here && existing_segments(top, operand) > existing_segments(here, operand);
  return below_top(top, (prefers_top ? top : here) / operand);
}

ChangedPath path_as_on_disk(const Workspace& workspace, const std::string& path) {
  const fs::file_status status =
      workspace.top().empty() ? fs::file_status() : status_on_disk(join_path(workspace.top(), path));
  const FileMode unless_link = fs::is_directory(status) ? FileMode::submodule : FileMode::file;
  return git::changed_path(path, std::nullopt, fs::is_symlink(status) ? FileMode::symlink : unless_link);
}

std::vector<std::string> files_on_disk(const Workspace& workspace) {
  if (workspace.has_repository())
    return workspace.top().empty() ? std::vector<std::string>() : git::list_work_tree(workspace.repository());
  std::vector<std::string> files;
  std::error_code failed;
  const fs::path top = real_top(workspace);
  for (fs::recursive_directory_iterator entry(top, fs::directory_options::skip_permission_denied, failed), end;
       entry != end; entry.increment(failed)) {
    if (!fs::is_directory(status_on_disk(*entry))) files.push_back(entry->path().lexically_relative(top).string());
  }
  std::ranges::sort(files);
  return files;
}

// A file in a submodule reaches this repository as a move of the submodule.
std::string outside_submodules(const Workspace& workspace, const std::string& path) {
  std::string_view outermost = path;
  for (std::string_view above = parent_directory(path); !above.empty(); above = parent_directory(above)) {
    if (!workspace.top().empty() && fs::exists(status_on_disk(concat(workspace.top(), '/', above, "/.git"))))
      outermost = above;
  }
  return std::string(outermost);
}

}  // namespace

std::string path_from_top(const Workspace& workspace, const std::string& operand) {
  if (operand.empty()) throw Error(Exit::bad_input, "a path is empty", "write '.' for the current directory");
  if (std::optional<std::string> path = find_operand(workspace, operand)) return std::move(*path);
  throw Error(Exit::bad_input, concat(in_quotes(operand), " is outside the repository"),
              "give a path from the current directory, or from the repository's top");
}

bool operand_exists(const Workspace& workspace, const std::string& operand) {
  const std::optional<std::string> path = operand.empty() ? std::nullopt : find_operand(workspace, operand);
  return path && !workspace.top().empty() && fs::exists(status_on_disk(real_top(workspace) / *path));
}

ChangedPaths paths_of_operands(const Workspace& workspace, const std::vector<std::string>& operands) {
  ChangedPaths changed;
  std::optional<std::vector<std::string>> files;
  for (const std::string& operand : operands) {
    const std::string path = outside_submodules(workspace, path_from_top(workspace, operand));
    ChangedPath single = path_as_on_disk(workspace, path);
    if (!path.empty() && !single.is_submodule && !operand.ends_with('/')) {
      changed.push_back(std::move(single));
      continue;
    }
    if (!files) files = files_on_disk(workspace);
    const size_t before = changed.size();
    const std::string prefix = path.empty() ? "" : path + '/';
    for (auto file = std::ranges::lower_bound(*files, prefix); file != files->end() && file->starts_with(prefix);
         ++file) {
      changed.push_back(path_as_on_disk(workspace, *file));
    }
    if (changed.size() == before && !path.empty())
      changed.push_back(git::changed_path(path, std::nullopt, FileMode::submodule));
  }
  git::sort_and_unite(changed);
  return changed;
}

}  // namespace ciplan::cli
