#include "tools/teaching/litmus/candidates.hpp"

#include "tools/teaching/litmus/barriers.hpp"

namespace uvasim::litmus {
namespace {

/// The writes that may give the next observed location its final value.
EventSet next_finalists(const Execution& execution) {
  for (const Observed& observed : execution.graph->test.observed) {
    if (observed.thread) continue;
    const EventSet writes = execution.graph->writes_to(observed.index);
    if ((writes & execution.final_writes) != 0) continue;
    const EventSet after_initial = writes & (writes - 1);
    return after_initial != 0 ? after_initial : writes;
  }
  return 0;
}

/// The reads that are known to flow into an observed value or a branch.
EventSet reads_behind_outcome(const Execution& execution) {
  const EventGraph& graph = *execution.graph;
  EventSet reads = 0;
  for (std::size_t index = 0; index < graph.observed_terms.size(); ++index) {
    if (!graph.test.observed[index].thread) continue;
    reads |= graph.terms[graph.observed_terms[index]].reads;
  }
  for (const Guard& guard : graph.guards) reads |= graph.terms[guard.term].reads;
  const EventSet writes = execution.final_writes | execution.sources.after_any(graph.reads);
  EventSet feeding = 0;
  for (const std::size_t write : Members{writes}) {
    feeding |= graph.terms[graph.events[write].value].reads;
  }
  feeding &= ~execution.sources.sources();
  return feeding != 0 ? feeding : reads;
}

/// The judge hears of an outcome early if the choices that decide it come first.
void explore(Execution execution, bool has_barriers, Budget& budget, CandidateJudge& judge) {
  const EventGraph& graph = *execution.graph;
  budget.spend(50 + graph.terms.size() + 4 * graph.test.observed.size() +
               graph.test.condition.steps.size() + graph.test.filter.steps.size());
  if (judge.has_enough() || !judge.admits(execution)) return;

  const EventSet unresolved = graph.reads & ~execution.sources.sources();
  if (!has_barriers && (unresolved == 0 || barriers_are_known(execution))) {
    for (const Relation& way : ways_to_open_barriers(execution, budget)) {
      execution.barriers = way;
      explore(execution, true, budget, judge);
    }
  } else if (const EventSet finalists = next_finalists(execution)) {
    const EventSet chosen = execution.final_writes;
    for (const std::size_t write : Members{finalists}) {
      execution.final_writes = chosen | only(write);
      explore(execution, has_barriers, budget, judge);
    }
  } else if (unresolved != 0) {
    const EventSet urgent = unresolved & reads_behind_outcome(execution);
    const std::size_t read = first_of(urgent != 0 ? urgent : unresolved);
    for (const std::size_t write : Members{graph.same_location.after(read) & graph.writes}) {
      Execution next = execution;
      if (next.read_from(read, write)) explore(std::move(next), has_barriers, budget, judge);
      budget.spend(20 + graph.terms.size());
    }
  } else {
    judge.take(execution);
  }
}

/// Steps like an odometer. False after the last combination.
bool next_combination(const Unrolled& unrolled, std::vector<const Path*>& paths) {
  for (std::size_t thread = 0; thread < paths.size(); ++thread) {
    if (paths[thread]++ != &unrolled.threads[thread].back()) return true;
    paths[thread] = unrolled.threads[thread].data();
  }
  return false;
}

}  // namespace

void search_candidates(const Test& test, const Unrolled& unrolled, Budget& budget,
                       CandidateJudge& judge) {
  std::vector<const Path*> paths;
  for (const std::vector<Path>& choices : unrolled.threads) {
    if (choices.empty()) return;
    paths.push_back(choices.data());
  }
  do {
    const auto graph = std::make_shared<const EventGraph>(test, paths);
    budget.spend(4 * work_of_orders(*graph) + graph->terms.size());
    explore(Execution(graph), graph->arrivals == 0, budget, judge);
  } while (!judge.has_enough() && next_combination(unrolled, paths));
}

}  // namespace uvasim::litmus
