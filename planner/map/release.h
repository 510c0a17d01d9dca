// A package's `release`, as the map gives it: which tags release the package, and what is checked then.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "support/error.h"
#include "support/glob.h"
#include "support/version.h"

namespace ciplan {

// What follows when a file of the tagged commit does not bear out the tag's version.
enum class Mismatch : uint8_t { warn, error, ignore };

struct ReleaseRule {
  std::string tag_prefix;  // The template is prefix + "{version}" + suffix.
  std::string tag_suffix;
  std::string notes;  // A template, or empty.
  bool by_line = true;
  bool runs_all = false;
  VersionScheme scheme = VersionScheme::either;
  GlobList ignored_tags;
  Mismatch manifest_version = Mismatch::error;
  Mismatch notes_version = Mismatch::error;
  std::map<std::string, std::vector<std::string>> former_roots;  // By the name of a line; "" is every line.
  Place place;

  // Notes that are one file for all versions are a changelog.
  [[nodiscard]] bool notes_must_mention_version() const {
    return notes_version != Mismatch::ignore && notes.find("{version}") == std::string::npos;
  }
};

}  // namespace ciplan
