#include "tools/teaching/litmus/barriers.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace uvasim::litmus {
namespace {

constexpr std::uint64_t work_of_a_way = 50'000;  // high, because each is kept in memory

/// The arrivals that meet: a block's nth at a barrier of one number and name.
auto meetings_of(const Execution& execution) {
  const EventGraph& graph = *execution.graph;
  using Barrier = std::array<Value, 3>;
  std::map<std::pair<Barrier, std::size_t>, int> uses_by_thread;
  std::map<std::pair<Barrier, int>, EventSet> by_use;
  for (const std::size_t arrival : Members{graph.arrivals}) {
    const Event& event = graph.events[arrival];
    const std::size_t block = first_of(graph.same_block_and_proxy.after(arrival));
    const Barrier barrier{static_cast<Value>(block), event.instruction->operands[0].constant,
                          execution.value_of(arrival).value_or(0)};
    by_use[{barrier, uses_by_thread[{barrier, event.thread}]++}] |= only(arrival);
  }
  return by_use;
}

/// Adds to `ways` a copy of `way` for each choice of `missing` more arrivals from `candidates`.
void add_quorums(const Relation& way, EventSet candidates, Value missing, EventSet departures,
                 std::vector<Relation>& ways, Budget& budget) {
  if (missing == 0) {
    ways.push_back(way);
    return;
  }
  for (; std::popcount(candidates) >= missing; candidates &= candidates - 1) {
    if (std::popcount(candidates) > missing) budget.spend(work_of_a_way);
    Relation with_next = way;
    with_next.add_all(first_of(candidates), departures);
    add_quorums(with_next, candidates & (candidates - 1), missing - 1, departures, ways, budget);
  }
}

}  // namespace

bool barriers_are_known(const Execution& execution) {
  for (const std::size_t arrival : Members{execution.graph->arrivals}) {
    const Event& event = execution.graph->events[arrival];
    if (!execution.values[event.value] || !execution.values[event.quorum]) return false;
  }
  return true;
}

std::vector<Relation> ways_to_open_barriers(const Execution& execution, Budget& budget) {
  std::vector<Relation> ways(1);
  for (const auto& [use, arrivals] : meetings_of(execution)) {
    EventSet departures = 0;
    Value quorum = 0;
    for (const std::size_t arrival : Members{arrivals}) {
      const Event& event = execution.graph->events[arrival];
      quorum = std::max(quorum, execution.values[event.quorum].value_or(0));
      if (event.instruction->kind == Instruction::Kind::barrier_sync) {
        departures |= only(arrival + 1);
      }
    }
    if (departures == 0) continue;
    if (quorum == 0) quorum = std::popcount(arrivals);
    std::vector<Relation> longer;
    for (const Relation& way : ways) add_quorums(way, arrivals, quorum, departures, longer, budget);
    ways = std::move(longer);
  }
  return ways;
}

}  // namespace uvasim::litmus
