#include "github/outputs.h"

#include <algorithm>

#include "report/json/plan_json.h"
#include "support/text.h"

namespace ciplan::github {
namespace {

void write_run(JsonWriter& json, const Map& map, const Plan& plan) {
  json.begin_object();
  for (const MatrixId id : map.matrices.ids()) json.key(map.matrices[id].name).boolean(!plan.jobs[id].empty());
  json.end_object();
}

void write_sources(JsonWriter& json, const Map& map, const Plan& plan) {
  json.begin_object();
  for (const PlannedTask& task : plan.tasks) {
    if (task.action == Action::reuse) json.key(map.tasks[task.task].id).string(task.run_id);
    if (task.action == Action::published) json.key(map.tasks[task.task].id).string(name_of(task.action));
  }
  json.end_object();
}

void check_job_counts(const Map& map, const Plan& plan) {
  std::vector<Problem> problems;
  for (const MatrixId id : map.matrices.ids()) {
    if (plan.jobs[id].size() > max_matrix_jobs)
      problems.push_back(too_many_jobs(map.matrices[id], plan.jobs[id].size()));
  }
  if (!problems.empty()) throw Error(Exit::bad_input, problems);
}

}  // namespace

std::string step_outputs(const Map& map, const Plan& plan, const std::string& plan_file) {
  check_job_counts(map, plan);
  if (plan_file.find_first_of("\r\n") != std::string::npos) {
    throw Error(Exit::bad_input, concat("the plan file's name ", in_quotes(plan_file), " holds a line break"),
                "choose another with --plan-file");
  }
  const auto json_of = [&](const auto& write) {
    JsonWriter json;
    write(json, map, plan);
    return json.take();
  };
  const std::vector<std::pair<std::string_view, std::string>> outputs = {
      {"matrices", json_of(write_matrices)},     {"run", json_of(write_run)},
      {"mode", std::string(name_of(plan.mode))}, {"releases", json_of(write_releases)},
      {"sources", json_of(write_sources)},       {"plan-file", plan_file},
  };
  std::string lines;
  for (const auto& [name, value] : outputs) lines += concat(name, '=', value, '\n');
  // No text has more UTF-16 units than UTF-8 bytes.
  if (lines.size() <= max_output_characters) return lines;
  const auto largest = std::ranges::max_element(outputs, {}, [](const auto& output) { return output.second.size(); });
  throw Error(Exit::bad_input,
              concat("the outputs take ", lines.size(), " bytes, ", largest->second.size(), " of them in '",
                     largest->first, "', and a job's outputs hold ", max_output_characters),
              "use fewer rows or columns, or split the plan over several jobs with --set");
}

}  // namespace ciplan::github
