#include "advice/init/known_files.h"

#include <algorithm>

#include "support/text.h"

namespace ciplan::manifests {

GlobList compile_globs(const Globs& globs) {
  GlobList list;
  for (const std::string& glob : globs) list.add(glob);
  return list;
}

Globs operator+(Globs first, const Globs& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string literal_glob(std::string_view path) {
  const std::string escaped = escape_glob(path);
  std::string glob;
  for (std::string_view rest = escaped; !rest.empty(); rest.remove_prefix(std::max<size_t>(1, utf8_length(rest)))) {
    const std::string_view character = rest.substr(0, utf8_length(rest));
    glob += character.empty() || printable(character) != character ? "?" : character;
  }
  return glob;
}

Globs top_code(const Draft& draft, const Survey& survey) {
  if (!draft.owner_of("")) return {};
  Globs globs = {"src/"};
  for (const size_t at : draft.packages[0].projects) {
    const Manifest& manifest = survey.projects[at].manifest;
    if (manifest.ecosystem == Ecosystem::go) globs.emplace_back("**/*.go");
    if (manifest.ecosystem == Ecosystem::python && !manifest.name.empty()) {
      globs.push_back(literal_glob(replace_all(manifest.name, "-", "_")) + "/");
    }
  }
  return globs;
}

}  // namespace ciplan::manifests
