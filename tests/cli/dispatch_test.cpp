#include <doctest/doctest.h>

#include <algorithm>
#include <filesystem>

#include "cli/command_line.h"
#include "helpers/desk.h"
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
      {{"plan", "--base", "x", "--base", "y"}, "--base is given more than once"},
      {{"--repo", ".", "plan", "--all", "--repo", "."}, "--repo is given more than once"},
      {{"--repo"}, "--repo needs a value"},
      {{"--bsae=x"}, "unknown option '--bsae'\n  hint: did you mean '--base'?"},
      {{"help", "paln"}, "unknown command 'paln'"},
      {{"paln", "plan", "--all"}, "unknown command 'paln'"},
      {{"gate", "--pln", "p", "--needs", "n"}, "unknown option '--pln'"},
      {{"gate", "--needs", "n"}, "--plan is required"},
      {{"plan", "--all", "--lacking", "x"}, "--lacking requires --github"},
      {{"plan", "--all", "-z"}, "-z requires --paths-from"},
      {{"plan", "--full", "--github"}, "--full and --github cannot be used together"},
      {{"plan", "--all", "--", "stray"}, "unexpected argument 'stray'"},
      {{"check", "--", "--stray"}, "--stray"},
      {{"plan", "--all", "--set", "a=b", "c=d"}, "unexpected argument 'c=d'"},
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

TEST_CASE("without a command's name, the words are for preview") {
  const TempRepo repo = desk_repo();
  repo.git({"branch", "plan"});
  const auto subject = [&](const Names& words) { return first_line_of(repo.ciplan(words).out); };
  CHECK(subject({"--base", "plan"}).starts_with("main against plan"));
  CHECK(subject({"--long", "gate"}) == "If gate (new) changed");
  CHECK(subject({"--repo", ".", "--", "lib/lib.c"}) == "If lib/lib.c changed");
  CHECK(subject({"--base=", "--long"}) == "main against no base");
}

TEST_CASE("operands are taken as they are typed") {
  const TempRepo repo = desk_repo();
  CHECK(first_line_of(repo.ciplan({"preview", "[a,b]", "plan", "--", "--c="}).out) ==
        "If [a,b] (new), plan (new), --c= (new) changed");
}

TEST_CASE("every command and option is in the help, within 80 columns") {
  const std::string general = ciplan({"--help"}).out;
  for (const cli::CommandHelp& command : cli::describe_program().commands) {
    const std::string help = ciplan({command.name, "--help"}).out;
    CHECK(general.find(concat("\n  ", command.name, ' ')) != std::string::npos);
    for (const std::string_view line : split(help, '\n')) CHECK_MESSAGE(line.size() <= 80, std::string(line));
    for (const cli::OptionHelp& option : command.options) CHECK(help.find("\n  " + option.name) != std::string::npos);
  }
  CHECK(ciplan({"help"}).out == general);
  CHECK(ciplan({"help", "plan"}).out == ciplan({"plan", "-h"}).out);
  CHECK(ciplan({"help", "plan"}).out == ciplan({"plan", "--all", "--full", "--bsae", "--help"}).out);
}

TEST_CASE("every command and option is in the manual") {
  std::string manual;
  for (const auto& page : std::filesystem::directory_iterator(CIPLAN_SOURCE_DIR "/docs")) {
    const std::string name = page.path().filename().string();
    const bool is_for_users = name != "architecture.md" && name != "development.md" && name != "performance.md";
    if (is_for_users && name.ends_with(".md")) manual += project_file("docs/" + name);
  }
  // As a whole word: "--baseline-run" is no mention of "--base".
  const auto mentions_whole = [&](const std::string& text) {
    return std::ranges::any_of(std::string_view(" `\n="),
                               [&](char next) { return manual.find(text + next) != std::string::npos; });
  };
  CHECK_FALSE(mentions_whole("ciplan pla"));
  for (const cli::CommandHelp& command : cli::describe_program().commands) {
    CHECK_MESSAGE(mentions_whole("ciplan " + command.name), command.name);
    for (const cli::OptionHelp& option : command.options) {
      if (!option.is_operand()) CHECK_MESSAGE(mentions_whole(option.name), concat(command.name, ' ', option.name));
    }
  }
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
