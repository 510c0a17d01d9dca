#include "ecosystems/go/go.h"

namespace ciplan::ecosystems {
namespace {

ImportNames go_import_names(const SourceTree& /*tree*/, const Manifest& manifest) {
  return {{manifest.name, manifest.directory}};
}

}  // namespace

Ecosystem go_ecosystem() {
  return {.name = "go",
          .manifest_names = {"go.mod", "go.work"},
          .read = read_go,
          .keeps_nested_apart = true,
          .workspace_files = {"go.work", "go.work.sum"},
          .source_suffixes = {".go"},
          .references = go_references,
          .import_names = go_import_names,
          .has_test_folders = false,  // A folder named tests is a package like any other, which modules can import.
          .own_tests = {"**/testdata/**"},
          .test_files = {"**/*_test.go"},
          .commands = go_commands};
}

}  // namespace ciplan::ecosystems
