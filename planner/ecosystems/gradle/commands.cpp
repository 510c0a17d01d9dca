#include "ecosystems/gradle/gradle.h"
#include "ecosystems/jvm.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

// A project whose path is not known is picked by the directory that Gradle starts in.
Command gradle_command(const CommandContext& context, std::string_view task) {
  const std::string& path = context.manifest.name;
  const bool has_own_directory = path.empty() || path == ":";
  const std::string& directory = has_own_directory ? context.manifest.directory : context.root().directory;
  Command command = {directory, wrapper_or(context.tree, directory, "gradlew", "gradle")};
  // A trace would not see what a daemon from an earlier command reads.
  command.words.emplace_back("--no-daemon");
  if (task == "check") command.words.emplace_back("--continue");
  command.listed = {concat(path, has_own_directory ? "" : ":", task)};
  return command;
}

}  // namespace

Tools gradle_tools(const CommandContext& context) { return jvm_tools(context, "gradle"); }

Commands gradle_commands(const CommandContext& context) {
  static const Glob code("{src/**,**/*.{java,kt,groovy,scala}}");
  // One that only groups others has none of the usual tasks.
  if (!context.inner_roots.empty() && context.package_files(code).empty()) return {};
  return {.build = {{gradle_command(context, "assemble")}},
          .test = {.commands = {gradle_command(context, "check")}, .shows_no_tests = !has_jvm_tests(context)}};
}

}  // namespace ciplan::ecosystems
