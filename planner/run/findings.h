// Compares the files that a step has read with those that the map says would select it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/plan/classify.h"
#include "support/tree.h"

namespace ciplan::run {

// The files that a command has read, and that would not have selected it.
struct Finding {
  std::string reader;  // A task, or the work of a workspace's root.
  TaskId task;         // The one that the files should select.
  std::set<std::string> paths;
};

using Findings = std::vector<Finding>;

class ReadChecker {
 public:
  // Only the tree's files count. Both must outlive this.
  ReadChecker(const Map& map, const Tree& tree) : map_(map), tree_(tree), classifier_(map) {}

  // The command runs whenever one of the tasks is selected. What it finds goes to the first of them. With
  // `may_read_own_tests`, a build may read its package's tests, as a type checker does.
  void check(const std::string& reader, const std::vector<TaskId>& tasks, const std::set<std::string>& reads,
             bool may_read_own_tests);

  [[nodiscard]] const Findings& findings() const { return findings_; }

 private:
  [[nodiscard]] bool is_waived(const Verdict& verdict, TaskId task, bool may_read_own_tests) const;

  const Map& map_;
  const Tree& tree_;
  Classifier classifier_;
  Findings findings_;
};

// The first lines of an entry to merge into the map's `packages`: the name, and the root unless the map has that entry.
std::string package_entry_start(const Map& map, const std::string& name, const std::optional<std::string>& root);

// YAML to merge into the map, after which each of the files selects its task.
std::string lines_to_add(const Map& map, const Findings& findings);

}  // namespace ciplan::run
