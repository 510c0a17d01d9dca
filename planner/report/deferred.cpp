#include "report/deferred.h"

#include "report/figures.h"
#include "support/text.h"

namespace ciplan {
namespace {

struct Deferred {
  size_t task_runs = 0;
  std::vector<std::string> matrices;
};

using DeferredByEvents = std::map<std::vector<Event>, Deferred>;

// Only a merge queue may not exist, so the list ends at the first that is none.
std::string later_runs(const std::vector<Event>& events) {
  std::string text;
  for (const Event event : events) {
    if (!text.empty()) text += ", or else to ";
    if (event != Event::merge_group)
      return text + (event == Event::push ? "the push after the merge" : "the next scheduled run");
    text += "the merge queue";
  }
  return text;
}

std::string sentences_of(const DeferredByEvents& all) {
  std::vector<std::string> sentences;
  for (const auto& [events, deferred] : all) {
    sentences.push_back(concat("Deferred to ", later_runs(events), ": ", amount(deferred.task_runs, "task run"),
                               deferred.matrices.empty() ? "" : concat(" (", join_some(deferred.matrices, 12), ')'),
                               '.'));
  }
  return join(sentences, " ");
}

}  // namespace

std::string deferred_sentence(const GatePlan& plan) {
  DeferredByEvents all;
  for (const GatePlan::Matrix& matrix : plan.matrices) {
    if (matrix.deferred != 0) all[matrix.deferred_to].task_runs += matrix.deferred;
  }
  return sentences_of(all);
}

std::string deferred_sentence(const Map& map, const Plan& plan) {
  DeferredByEvents all;
  for (const MatrixId id : map.matrices.ids()) {
    if (plan.deferred[id] == 0) continue;
    Deferred& deferred = all[map.matrices[id].events_deferred_to(*plan.event)];
    deferred.task_runs += plan.deferred[id];
    deferred.matrices.push_back(concat(map.matrices[id].name, ' ', with_commas(plan.deferred[id])));
  }
  return sentences_of(all);
}

}  // namespace ciplan
