#include "cli/changes.h"
#include "cli/console.h"
#include "engine/release/sibling_edits.h"
#include "git/history/patch.h"
#include "git/worktree/directory_files.h"
#include "report/json/release_json.h"
#include "report/terminal/drift_text.h"
#include "support/text.h"

namespace ciplan::cli {
namespace {

// Nothing, with a warning, if the change cannot be known. `shared` can be checked without it.
std::optional<git::Commit> find_drift_base(const Workspace& workspace, const Arguments& arguments,
                                           const git::Commit& head, std::vector<Problem>& warnings) {
  const std::string_view option = arguments.one_of({"--base", "--since"});
  if (option.empty()) throw Error(Exit::bad_input, "drift needs to know the change", "give --base REV or --since REV");
  Lack lack;
  FoundBases bases = find_bases(workspace, {*arguments.value(option), option == "--base"}, head, lack);
  if (bases.unknown) {
    const std::string message = "the change cannot be known: " + bases.unknown->message;
    if (arguments.has("--strict") || arguments.has("--patch"))
      throw Error(Exit::environment, message, bases.unknown->hint);
    warnings.push_back({"only 'shared' is checked, since " + message, bases.unknown->hint});
    return std::nullopt;
  }
  if (bases.commits.size() > 1) {
    warnings.push_back({concat("there are ", bases.commits.size(), " merge bases, and only the newest is compared"),
                        "choose another with --since"});
  }
  return std::move(bases.commits.front());
}

void print_sibling_patch(const git::Repository& repository, const Map& map, const std::vector<PackageRoots>& packages) {
  git::PatchMaker maker(repository);
  const SiblingEdits siblings = edit_siblings(map, packages, std::bind_front(&git::PatchMaker::merge, &maker));
  const std::string patch = maker.patch(siblings.edits);
  warn(siblings.left_out);
  if (patch.empty()) tell("The patch is empty.\n");
  print(patch);
}

Exit run_drift(const Arguments& arguments) {
  const std::string_view format = arguments.one_of({"--json", "--patch"});
  const Workspace workspace(arguments);
  const git::Commit head = workspace.head();
  DriftReport report = {"", head.id.hex()};
  const std::optional<git::Commit> base = find_drift_base(workspace, arguments, head, report.warnings);
  if (base) report.base = base->id.hex();
  const Map map = workspace.load_map(head);

  const git::Repository& repository = workspace.repository();
  const std::vector<PackageRoots> packages = read_line_roots(
      map, git::files_in_tree(repository, base.value_or(head).tree), git::files_in_tree(repository, head.tree));
  report.findings = compare_lines(map, packages);
  for (Problem& gap : drift_gaps(map, packages)) report.warnings.push_back(std::move(gap));
  if (packages.empty()) report.warnings.push_back({"there is nothing to compare: no package has two roots in use"});
  warn(report.warnings);

  const auto refuses = [&](const DriftFinding& finding) {
    return arguments.has("--strict") || severity_of(finding) == DriftSeverity::error;
  };
  if (format == "--patch") {
    print_sibling_patch(repository, map, packages);
    for (const DriftFinding& finding : report.findings) {
      if (refuses(finding)) tell(drift_line(map, finding));
    }
  } else {
    print(format == "--json" ? drift_json(map, report) : drift_listing(map, report));
  }
  return std::ranges::any_of(report.findings, refuses) ? Exit::refused : Exit::done;
}

}  // namespace

Command drift_command() {
  return {"drift",
          "Report changes made on one release line and not on its siblings.",
          {
              {"--base", "REV", "The change is from the merge base with this revision."},
              {"--since", "REV", "The change is from this revision itself."},
              {"--head", "REV", "The commit to examine, and to read the map from. Default: HEAD."},
              {"--strict", "", "Exit with 1 on any finding, not only on a shared file."},
              {"--json", "", "Print the findings as JSON."},
              {"--patch", "", "Print the change rewritten for the sibling roots, for git apply."},
          },
          run_drift,
          "ciplan drift --base origin/main\nciplan drift --base origin/main --patch | git apply --3way"};
}

}  // namespace ciplan::cli
