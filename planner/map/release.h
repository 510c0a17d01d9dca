// How tags release a package.
#pragma once

#include <string>

#include "support/error.h"
#include "support/version.h"

namespace ciplan {

struct ReleaseRule {
  std::string tag_prefix;  // The template is prefix + "{version}" + suffix.
  std::string tag_suffix;
  std::string notes;  // A template, or empty.
  bool by_line = true;
  bool runs_all = false;
  VersionScheme scheme = VersionScheme::either;
  Place place;
};

}  // namespace ciplan
