// Spreads the running tasks over the matrices.
#include <algorithm>

#include "engine/plan/draft.h"
#include "engine/plan/selection.h"
#include "engine/plan/shards.h"
#include "support/text.h"

namespace ciplan {
namespace {

std::string job_name(const Row& row, std::string_view subject) {
  for (const Value& column : row.columns) {
    if (column.key.size() == 4 && lowercase(column.key) == "name") return column.text;
  }
  return row.label.empty() ? std::string(subject) : concat(subject, " (", row.label, ')');
}

void add_jobs_per_line(const Draft& draft, RowId row, const std::vector<TaskId>& tasks, std::vector<Job>& jobs) {
  const Map& map = draft.map;
  const std::string& matrix = map.matrices[map.rows[row].matrix].name;
  const size_t earlier = jobs.size();
  for (const LineId line : map.lines_fitting(row)) {
    std::vector<TaskId> own;
    std::ranges::copy_if(tasks, std::back_inserter(own),
                         [&](TaskId task) { return map.unit_of(task).line.value_or(line) == line; });
    const bool has_own_task = std::ranges::any_of(own, [&](TaskId task) { return map.unit_of(task).line.has_value(); });
    if (own.empty() || (!has_own_task && contradicts(map, map.lines[line].filter, draft.request.settings))) continue;
    jobs.push_back({job_name(map.rows[row], concat(matrix, '@', map.lines[line].name)), row, line, std::move(own)});
  }
  if (jobs.size() == earlier) jobs.push_back({job_name(map.rows[row], matrix), row, std::nullopt, tasks});
}

void add_shards(const Map& map, RowId row, const std::string& subject, const std::vector<std::vector<TaskId>>& shards,
                std::vector<Job>& jobs) {
  if (map.matrix_of(row).shards == 1) {
    jobs.push_back({job_name(map.rows[row], subject), row, std::nullopt, shards.front()});
    return;
  }
  const auto count = static_cast<uint32_t>(shards.size());
  for (uint32_t shard = 1; shard <= count; ++shard) {
    jobs.push_back({job_name(map.rows[row], concat(subject, ' ', shard, '/', count)), row, std::nullopt,
                    shards[shard - 1], shard, count});
  }
}

void add_jobs_per_workspace(const Map& map, RowId row, const std::vector<TaskId>& tasks, std::vector<Job>& jobs) {
  const Matrix& matrix = map.matrix_of(row);
  std::map<uint32_t, std::vector<TaskId>> by_workspace;
  for (const TaskId task : tasks) by_workspace[map.unit_of(task).workspace].push_back(task);
  for (const auto& [workspace, own] : by_workspace) {
    add_shards(map, row, concat(matrix.name, ": ", map.workspaces[workspace].name),
               make_shards(map, own, matrix.shards, Together::package), jobs);
  }
}

std::vector<Job> jobs_of(const Draft& draft, const Matrix& matrix, const Table<RowId, std::vector<TaskId>>& running) {
  const Map& map = draft.map;
  std::vector<Job> jobs;
  const std::vector<TaskId>* sharded = nullptr;  // Most rows have the same tasks.
  std::vector<std::vector<TaskId>> shards;
  for (const RowId row : matrix.rows) {
    const std::vector<TaskId>& tasks = running[row];
    if (tasks.empty()) continue;
    if (matrix.per == JobPer::line) {
      add_jobs_per_line(draft, row, tasks, jobs);
    } else if (matrix.per == JobPer::row) {
      if (sharded == nullptr || *sharded != tasks) shards = make_shards(map, tasks, matrix.shards);
      sharded = &tasks;
      add_shards(map, row, matrix.name, shards, jobs);
    } else if (matrix.per == JobPer::workspace) {
      add_jobs_per_workspace(map, row, tasks, jobs);
    } else {
      for (const TaskId task : tasks)
        jobs.push_back({job_name(map.rows[row], map.tasks[task].id), row, map.unit_of(task).line, {task}});
    }
  }
  return jobs;
}

Digest job_fingerprint(const Draft& draft, const Job& job) {
  Sha256 hash;
  hash.text(job.line ? draft.map.lines[*job.line].name : "");
  for (const TaskId task : job.tasks) hash.bytes(draft.request.fingerprints->of(task, job.row));
  return hash.digest();
}

std::vector<ArtifactSource> job_sources(const Draft& draft, const Job& job, FilterId filter) {
  std::vector<ArtifactSource> sources;
  std::vector<bool> seen;
  for (const TaskId task : job.tasks) {
    draft.map.needs.visit_named(task, seen, [&](TaskId needed) {
      if (const auto taken = draft.sources.find({needed, filter}); taken != draft.sources.end()) {
        sources.push_back(taken->second);
      } else if (!draft.needed_rows(needed, filter).empty()) {
        sources.push_back({needed});
      }
    });
  }
  std::ranges::sort(sources, {}, &ArtifactSource::task);
  return sources;
}

// On a long chain of dependencies, each job needs all that come before it.
void check_source_count(const Matrix& matrix, size_t count) {
  constexpr size_t limit = 1'000'000;
  if (count <= limit) return;
  throw Error(Exit::bad_input,
              concat("the jobs of ", in_quotes(matrix.name), " take the plan past the limit of ", limit, " sources"),
              "give the matrix 'per: row', or remove its 'needs_rows'");
}

}  // namespace

void make_jobs(Draft& draft) {
  const Map& map = draft.map;
  Table<RowId, std::vector<TaskId>> running(map.rows.size());
  for (const TaskId task : map.task_order) {
    for (const RowId row : draft.tasks[task].rows) running[row].push_back(task);
  }
  size_t sources = 0;
  for (const Matrix& matrix : map.matrices) {
    std::vector<Job> jobs = jobs_of(draft, matrix, running);
    for (Job& job : jobs) {
      if (draft.request.fingerprints != nullptr) job.fingerprint = job_fingerprint(draft, job);
      if (const std::optional<FilterId> filter = map.rows[job.row].needs)
        job.sources = job_sources(draft, job, *filter);
      sources += job.sources.size();
      check_source_count(matrix, sources);
    }
    if (jobs.size() > max_matrix_jobs) draft.plan.warnings.push_back(too_many_jobs(matrix, jobs.size()));
    draft.plan.jobs.add(std::move(jobs));
  }
}

Problem too_many_jobs(const Matrix& matrix, size_t jobs) {
  return {
      concat("the matrix ", in_quotes(matrix.name), " has ", jobs, " jobs, and GitHub runs at most ", max_matrix_jobs),
      concat("give it 'per: row' and 'shards', with rows times shards at most ", max_matrix_jobs, ", or split it")};
}

}  // namespace ciplan
