#include "ecosystems/lookup.h"

#include "support/paths.h"

namespace ciplan::ecosystems {

bool is_in_tree(const Tree& tree, std::string_view path) { return tree.has(path) || tree.has_folder(path); }

std::vector<std::string> find_all_above(const Tree& tree, std::string_view directory,
                                        std::initializer_list<std::string_view> names) {
  std::vector<std::string> paths;
  for (;; directory = parent_directory(directory)) {
    for (const std::string_view name : names) {
      if (std::string path = join_path(directory, name); is_in_tree(tree, path)) paths.push_back(std::move(path));
    }
    if (directory.empty()) return paths;
  }
}

std::optional<std::string> find_above(const Tree& tree, std::string_view directory, std::string_view name) {
  const std::vector<std::string> paths = find_all_above(tree, directory, {name});
  return paths.empty() ? std::nullopt : std::optional(paths.front());
}

const ListedFile* find_file_above(const Tree& tree, std::string_view directory, std::string_view name) {
  for (const std::string& path : find_all_above(tree, directory, {name})) {
    if (const ListedFile* file = tree.find(path)) return file;
  }
  return nullptr;
}

void add_settings_above(const Tree& tree, Manifest& manifest, std::string_view name, bool claims) {
  for (const std::string& path : find_all_above(tree, manifest.directory, {name})) {
    manifest.requirements.push_back(
        {.name = "", .file = manifest.path, .path = path, .form = Requirement::Form::files, .claims = claims});
  }
}

}  // namespace ciplan::ecosystems
