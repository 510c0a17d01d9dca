#include "discover/discovered.h"

#include <algorithm>

#include "support/paths.h"
#include "support/text.h"

namespace ciplan::discover {

std::string Evidence::text() const { return place.line == 0 ? file : concat(file, ':', place.line); }

std::string Use::User::text() const {
  return evidence.text() + (is_shared ? " gives it to the workspace" : " uses it");
}

std::optional<size_t> Discovered::package_at(std::string_view root) const {
  const auto found = std::ranges::lower_bound(packages, root, std::less<>(), &Package::root);
  if (found == packages.end() || found->root != root) return std::nullopt;
  return static_cast<size_t>(found - packages.begin());
}

std::optional<size_t> Discovered::owner_of(std::string_view path) const {
  for (;; path = parent_directory(path)) {
    if (const std::optional<size_t> package = package_at(path); package || path.empty()) return package;
  }
}

size_t Discovered::package_of(size_t project) const {
  return package_at(survey.projects[project].manifest.directory).value();
}

}  // namespace ciplan::discover
