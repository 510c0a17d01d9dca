#include "ecosystems/document.h"
#include "ecosystems/dotnet/dotnet.h"
#include "ecosystems/lookup.h"

namespace ciplan::ecosystems {
namespace {

// From the nearest global.json. Empty if it has none.
std::string global_setting(const CommandContext& context, std::string_view table, std::string_view key) {
  const ListedFile* file = find_file_above(context.tree, context.manifest.directory, "global.json");
  if (file == nullptr) return "";
  for (const JsonString& setting : *context.tree.parsed(*file, json_strings)) {
    if (setting.table == table && setting.key == key) return setting.text;
  }
  return "";
}

}  // namespace

// Installers know no "latest".
Tools dotnet_tools(const CommandContext& context) {
  const std::string version = global_setting(context, "sdk", "version");
  return {{"dotnet", version.empty() ? "10.0.x" : version}};
}

// The tool takes one project at a time, and builds what that refers to.
Commands dotnet_commands(const CommandContext& context) {
  static const Glob projects("*proj");
  const Manifest& manifest = context.manifest;
  if (!is_dotnet_project(manifest.path)) {
    const Work unknown = {.unknown = "no command is known for " + manifest.path};
    return {.build = unknown, .test = unknown};
  }
  const bool needs_option = global_setting(context, "test", "runner") == "Microsoft.Testing.Platform";
  // A trace would not see what a server from an earlier command reads.
  const std::map<std::string, std::string> no_servers = {
      {"MSBUILDDISABLENODEREUSE", "1"}, {"UseRazorBuildServer", "false"}, {"UseSharedCompilation", "false"}};
  Commands commands;
  for (const std::string_view name : context.package_files(projects)) {
    if (!is_dotnet_project(name)) continue;
    const std::string project = path_argument("", name);
    commands.build.commands.push_back({manifest.directory, {"dotnet", "build", project}, no_servers});
    if (manifest.scripts.empty()) continue;
    Command& test =
        commands.test.commands.emplace_back(Command{manifest.directory, {"dotnet", "test", project}, no_servers});
    if (needs_option) test.words.insert(test.words.end() - 1, "--project");
  }
  return commands;
}

}  // namespace ciplan::ecosystems
