#include "app/steps/given_paths.h"

#include <doctest/doctest.h>

#include "support/text.h"

namespace ciplan::app {
namespace {

std::string listed(const std::string& bytes, bool nul_separated = false) {
  std::vector<std::string> paths;
  for (const ChangedPath& path : parse_path_list("list", bytes, nul_separated, "/top"))
    paths.push_back(path.path + (path.is_file ? "" : "/**"));
  return join(paths, "|");
}

}  // namespace

TEST_CASE("path lists") {
  using namespace std::string_literals;
  CHECK(listed("\xef\xbb\xbf./a b\r\n\r\n-c\r\n/top/d/e") == "a b|-c|d/e");
  CHECK(listed(R"("caf\303\251\n\"x\"")") == "caf\u00e9\n\"x\"");
  CHECK(listed("lib/\n") == "lib/**");
  CHECK(listed("a\\b \n") == "a\\b |a/b");
  CHECK(listed("a\nb\0 c\0"s, true) == "a\nb| c");
  CHECK_THROWS_WITH(listed("a\n../b"),
                    doctest::Contains("list:2:1: error: '../b' is not a path inside the repository"));
  CHECK_THROWS_WITH(listed("lib/a\0lib/b\0"s), doctest::Contains("add -z"));
  CHECK_THROWS_WITH(listed("a\nb\n", true), doctest::Contains("list holds lines, but -z was given"));
}

TEST_CASE("several paths on one line count one by one too, with a warning") {
  const auto completed = [](const std::string& line) {
    ChangedPaths paths = parse_path_list("list", line, false, "/top");
    const auto exists = [](const std::string& path) { return path == "README" || path == "My Docs/a b/c"; };
    const size_t warnings = add_joined_paths(paths, exists).size();
    CHECK(warnings == (paths.size() > 1 ? 1 : 0));
    std::string words;
    for (size_t at = 1; at < paths.size(); ++at) words += paths[at].path + (paths[at].is_file ? "|" : "/|");
    return words;
  };
  for (const char* line : {"a/f b/f", "a/f,b/f", "a/f, b/f", R"("a/f" "b/f")", R"(["a/f","b/f"])", "a/f\tb/f"})
    CHECK(completed(line) == "a/f|b/f|");
  CHECK(completed("README a/") == "README|a/|");
  for (const char* line : {"My Docs/a b/c", "a/my file.txt", "a/f"}) CHECK(completed(line).empty());
}

}  // namespace ciplan::app
