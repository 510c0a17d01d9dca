#include "helpers/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <system_error>

#include "helpers/temp_repo.h"
#include "support/text.h"

namespace ciplan::testing {
namespace {

std::vector<std::string> sealed_environment(std::map<std::string, std::string> variables) {
  variables.insert({{"HOME", sealed_home()},
                    {"LC_ALL", "C"},
                    {"TZ", "UTC"},
                    {"GIT_CONFIG_NOSYSTEM", "1"},
                    {"GIT_TERMINAL_PROMPT", "0"}});
  for (const std::string role : {"GIT_AUTHOR_", "GIT_COMMITTER_"}) {
    variables.insert(
        {{role + "NAME", "Test"}, {role + "EMAIL", "test@example.com"}, {role + "DATE", "1700000000 +0000"}});
  }
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string_view entry = *inherited;
    const std::string_view name = entry.substr(0, entry.find('='));
    if (name == "PATH" || name == "LD_LIBRARY_PATH" || name.ends_with("SAN_OPTIONS")) {
      variables.emplace(name, entry.substr(name.size() + 1));
    }
  }
  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto& [name, value] : variables) entries.push_back(concat(name, '=', value));
  return entries;
}

std::vector<char*> as_pointers(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Outcome run(const std::vector<std::string>& argv, const RunOptions& options) {
  // Files, unlike pipes, cannot fill up and block either side.
  const TempDir streams;
  streams.write("in", options.input);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, streams.path("in").c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, streams.path("out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, streams.path("err").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addchdir_np(&actions, (options.cwd.empty() ? sealed_home() : options.cwd).c_str());

  std::vector<std::string> arguments = argv;
  std::vector<std::string> environment = sealed_environment(options.env);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, argv.at(0).c_str(), &actions, nullptr, as_pointers(arguments).data(),
                                   as_pointers(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), "cannot start " + argv[0]);

  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "cannot wait for " + argv[0]);
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), streams.read("out"), streams.read("err")};
}

Outcome ciplan(const std::vector<std::string>& args, const RunOptions& options) {
  std::vector<std::string> argv = {CIPLAN_BINARY};
  argv.insert(argv.end(), args.begin(), args.end());
  return run(argv, options);
}

}  // namespace ciplan::testing
