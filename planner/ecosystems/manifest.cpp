#include "ecosystems/manifest.h"

#include <algorithm>
#include <array>

#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

// Patterns are matched against a file in the directory, so that `a/**` takes in `a` itself.
constexpr std::string_view any_manifest = "manifest";

}  // namespace

std::string_view name_of(Purpose purpose) {
  constexpr std::array<std::string_view, 3> names = {"test", "runtime", "build"};
  return names.at(static_cast<size_t>(purpose));
}

void Workspace::include(std::string_view directory, std::string_view pattern) {
  if (pattern.find_first_of("*?[{") != std::string_view::npos) {
    add_pattern(directory, pattern, true);
  } else if (const std::optional<std::string> member = local_path(directory, pattern)) {
    named_.insert(*member);
  }
}

void Workspace::exclude(std::string_view directory, std::string_view pattern) {
  add_pattern(directory, pattern, false);
}

bool Workspace::includes(std::string_view directory) const { return decide(directory).value_or(false); }

bool Workspace::excludes(std::string_view directory) const { return !decide(directory).value_or(true); }

void Workspace::add_pattern(std::string_view directory, std::string_view pattern, bool includes) {
  std::vector<std::string> segments;
  const std::string written = replace_all(pattern, "\\", "/");
  for (const std::string_view segment : split(written, '/')) {
    segments.push_back(segment == "**" ? "**" : replace_all(segment, "**", "*"));
  }
  const std::optional<std::string> whole = normalize_path(join_path(escape_glob(directory), join(segments, "/")));
  if (whole) patterns_.emplace_back(Glob(join_path(*whole, any_manifest)), includes);
}

std::optional<bool> Workspace::decide(std::string_view directory) const {
  if (named_.contains(directory)) return true;
  const std::string path = join_path(directory, any_manifest);
  for (size_t at = patterns_.size(); at-- > 0;) {
    if (patterns_[at].first.matches(path)) return patterns_[at].second;
  }
  return std::nullopt;
}

void note_error(Manifest& manifest, const Error& error) {
  for (Problem problem : error.problems()) {
    if (problem.file.empty()) problem.file = manifest.path;
    manifest.errors.push_back(std::move(problem));
  }
  manifest.unknown_requirements = Purpose::build;
}

void note_unknown_requirements(Manifest& manifest, Purpose purpose, Problem problem) {
  manifest.unknown_requirements = std::max(manifest.unknown_requirements.value_or(purpose), purpose);
  problem.hint = "its edges cannot be verified: see that the map lists every package of this repository that it needs";
  manifest.why_unknown.push_back(std::move(problem));
}

void add_outside_path(Manifest& manifest, std::string_view start, std::string_view written, Requirement pattern) {
  pattern.path = local_path(start, before_wildcard(written));
  if (!pattern.path || is_within(*pattern.path, manifest.directory) || is_within(manifest.directory, *pattern.path))
    return;
  manifest.requirements.push_back(std::move(pattern));
}

void add_whole_folder(Manifest& manifest, Requirement requirement) {
  requirement.form = Requirement::Form::files;
  requirement.certainty = Certainty::likely;
  requirement.glob = join_path(escape_glob(requirement.path.value()), "*");
  manifest.requirements.push_back(std::move(requirement));
}

std::string_view before_wildcard(std::string_view glob) {
  const size_t wildcard = glob.find_first_of("*?{$%");
  return wildcard == std::string_view::npos ? glob : parent_directory(glob.substr(0, wildcard));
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
