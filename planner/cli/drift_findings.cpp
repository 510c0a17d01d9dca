#include "cli/drift_findings.h"

#include "git/worktree/directory_files.h"

namespace ciplan::cli {
namespace {

std::vector<DriftFinding> drift_since(const git::Repository& repository, const Map& map,
                                      const std::optional<ObjectId>& base_tree, const ListRoot& head) {
  const ListRoot base = base_tree ? git::files_in_tree(repository, *base_tree) : head;
  return compare_lines(map, read_line_roots(map, base, head));
}

}  // namespace

std::vector<DriftFinding> find_drift(const git::Repository& repository, const Map& map,
                                     const std::optional<ObjectId>& base_tree, const ObjectId& head_tree) {
  return drift_since(repository, map, base_tree, git::files_in_tree(repository, head_tree));
}

std::vector<DriftFinding> find_drift_in_work_tree(const git::Repository& repository, const Map& map,
                                                  const std::optional<ObjectId>& base_tree) {
  return drift_since(repository, map, base_tree, git::files_in_work_tree(repository));
}

}  // namespace ciplan::cli
