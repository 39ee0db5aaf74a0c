#pragma once

#include <vector>

#include "tools/teaching/litmus/budget.hpp"
#include "tools/teaching/litmus/cycles.hpp"

namespace uvasim::litmus {

/// Why PTX forbids what a test asks about.
struct Refutation {
  /// A way to order the writes and fences, and the rule that it breaks.
  struct Case {
    Execution execution;
    std::vector<EventPair> assumed;
    Rule rule;
    std::vector<Edge> cycle;
  };

  std::vector<Case>
      cases;  // of one way for the loads to return those values; none if there is none
  bool has_more_cases = false;
  bool has_other_ways = false;
  bool is_unfinished = false;  // the budget ran out
};

/// The test must ask about no outcome that PTX allows.
Refutation refute(const Test& test, const Unrolled& unrolled, Budget budget);

}  // namespace uvasim::litmus
