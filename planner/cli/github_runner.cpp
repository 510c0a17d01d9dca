#include "cli/github_runner.h"

#include "cli/console.h"
#include "support/files.h"
#include "support/text.h"

namespace ciplan::cli {

github::Context runner_context() {
  const auto variable = [](const char* name) { return environment(name).value_or(""); };
  return {variable("GITHUB_EVENT_NAME"), variable("GITHUB_SHA"), variable("GITHUB_REF"), variable("GITHUB_BASE_REF"),
          variable("GITHUB_RUN_ATTEMPT")};
}

github::Event runner_event() {
  for (const char* name : {"GITHUB_EVENT_NAME", "GITHUB_EVENT_PATH"}) {
    if (environment(name)) continue;
    throw Error(Exit::bad_input, concat("--github reads the event, but ", name, " is not set"),
                "outside a GitHub workflow, use --base REV");
  }
  const std::string file = *environment("GITHUB_EVENT_PATH");
  const std::optional<std::string> payload = read_file_if_present(file);
  if (!payload) {
    throw Error(Exit::bad_input, concat("the event file ", in_quotes(file), " does not exist"),
                "check GITHUB_EVENT_PATH; in a container, mount that file");
  }
  return github::parse_event(runner_context(), file, *payload);
}

std::string runner_run_url() {
  const std::optional<std::string> server = environment("GITHUB_SERVER_URL");
  const std::optional<std::string> repository = environment("GITHUB_REPOSITORY");
  return server && repository ? concat(*server, '/', *repository, "/actions/runs/") : "";
}

}  // namespace ciplan::cli
