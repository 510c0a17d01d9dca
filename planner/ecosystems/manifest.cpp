#include "ecosystems/manifest.h"

#include <array>

#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

// Patterns are matched against a file in the directory, so that `a/**` takes in `a` itself.
constexpr std::string_view any_manifest = "manifest";

void add_directory_pattern(GlobList& list, std::string_view directory, std::string_view pattern) {
  std::vector<std::string> segments;
  const std::string written = replace_all(pattern, "\\", "/");
  for (const std::string_view segment : split(written, '/')) {
    segments.push_back(segment == "**" ? "**" : replace_all(segment, "**", "*"));
  }
  const std::optional<std::string> whole = normalize_path(join_path(escape_glob(directory), join(segments, "/")));
  if (whole) list.included.emplace_back(join_path(*whole, any_manifest));
}

}  // namespace

std::string_view name_of(Purpose purpose) {
  constexpr std::array<std::string_view, 3> names = {"test", "runtime", "build"};
  return names.at(static_cast<size_t>(purpose));
}

void Workspace::include(std::string_view directory, std::string_view pattern) {
  if (pattern.find_first_of("*?[{") != std::string_view::npos) {
    add_directory_pattern(included_, directory, pattern);
  } else if (const std::optional<std::string> member = local_path(directory, pattern)) {
    named_.insert(*member);
  }
}

void Workspace::exclude(std::string_view directory, std::string_view pattern) {
  add_directory_pattern(excluded_, directory, pattern);
}

bool Workspace::includes(std::string_view directory) const {
  return named_.contains(directory) || (included_.matches(join_path(directory, any_manifest)) && !excludes(directory));
}

bool Workspace::excludes(std::string_view directory) const {
  return !named_.contains(directory) && excluded_.matches(join_path(directory, any_manifest));
}

std::optional<std::string> local_path(std::string_view directory, std::string_view written) {
  const std::string path = replace_all(written, "\\", "/");
  const bool absolute = path.starts_with('/') || path.starts_with("~/") || path.find(":/") != std::string::npos;
  return absolute ? std::nullopt : normalize_path(join_path(directory, path));
}

bool is_relative_path(std::string_view written) {
  const std::string_view first = written.substr(0, written.find_first_of("/\\"));
  return first == "." || first == "..";
}

}  // namespace ciplan::ecosystems
