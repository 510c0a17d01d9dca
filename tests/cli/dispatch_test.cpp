#include <doctest/doctest.h>

#include "cli/command.h"
#include "helpers/maps.h"
#include "helpers/temp_repo.h"
#include "support/text.h"

namespace ciplan::testing {

TEST_CASE("bad usage is exit 2, with nothing on standard output") {
  const std::vector<std::pair<Names, std::string>> cases = {
      {{"paln"}, "unknown command 'paln'\n  hint: did you mean 'plan'?"},
      {{"plan", "--bsae", "x"}, "unknown option '--bsae'\n  hint: did you mean '--base'?"},
      {{"plan"}, "plan needs to know the change"},
      {{"plan", "--base"}, "--base needs a value"},
      {{"plan", "--base", "--strict"}, "--base needs a value"},
      {{"plan", "--all", "--base", "x"}, "cannot be used together"},
      {{"plan", "--base", "x", "--base", "y"}, "--base"},
      {{"plan", "--all=false"}, "--all takes no value"},
      {{"plan", "--all", "stray"}, "stray"},
      {{"--repo", "/no/such/place", "plan", "--all"}, "/no/such/place"},
  };
  for (const auto& [words, message] : cases) {
    const Outcome outcome = ciplan(words);
    CHECK(outcome.exit == 2);
    CHECK(outcome.out.empty());
    CHECK_MESSAGE(outcome.err.find(message) != std::string::npos, outcome.err);
  }
}

TEST_CASE("every command and option is in the help, within 80 columns, and in the manual") {
  std::string manual = project_file("README.md");
  for (const char* page : {"plan", "github", "receipts", "releases", "local", "mapping"})
    manual += project_file(concat("docs/", page, ".md"));
  const std::string general = ciplan({"--help"}).out;
  for (const cli::Command& command : cli::all_commands()) {
    const std::string help = ciplan({std::string(command.name), "--help"}).out;
    CHECK(general.find(concat("\n  ", command.name, ' ')) != std::string::npos);
    for (const std::string_view line : split(help, '\n')) CHECK_MESSAGE(line.size() <= 80, std::string(line));
    for (const cli::Option& option : command.options) {
      CHECK(help.find(concat("\n  ", option.name)) != std::string::npos);
      CHECK_MESSAGE(manual.find(option.name) != std::string::npos, concat(command.name, ' ', option.name));
    }
  }
  CHECK(ciplan({"help", "plan"}).out == ciplan({"plan", "-h"}).out);
}

TEST_CASE("a full disk and a closed pipe are named") {
  const TempDir dir;
  dir.write("ciplan.yml", "version: 1\npackages: {a: {root: a}}\n");
  const Outcome full = run({"sh", "-c", "\"$0\" plan --all >/dev/full", CIPLAN_BINARY}, {dir.path()});
  CHECK(full.exit == 3);
  CHECK(full.err ==
        "ciplan: error: cannot write standard output: No space left on device\n  hint: free some space on that disk\n");
  // The reader opens the pipe and closes it again before ciplan starts.
  const Outcome closed =
      run({"sh", "-c", "mkfifo p; exec 3<>p 4>p 3<&-; \"$0\" plan --all >&4", CIPLAN_BINARY}, {dir.path()});
  CHECK(closed.exit == 3);
  CHECK(closed.err.starts_with("ciplan: error: cannot write standard output: Broken pipe\n"));
}

}  // namespace ciplan::testing
