#include "support/files.h"

#include <doctest/doctest.h>

#include <filesystem>

#include "helpers/temp_repo.h"
#include "support/paths.h"

namespace ciplan {

TEST_CASE("files are written whole, and leave nothing beside them") {
  const testing::TempDir dir;
  write_file(dir.path("a/b"), "one");
  write_file(dir.path("a/b"), "two\n");
  append_file(dir.path("a/b"), "\x1a\r\n");
  CHECK_FALSE(create_file(dir.path("a/b"), "three"));
  CHECK(read_file(dir.path("a/b")) == "two\n\x1a\r\n");
  CHECK(std::distance(std::filesystem::directory_iterator(dir.path("a")), {}) == 1);
  CHECK(create_file(dir.path("new"), "x"));
  CHECK(read_file_if_present(dir.path("new/absent")) == std::nullopt);
}

TEST_CASE("a temporary folder goes with all that it holds") {
  std::string file;
  {
    const TemporaryFolder folder;
    file = folder.path() + "/a/b";
    write_file(file, "");
  }
  CHECK_FALSE(std::filesystem::exists(parent_directory(parent_directory(file))));
}

#ifdef __linux__
TEST_CASE("a file is written through a link") {
  const testing::TempDir dir;
  dir.write("file", "one");
  dir.symlink("link", "file");
  write_file(dir.path("link"), "two");
  CHECK(dir.read("file") == "two");
}

TEST_CASE("a failure names the file and the cause") {
  CHECK_THROWS_WITH(
      write_file("/dev/full", "x"),
      "ciplan: error: cannot write '/dev/full': No space left on device\n  hint: free some space on that disk\n");
  CHECK_THROWS_WITH(read_file("/"), "ciplan: error: cannot read '/': Is a directory\n");
  CHECK_THROWS_WITH(read_file("/dev/zero", 1U << 20U),
                    "ciplan: error: '/dev/zero' is larger than the limit of 1 MiB\n");
}
#endif

TEST_CASE("paths are compared by whole segments") {
  CHECK(is_within("foo/a", "foo"));
  CHECK_FALSE(is_within("foobar/a", "foo"));
  CHECK(normalize_path("./a//b/../c/") == "a/c");
  CHECK(normalize_path("a/../..") == std::nullopt);
}

}  // namespace ciplan
