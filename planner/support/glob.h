// Globs as the map reference defines them. Matching takes at most (glob length x text length) steps.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace ciplan {

enum class GlobKind : uint8_t {
  path,
  text,  // For values in rows: `/` is an ordinary character.
};

class Glob {
 public:
  static constexpr size_t max_length = 4096;
  static constexpr size_t max_alternatives = 1024;

  // Throws an Error, without a place, if the pattern is malformed or passes a limit.
  explicit Glob(std::string_view pattern, GlobKind kind = GlobKind::path);

  [[nodiscard]] const std::string& pattern() const { return pattern_; }
  [[nodiscard]] bool matches(std::string_view text) const;

  // Questions about the unknown content of a directory ("" is the top). In doubt, `covers` says no
  // and `may_match_below` says yes.
  [[nodiscard]] bool covers(std::string_view directory) const;
  [[nodiscard]] bool may_match_below(std::string_view directory) const;

  // For each alternative, the literal directory that holds all its matches: "a/b" for `a/b/*.c`.
  [[nodiscard]] std::vector<std::string_view> fixed_directories() const;

  // Bytes held after the braces were expanded.
  [[nodiscard]] size_t expanded_size() const;

 private:
  struct Alternative {
    std::vector<std::string> segments;
    std::string prefix;  // What every match starts with.
    std::string infix;   // What every match holds, after the folders of the prefix.
    size_t infix_from;
  };

  std::string pattern_;
  GlobKind kind_;
  std::shared_ptr<const std::vector<Alternative>> alternatives_;  // Copies share them.
};

// Matches what one of `included` matches and none of `excluded`. The empty list matches nothing.
struct GlobList {
  std::vector<Glob> included;
  std::vector<Glob> excluded;

  // A leading `!` excludes.
  void add(std::string_view pattern, GlobKind kind = GlobKind::path);

  [[nodiscard]] bool empty() const { return included.empty(); }
  [[nodiscard]] bool matches(std::string_view text) const;
  [[nodiscard]] bool covers(std::string_view directory) const;
  [[nodiscard]] bool may_match_below(std::string_view directory) const;

  // Whether a glob spells out this directory, as `a/b/*.c` does `a` and `**/*.c` does not.
  [[nodiscard]] bool names(std::string_view directory) const;
};

// Whether one name matches a pattern of `*`, `?`, sets and escapes. No pattern is refused, and braces are plain text.
bool matches_wildcards(std::string_view pattern, std::string_view name);

// The glob that matches only this text.
std::string escape_glob(std::string_view literal);

}  // namespace ciplan
