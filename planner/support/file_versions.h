// Files known by mode and object id, so that they can be compared without their content.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "support/change.h"

namespace ciplan {

struct FileVersion {
  FileMode mode = FileMode::file;
  ObjectId id = {};

  friend bool operator==(const FileVersion&, const FileVersion&) = default;
};

// A side on which the file is absent has no version.
struct FileEdit {
  std::string path;
  std::optional<FileVersion> before;
  std::optional<FileVersion> after;
};

// By the path below some directory.
using FileVersions = std::map<std::string, FileVersion, std::less<>>;

inline std::optional<FileVersion> version_at(const FileVersions& files, std::string_view path) {
  const auto found = files.find(path);
  return found == files.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace ciplan
