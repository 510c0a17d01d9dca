#include "advice/workflows.h"

#include <algorithm>
#include <utility>

#include "support/glob.h"
#include "support/paths.h"

namespace ciplan {
namespace {

// A workflow, or an action of the repository. Its text is searched, not parsed: a false match only runs more.
struct CiFile {
  std::string path;
  std::string text;
  bool is_workflow;
  bool matters = false;

  [[nodiscard]] bool holds(std::string_view word) const { return text.find(word) != std::string::npos; }
  [[nodiscard]] bool calls(const CiFile& other) const {
    return holds(other.is_workflow ? std::string_view(other.path) : parent_directory(other.path));
  }
};

std::vector<CiFile> read_ci_files(const ecosystems::SourceTree& tree) {
  static const Glob workflow(".github/workflows/*.{yml,yaml}");
  static const Glob action(".github/**/action.{yml,yaml}");
  std::vector<CiFile> files;
  for (const std::string& path : tree.below(".github")) {
    if (!workflow.matches(path) && !action.matches(path)) continue;
    try {
      files.push_back({path, tree.read(path).text, workflow.matches(path)});
    } catch (const Error&) {
      continue;
    }
  }
  return files;
}

void spread_along_calls(std::vector<CiFile>& files, bool to_callers) {
  std::vector<const CiFile*> waiting;
  for (const CiFile& file : files) {
    if (file.matters) waiting.push_back(&file);
  }
  for (size_t next = 0; next < waiting.size(); ++next) {
    for (CiFile& file : files) {
      if (file.matters || !(to_callers ? file.calls(*waiting[next]) : waiting[next]->calls(file))) continue;
      file.matters = true;
      waiting.push_back(&file);
    }
  }
}

}  // namespace

Workflows sort_workflows(const ecosystems::SourceTree& tree) {
  std::vector<CiFile> files = read_ci_files(tree);
  const auto mark = [&](const auto& test) {
    for (CiFile& file : files) file.matters = test(file);
    return std::ranges::any_of(files, &CiFile::matters);
  };
  const auto tests_changes = [](const CiFile& file) {
    const bool on_request = file.holds("pull_request:") || file.holds("pull_request,") || file.holds("pull_request]") ||
                            file.holds("pull_request\n");
    return file.is_workflow && (on_request || file.holds("merge_group"));
  };
  const bool is_adopted = mark([](const CiFile& file) { return file.holds("ciplan"); });
  if (!is_adopted && !mark(tests_changes)) return {};
  spread_along_calls(files, true);
  spread_along_calls(files, false);
  Workflows workflows;
  for (CiFile& file : files) {
    if (!file.is_workflow || (file.matters && !is_adopted)) continue;
    (file.matters ? workflows.planning : workflows.idle).push_back(std::move(file.path));
  }
  return workflows;
}

}  // namespace ciplan
