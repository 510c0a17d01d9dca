// From tasks to the commands that do them, in order: the installs, then the builds and all that another task needs,
// and then the rest. Nothing is started here.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "run/unit_projects.h"

namespace ciplan::run {

// A task with a `command` runs once for each of its rows, which become variables.
using WantedTasks = std::map<TaskId, std::vector<Fields>>;

// A line of the final table: a task, an install, or the build or the tests of a workspace's root.
struct Item {
  std::string name;
  bool is_test = false;
  bool shows_no_tests = false;
  std::optional<TaskId> task = {};
  std::optional<std::string> workspace = {};  // Its directory, if this is work of a workspace's root.
};

struct Step {
  ecosystems::Command command;  // Without words, the step fails for the reason in `unknown`.
  std::string unknown = {};
  std::vector<size_t> items = {};
  std::vector<TaskId> tasks = {};  // It runs whenever one of these is selected. Empty for an install.
  bool stops_run = false;          // If it fails, since later steps count on it.
  bool is_built_in = false;        // The command is ciplan's own for that tool, and not the map's or the user's.
};

struct Schedule {
  std::vector<Item> items;
  std::vector<Step> steps;
};

struct ScheduleOptions {
  bool installs = false;
  bool shares_calls = true;  // Whether one call may take a list of packages.
};

// Adds the builds that a tool does not make by itself.
Schedule make_schedule(const Map& map, const UnitProjects& projects, WantedTasks wanted, ScheduleOptions options);

// The program and all its arguments.
std::vector<std::string> words_of(const ecosystems::Command& command);

}  // namespace ciplan::run
