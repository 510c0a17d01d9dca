#include <doctest/doctest.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "helpers/desk.h"

namespace ciplan::testing {
namespace {

// What a terminal gets when it is ciplan's stream `descriptor`. That must fit the terminal's buffer.
std::string seen_on_terminal(const TempRepo& repo, const std::string& descriptor, const Names& args,
                             const std::map<std::string, std::string>& env = {}) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  REQUIRE(terminal >= 0);
  REQUIRE((grantpt(terminal) == 0 && unlockpt(terminal) == 0));
  Names argv = {"sh", "-c", R"(exec "$@" )" + descriptor + R"(>"$0")", ptsname(terminal), CIPLAN_BINARY};
  argv.insert(argv.end(), args.begin(), args.end());
  CHECK(run(argv, {.cwd = repo.path(), .env = env}).exit == 0);
  std::string seen;
  std::array<char, 4096> buffer = {};
  for (ssize_t size = 0; (size = read(terminal, buffer.data(), buffer.size())) > 0;)
    seen.append(buffer.data(), static_cast<size_t>(size));
  close(terminal);
  return seen;
}

}  // namespace

TEST_CASE("colour and progress are for terminals that want them") {
  const TempRepo repo = desk_repo();
  const Names preview = {"preview", "README.md"};
  const std::string plain = "If README.md changed\r\n\r\nNothing to run: 0 of 6 jobs.\r\n";
  CHECK(seen_on_terminal(repo, "1", preview) ==
        "\x1b[1mIf README.md changed\x1b[0m\r\n\r\n\x1b[1mNothing to run: 0 of 6 jobs.\x1b[0m\r\n");
  CHECK(seen_on_terminal(repo, "1", preview, {{"NO_COLOR", "1"}}) == plain);
  CHECK(seen_on_terminal(repo, "1", preview, {{"TERM", "dumb"}}) == plain);

  CHECK(
      seen_on_terminal(repo, "2", {"preview", "tool", "--skip", "tool:test"}, {{"NO_COLOR", "1"}, {"COLUMNS", "60"}}) ==
      "warning: the plan is reduced: 1 task skipped by --skip\r\n         tool:test (tool:test)\r\n"
      "   hint: the gate fails on a reduced plan, unless it is\r\n         given --allow-reduced\r\n");

  repo.commit();
  CHECK(seen_on_terminal(repo, "2", {"replay", "main"}) ==
        "\rReplaying [===============               ] 1/2\rReplaying [==============================] 2/2\r\x1b[K");
  CHECK(seen_on_terminal(repo, "2", {"replay", "main"}, {{"TERM", "dumb"}}).empty());
}

}  // namespace ciplan::testing
