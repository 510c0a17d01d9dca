// A change to the roots of lines, written as words: "a/x=1 b/x=2*". A file's id is its text; after it, `*` makes
// it executable, `@` a symlink and `^` a submodule.
#pragma once

#include <algorithm>
#include <string>

#include "engine/release/line_roots.h"
#include "helpers/maps.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::testing {

inline ObjectId id_of_text(std::string_view text) {
  ObjectId id;
  std::ranges::copy(text.substr(0, id.bytes.size()), id.bytes.begin());
  return id;
}

inline std::string text_of_id(const ObjectId& id) { return {id.bytes.begin(), std::ranges::find(id.bytes, 0)}; }

inline FileVersion version_of_word(std::string_view text) {
  constexpr std::array modes = {FileMode::executable, FileMode::symlink, FileMode::submodule};
  const size_t mark = std::string_view("*@^").find(text.back());
  if (mark == std::string_view::npos) return {FileMode::file, id_of_text(text)};
  return {modes.at(mark), id_of_text(text.substr(0, text.size() - 1))};
}

// The roots a, b and c always hold one more file, so that they exist.
inline ListRoot roots_of_words(const std::string& words) {
  return [all = words + " a/keep=0 b/keep=0 c/keep=0"](std::string_view root) {
    FileVersions found;
    for (const std::string_view word : split(all, ' ')) {
      const std::string_view path = word.substr(0, word.find('='));
      if (!word.empty() && path != root && is_within(path, root))
        found.emplace(path_below(path, root), version_of_word(word.substr(path.size() + 1)));
    }
    return found;
  };
}

// One package, with these keys. The lines are A, B, C and the retired R.
inline Map map_of_lines(const std::string& keys) {
  return map_of(
      concat("lines: {R: {status: retired}, A: {status: maintenance}, B: {status: maintenance}, "
             "C: {status: current}}\npackages: {lib: {",
             keys, "}}"));
}

constexpr const char* two_roots = "root: {A: a, B: b}";
constexpr const char* three_roots = "root: {A: a, B: b, C: c}";

}  // namespace ciplan::testing
