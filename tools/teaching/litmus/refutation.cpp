#include "tools/teaching/litmus/refutation.hpp"

#include <set>
#include <tuple>

#include "tools/teaching/litmus/candidates.hpp"

namespace uvasim::litmus {
namespace {

constexpr std::size_t most_cases = 4;
constexpr std::size_t most_ways_tried = 200;

EventPair turned(EventPair pair) { return {pair.second, pair.first}; }

/// Keeps the most instructive of the first ways to the outcome.
class Refuter : public CandidateJudge {
 public:
  Refuter(const Test& test, Budget& budget) : test_(test), budget_(budget) {}

  bool admits(Execution& execution) override {
    return test_.asks_about(execution.outcome()) != false;
  }

  void take(const Execution& execution) override {
    Refutation refutation;
    add_cases(execution, {}, refutation);
    if (ways_++ == 0 || merit(refutation) > merit(best)) best = std::move(refutation);
    best.has_other_ways = ways_ > 1;
  }

  bool has_enough() const override { return ways_ >= most_ways_tried; }

  Refutation best;

 private:
  /// Values that are known beat those out of thin air, and a cycle through several threads beats
  /// a load that merely sees its own thread's future.
  std::tuple<bool, bool, std::size_t> merit(const Refutation& refutation) const {
    const Refutation::Case& first = refutation.cases.at(0);
    std::set<std::size_t> threads;
    for (const Edge& edge : first.cycle) {
      threads.insert(first.execution.graph->events[edge.from].thread);
    }
    return {test_.asks_about(first.execution.outcome()) == true, first.rule != Rule::no_thin_air,
            threads.size()};
  }

  bool fails_with(const Execution& execution, EventPair pair) {
    budget_.spend(work_of_orders(*execution.graph));
    const Execution next = with_order(execution, pair);
    return first_violation(next, Orders(next, Model::ptx), Model::ptx).has_value();
  }

  /// The open pair that fails at once in the most directions.
  EventPair decisive_pair(const Execution& execution, const Relation& open) {
    EventPair decisive = open.first_pair().value();
    for (const std::size_t from : Members{open.sources()}) {
      for (const std::size_t to : Members{open.after(from)}) {
        if (!fails_with(execution, {from, to})) continue;
        decisive = {from, to};
        if (fails_with(execution, turned(decisive))) return decisive;
      }
    }
    return decisive;
  }

  void add_cases(const Execution& execution, const std::vector<EventPair>& assumed,
                 Refutation& refutation) {
    if (refutation.cases.size() == most_cases) {
      refutation.has_more_cases = true;
      return;
    }
    budget_.spend(work_of_orders(*execution.graph));
    const Orders orders(execution, Model::ptx);
    if (const auto violation = first_violation(execution, orders, Model::ptx)) {
      refutation.cases.push_back(
          {execution, assumed, violation->rule, cycle_of(execution, orders, *violation)});
      return;
    }
    const EventPair pair = decisive_pair(execution, open_pairs(execution, orders, Model::ptx));
    for (const EventPair& way : {pair, turned(pair)}) {
      std::vector<EventPair> more = assumed;
      more.push_back(way);
      add_cases(with_order(execution, way), more, refutation);
    }
  }

  const Test& test_;
  Budget& budget_;
  std::size_t ways_ = 0;
};

}  // namespace

Refutation refute(const Test& test, const Unrolled& unrolled, Budget budget) {
  Refuter refuter(test, budget);
  try {
    search_candidates(test, unrolled, budget, refuter);
  } catch (const TooLarge&) {
    refuter.best.is_unfinished = true;
  }
  return std::move(refuter.best);
}

}  // namespace uvasim::litmus
