#include "ecosystems/gradle/gradle.h"

#include "ecosystems/gradle/code.h"

namespace ciplan::ecosystems {

Ecosystem gradle_ecosystem() {
  return {.name = "gradle",
          .read_all = read_gradle_projects,
          .reads_with_manifest = gradle::is_script,
          .resolves_names = false,
          .keeps_nested_apart = true,
          .workspace_files = {"{build,settings}.gradle{,.kts}", "gradle.properties", "gradle/", "gradlew{,.bat}"},
          .source_suffixes = {".java"},
          .has_test_folders = false,
          .own_tests =
              {"src/test/",
               "src/{android,androidInstrumented,androidUnit,common,functional,integration,ios,js,jvm,native}Test/"},
          .tools = gradle_tools,
          .commands = gradle_commands,
          .manager_processes = "java *",
          .manager_lines = {"*{org.gradle.,gradle-*.jar}*", "!*Gradle Test Executor*"}};
}

}  // namespace ciplan::ecosystems
