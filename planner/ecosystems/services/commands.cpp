// Each tool's own check stands for its build. Nothing is pushed or deployed.
#include "ecosystems/document.h"
#include "ecosystems/services/services.h"

namespace ciplan::ecosystems {
namespace {

// These tools have no way of their own to run the tests of the code that they hold.
Work service_tests(const CommandContext& context) {
  static const Glob tests("**/{test_*.*,*[._]{test,spec}.*}");
  return context.package_files(tests).empty() ? Work()
                                              : Work{.unknown = "it has test files, and nothing says how to run them"};
}

}  // namespace

Tools helm_tools(const CommandContext& /*context*/) { return {{"helm", "latest"}}; }

Commands helm_commands(const CommandContext& context) {
  const Command lint = {
      .directory = "", .words = {"helm", "lint"}, .listed = {path_argument("", context.manifest.directory)}};
  return {.build = {{lint}}, .test = service_tests(context)};
}

Tools terraform_tools(const CommandContext& /*context*/) { return {{"terraform", "latest"}}; }

Commands terraform_commands(const CommandContext& context) {
  static const Glob tests("{,tests/}*.tftest.hcl");
  const std::string& directory = context.manifest.directory;
  Commands commands = {.install = {{directory, {"terraform", "init", "-backend=false", "-input=false"}}},
                       .build = {{{directory, {"terraform", "validate"}}}}};
  if (context.root_has(".terraform.lock.hcl")) commands.install[0].words.emplace_back("-lockfile=readonly");
  if (!context.package_files(tests).empty()) commands.test = {{{directory, {"terraform", "test"}}}};
  return commands;
}

Commands kustomize_commands(const CommandContext& context) {
  // A component is a patch, which is built with those that take it.
  if (Document(context.tree, context.manifest.path)["kind"].text == "Component") return {};
  return {.build = {{{context.manifest.directory, {"kubectl", "kustomize", "--output=/dev/null"}}}}};
}

Commands docker_commands(const CommandContext& context) {
  const std::string folder = docker_context(context.tree, context.manifest.path);
  const Command build = {folder, {"docker", "build", "--file=" + path_argument(folder, context.manifest.path), "."}};
  return {.build = {{build}}, .test = service_tests(context)};
}

}  // namespace ciplan::ecosystems
