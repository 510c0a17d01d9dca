#include "advice/check/audit.h"
#include "advice/check/lint.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/work_sources.h"
#include "cli/workspace.h"
#include "git/worktree/work_tree.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

Exit run_check(const Arguments& arguments) {
  const Workspace workspace(arguments);
  // Against the empty tree every file is new, and comes with its type.
  const ChangedPaths files = git::diff_work_tree(workspace.repository(), std::nullopt);
  const Map map = workspace.load_map(std::nullopt);

  std::vector<std::string> paths;
  paths.reserve(files.size());
  for (const ChangedPath& file : files) paths.push_back(file.path);
  const Findings lint = lint_map(map, files);
  const manifests::Audit audit = audit_map(map, work_sources(workspace.repository(), std::move(paths)));

  // Errors come last, where they stay in sight.
  warn(lint.warnings);
  warn(audit.findings.warnings);
  for (const Findings* findings : {&lint, &audit.findings}) {
    for (const Problem& error : findings->errors) tell(render(error, "error"));
  }
  const size_t errors = lint.errors.size() + audit.findings.errors.size();
  const size_t warnings = lint.warnings.size() + audit.findings.warnings.size();
  print(printable(concat(map.file_name, ": ", counted(errors, "error"), ", ", counted(warnings, "warning"), " (",
                         counted(map.packages.size(), "package"), ", ", counted(files.size(), "file"), ", ",
                         counted(audit.manifests, "manifest"), " read",
                         audit.unread == 0 ? "" : concat(", ", audit.unread, " unreadable"), ')')) +
        '\n');
  return errors != 0 || (warnings != 0 && arguments.has("--strict")) ? Exit::refused : Exit::done;
}

}  // namespace

Command check_command() {
  return {"check",
          "Check the map against the files and manifests in the work tree.",
          {{"--strict", "", "Exit with 1 for warnings too."}},
          run_check,
          "ciplan check\nciplan check --strict"};
}

}  // namespace ciplan::cli
