#include "ecosystems/maven/maven.h"

namespace ciplan::ecosystems {

Ecosystem maven_ecosystem() {
  return {.name = "maven",
          .read_all = read_maven_modules,
          .reads_with_manifest = [](std::string_view name) { return name == "pom.xml"; },
          .keeps_nested_apart = true,
          .workspace_files = {".mvn/", "mvnw", "mvnw.cmd"},
          .source_suffixes = {".java"},
          .has_test_folders = false,
          .own_tests = {"src/test/"},
          .tools = maven_tools,
          .commands = maven_commands,
          .manager_processes = "java *",
          .manager_lines = {"*{classworlds*Launcher,MavenWrapperMain}*", "!*{surefirebooter,.ForkedBooter}*"},
          .compiled_tests = "**/test-classes/**/*.class"};
}

}  // namespace ciplan::ecosystems
