#pragma once

#include "tools/teaching/litmus/budget.hpp"
#include "tools/teaching/litmus/execution.hpp"

namespace uvasim::litmus {

/// Steers a search through executions.
class CandidateJudge {
 public:
  virtual ~CandidateJudge() = default;

  /// Whether to go on from the choices so far. May add choices that they imply.
  virtual bool admits(Execution& execution) = 0;
  /// All is chosen but the order of writes and of fences.
  virtual void take(const Execution& execution) = 0;
  virtual bool has_enough() const = 0;
};

/// Tries each path of each thread, each final write, each source of each read, and each way for the
/// barriers to open. Throws TooLarge.
void search_candidates(const Test& test, const Unrolled& unrolled, Budget& budget,
                       CandidateJudge& judge);

/// What it costs to work out an execution's orders, or its graph.
inline std::uint64_t work_of_orders(const EventGraph& graph) {
  return 400 + graph.events.size() * graph.events.size();
}

}  // namespace uvasim::litmus
