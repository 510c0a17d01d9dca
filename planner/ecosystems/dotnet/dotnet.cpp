#include "ecosystems/dotnet/dotnet.h"

#include "ecosystems/dotnet/solution.h"

namespace ciplan::ecosystems {

bool is_dotnet_project(std::string_view path) {
  return path.ends_with(".csproj") || path.ends_with(".fsproj") || path.ends_with(".vbproj");
}

Ecosystem dotnet_ecosystem() {
  return {.name = "dotnet",
          .read_all = read_dotnet_projects,
          .reads_with_manifest =
              [](std::string_view name) {
                return is_dotnet_project(name) || dotnet::is_solution(name) || name.ends_with(".props") ||
                       name.ends_with(".targets");
              },
          .keeps_nested_apart = true,
          .source_suffixes = {".cs"},
          .has_test_folders = false,
          .tools = dotnet_tools,
          .commands = dotnet_commands,
          .manager_processes = "dotnet *",
          .manager_lines = {"*dotnet {build,clean,format,msbuild,pack,publish,restore,run,test,tool}{, *}", "*/sdk/*",
                            "!*testhost.dll*"}};
}

}  // namespace ciplan::ecosystems
