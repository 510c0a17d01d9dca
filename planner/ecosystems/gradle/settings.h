// What a settings file says of its build. Conditions are taken as true.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/error.h"

namespace ciplan::ecosystems::gradle {

struct Setting {
  enum class Kind : uint8_t {
    include,        // The project at `subject` is part of the build.
    name,           // Its name is `value`.
    directory,      // Its directory is `value`.
    build_file,     // Its build file is `value`.
    include_build,  // The build at `value` gives plugins or libraries.
    apply,          // The script at `value` has more settings.
    catalog,        // The file at `value` is the catalog named `subject`.
    version,        // A catalog that is written here takes the version `value` from its file.
    path,           // Any other string, which may be a path.
  };

  Kind kind;
  std::string subject;
  std::string value;
  Place place;
};

struct Settings {
  std::vector<Setting> settings = {};  // In their order.
  bool computes_includes = false;      // It may include any folder, under the path that the folder's own spells.
  std::optional<Place> computed_projects =
      {};  // Where it names, moves or adds projects in a way that cannot be followed.
};

// Throws an Error for a damaged file.
Settings parse_settings(const SourceFile& file);

}  // namespace ciplan::ecosystems::gradle
