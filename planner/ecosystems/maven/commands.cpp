// A build installs the module in the local repository, where the tests of its dependents find it. `--also-make` would
// instead run the tests of every dependency again.
#include <algorithm>

#include "ecosystems/jvm.h"
#include "ecosystems/maven/maven.h"
#include "ecosystems/maven/pom.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

// Those without which the reactor would not have the module.
std::set<std::string> profiles_listing(const CommandContext& context) {
  std::set<std::string> profiles;
  const std::string& own = context.manifest.directory;
  for (std::string_view above = own; above != context.root().directory;) {
    above = is_within(own, context.root().directory) ? parent_directory(above) : context.root().directory;
    const ListedFile* file = context.tree.find(join_path(above, "pom.xml"));
    if (file == nullptr) continue;
    for (const auto& [module, profile] : context.tree.parsed(*file, maven::parse_pom)->profile_of_module) {
      const std::optional<std::string> path =
          local_path(above, module.ends_with(".xml") ? parent_directory(module) : module);
      if (path && is_within(own, *path)) profiles.insert(profile);
    }
  }
  return profiles;
}

Command maven_command(const CommandContext& context, std::initializer_list<std::string> arguments) {
  const std::string& root = context.root().directory;
  Command command = {root, wrapper_or(context.tree, root, "mvnw", "mvn")};
  command.words.emplace_back("--batch-mode");
  for (const std::string& profile : profiles_listing(context)) command.words.push_back("-P" + profile);
  command.words.insert(command.words.end(), arguments);
  if (context.workspace != nullptr) command.listed = {"-pl", path_argument(root, context.manifest.directory)};
  return command;
}

}  // namespace

Tools maven_tools(const CommandContext& context) { return jvm_tools(context, "maven"); }

Commands maven_commands(const CommandContext& context) {
  Command build = maven_command(context, {"install", "-DskipTests"});
  // Whoever takes the module from the local repository looks for its parents there.
  for (const auto& [parent, digest] : context.manifest.partial_inputs) {
    const std::string_view directory = parent_directory(parent);
    if (context.workspace != nullptr && directory != context.manifest.directory && file_name(parent) == "pom.xml" &&
        context.workspace->workspace->includes(directory))
      build.listed.back() += ',' + path_argument(build.directory, directory);
  }
  return {.build = {{build}},
          .test = {.commands = {maven_command(context, {"--fail-at-end", "verify"})},
                   .shows_no_tests = !has_jvm_tests(context)},
          .needs_builds = true};
}

}  // namespace ciplan::ecosystems
