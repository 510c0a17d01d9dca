#include "ecosystems/jvm.h"

#include "ecosystems/lookup.h"
#include "support/text.h"

namespace ciplan::ecosystems {

Tools jvm_tools(const CommandContext& context, const std::string& tool) {
  const ListedFile* file = find_file_above(context.tree, context.manifest.directory, ".java-version");
  const std::string_view version = file != nullptr ? trim(context.tree.read(file->path).text) : "";
  // Installers know no "latest", and old builds fail on the newest Java.
  const bool is_number = !version.empty() && version.find_first_not_of("0123456789.") == std::string_view::npos;
  return {{"java", is_number ? std::string(version.substr(version.starts_with("1.") ? 2 : 0)) : "21"},
          {tool, "latest"}};
}

std::vector<std::string> wrapper_or(const Tree& tree, std::string_view directory, std::string_view wrapper,
                                    const std::string& program) {
  const ListedFile* script = find_file_above(tree, directory, wrapper);
  if (script == nullptr) return {program};
  const std::string path = path_argument(directory, script->path);
  // One that was committed on Windows is not executable.
  return script->mode == FileMode::file ? std::vector<std::string>{"sh", path} : std::vector{path};
}

bool has_jvm_tests(const CommandContext& context) {
  static const Glob tests("**/*{test,Test}*/**");
  return !context.package_files(tests).empty();
}

}  // namespace ciplan::ecosystems
