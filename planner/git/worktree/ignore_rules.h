// The rules of gitignore(5). libgit2 1.5 to 1.9 drop a `!name` unless its own file has the rule that it takes back,
// which hides files from the change. Private to this folder.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ciplan::git {

// A stack of ignore files, in which the last rule that matches decides.
class IgnoreRules {
 public:
  explicit IgnoreRules(bool ignores_case) : ignores_case_(ignores_case) {}

  void push(std::string_view directory, std::string_view text);
  void pop() { files_.pop_back(); }

  // The path is below the directory of every file on the stack. Whether one above it is ignored is not asked.
  [[nodiscard]] bool ignores(std::string_view path, bool is_directory) const;

 private:
  struct Pattern {
    std::vector<std::string> segments;
    bool is_negated;
    bool is_for_directories;
  };

  struct File {
    size_t depth;
    std::vector<Pattern> patterns;
  };

  bool ignores_case_;
  std::vector<File> files_;
};

}  // namespace ciplan::git
