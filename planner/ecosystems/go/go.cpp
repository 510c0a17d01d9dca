#include "ecosystems/go/go.h"

#include "support/paths.h"

namespace ciplan::ecosystems {
namespace {

bool is_go_manifest_name(std::string_view name) { return name == "go.mod" || name == "go.work"; }

}  // namespace

Ecosystem go_ecosystem() {
  return {.name = "go",
          .wants = [](const Tree& /*tree*/, std::string_view path) { return is_go_manifest_name(file_name(path)); },
          .read = read_go,
          .reads_with_manifest = is_go_manifest_name,
          .split = split_go_module,
          .name_of_part = go_import_path,
          .keeps_nested_apart = true,
          .workspace_files = {"go.work", "go.work.sum"},
          .unifies_all_third_parties = true,
          .source_suffixes = {".go"},
          .searches = [](std::string_view path) { return path.ends_with(".go"); },
          .references = go_references,
          .has_test_folders = false,  // A folder named tests is a package like any other, which modules can import.
          .own_tests = {"**/testdata/**"},
          .test_files = {"**/*_test.go"},
          .not_compiled = {"**/[._]*/**"},
          .tools = go_tools,
          .commands = go_commands,
          .manager_processes = "go *"};
}

}  // namespace ciplan::ecosystems
