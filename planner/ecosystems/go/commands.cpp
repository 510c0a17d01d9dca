// One call builds or tests a list of packages, from the root of their module.
#include <algorithm>

#include "ecosystems/go/go.h"
#include "support/paths.h"
#include "support/text.h"

namespace ciplan::ecosystems {
namespace {

// Whether it is compiled for every platform, with or without cgo.
bool is_always_compiled(const Tree& tree, const std::string& path) {
  static const Glob for_one_platform(
      "*_{aix,android,darwin,dragonfly,freebsd,hurd,illumos,ios,js,linux,netbsd,openbsd,plan9,solaris,wasip1,windows,"
      "zos,386,amd64,arm*,loong64,mips*,ppc*,riscv*,s390*,sparc*,wasm}{,_test}.go");
  const std::shared_ptr<const GoHeader> header = tree.parsed(path, read_go_header);
  return !header->has_constraint && !for_one_platform.matches(file_name(path)) &&
         std::ranges::count(header->imports, "C", &GoHeader::Import::path) == 0;
}

struct GoFolder {
  bool has_code = false;
  bool has_tests = false;
  bool always_has_code = false;
  bool always_has_files = false;
};

// By their paths from the module, as arguments.
std::map<std::string, GoFolder> own_go_folders(const CommandContext& context, std::string_view module) {
  static const Glob sources("**/*.go");
  std::map<std::string, GoFolder> folders;
  for (const std::string_view file : context.package_files(sources)) {
    const std::string path = join_path(context.manifest.directory, file);
    const std::string_view below = path_below(parent_directory(path), module);
    if (!is_go_source(path) || is_ignored_go_folder(below) || is_within(below, "vendor")) continue;
    GoFolder& folder = folders[path_argument(module, parent_directory(path))];
    const bool is_test = path.ends_with("_test.go");
    (is_test ? folder.has_tests : folder.has_code) = true;
    if (folder.always_has_code || !is_always_compiled(context.tree, path)) continue;
    folder.always_has_files = true;
    folder.always_has_code = !is_test;
  }
  return folders;
}

}  // namespace

// Go fetches the newer toolchain that a go.mod asks for.
Tools go_tools(const CommandContext& /*context*/) { return {{"go", "latest"}}; }

Commands go_commands(const CommandContext& context) {
  const std::string module(parent_directory(context.manifest.path));
  // Given a single program, `go build` would write it into the module.
  Command build = {module, {"go", "build", "-o", "/dev/null"}};
  Command test = {module, {"go", "test"}};
  // Go refuses a module that lies below a go.work and is not listed in it.
  if (context.workspace == nullptr) build.environment = test.environment = {{"GOWORK", "off"}};
  // Go also refuses a folder whose files are all for other platforms, unless a pattern leads there.
  for (const auto& [path, folder] : own_go_folders(context, module)) {
    if (folder.has_code) build.listed.push_back(folder.always_has_code ? path : path + "/...");
    if (folder.has_tests) test.listed.push_back(folder.always_has_files ? path : path + "/...");
    // It fails if no package is left to test, and this one has no tests.
    if (folder.has_tests && !folder.always_has_files) test.after_list = {"unsafe"};
  }
  Commands commands;
  if (!build.listed.empty()) commands.build = {{std::move(build)}};
  if (!test.listed.empty()) commands.test = {{std::move(test)}};
  return commands;
}

}  // namespace ciplan::ecosystems
