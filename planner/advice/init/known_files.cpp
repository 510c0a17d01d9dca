#include "advice/init/known_files.h"

#include <algorithm>

#include "support/text.h"

namespace ciplan {
namespace {

Globs literal_globs(Globs paths) {
  for (std::string& path : paths) path = literal_glob(path);
  return paths;
}

}  // namespace

KnownFiles::KnownFiles(const Workflows& workflows)
    : idle_workflows(literal_globs(workflows.idle)), idle_settings(literal_globs(workflows.idle_settings)) {}

GlobList compile_globs(const Globs& globs) {
  GlobList list;
  for (const std::string& glob : globs) list.add(glob);
  return list;
}

Globs operator+(Globs first, const Globs& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string writable_glob(std::string_view pattern) {
  std::string glob;
  for (std::string_view rest = pattern; !rest.empty(); rest.remove_prefix(std::max<size_t>(1, utf8_length(rest)))) {
    const std::string_view character = rest.substr(0, utf8_length(rest));
    glob += character.empty() || printable(character) != character ? "?" : character;
  }
  return glob;
}

std::string literal_glob(std::string_view path) { return writable_glob(escape_glob(path)); }

Globs of_all_ecosystems(Globs ecosystems::Ecosystem::* list) {
  Globs globs;
  for (const ecosystems::Ecosystem& ecosystem : ecosystems::all_ecosystems()) globs = globs + ecosystem.*list;
  return globs;
}

Globs top_code(const FirstMap& map, const ecosystems::Survey& survey) {
  if (!map.owner_of("")) return {};
  Globs globs = {"src/"};
  for (const size_t at : map.packages[0].projects) {
    for (const std::string& glob : survey.projects[at].manifest.code) globs.push_back(writable_glob(glob));
  }
  return globs;
}

}  // namespace ciplan
