#include "tools/teaching/litmus/cycles.hpp"

#include <algorithm>
#include <deque>

namespace uvasim::litmus {
namespace {

using Edges = std::vector<Edge>;

struct Layer {
  Link link;
  Relation pairs;
};

/// At least one edge, or none if there is no way.
Edges shortest_way(std::size_t from, std::size_t to, const std::vector<Layer>& layers) {
  std::array<Edge, most_events> reached_by{};
  EventSet reached = 0;
  for (std::deque<std::size_t> waiting{from}; !contains(reached, to); waiting.pop_front()) {
    if (waiting.empty()) return {};
    for (const Layer& layer : layers) {
      for (const std::size_t next : Members{layer.pairs.after(waiting.front()) & ~reached}) {
        reached |= only(next);
        reached_by[next] = {waiting.front(), next, layer.link};
        waiting.push_back(next);
      }
    }
  }
  Edges way{reached_by[to]};
  while (way.back().from != from) way.push_back(reached_by[way.back().from]);
  std::ranges::reverse(way);
  return way;
}

Edges shortest_cycle(const std::vector<Layer>& layers) {
  Edges best;
  for (std::size_t event = 0; event < most_events; ++event) {
    Edges cycle = shortest_way(event, event, layers);
    if (!cycle.empty() && (best.empty() || cycle.size() < best.size())) best = std::move(cycle);
  }
  return best;
}

Edges joined(Edges first, const Edges& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::vector<Layer> base_layers(const Execution& execution, const Orders& orders) {
  return {{Link::program_order, execution.graph->program_order},
          {Link::release_acquire, orders.release_acquire},
          {Link::barrier, execution.barriers},
          {Link::fence_order, execution.fence_order}};
}

std::vector<Layer> communication_layers(const Execution& execution, const Orders& orders) {
  return {{Link::program_order, execution.graph->program_order},
          {Link::barrier, execution.barriers},
          {Link::reads_from, orders.reads_from},
          {Link::coherence, orders.coherence},
          {Link::reads_before, orders.reads_before}};
}

Edges causality_way(const Execution& execution, const Orders& orders, std::size_t from,
                    std::size_t to) {
  if (orders.preserved.has(from, to)) return shortest_way(from, to, base_layers(execution, orders));
  const std::size_t observer =
      first_of(orders.observation.after(from) & orders.preserved.inverse().after(to));
  const Link link = orders.reads_from.has(from, observer) ? Link::reads_from : Link::observation;
  return joined({{from, observer, link}},
                shortest_way(observer, to, base_layers(execution, orders)));
}

/// Spells out each step of coherence order that causality order demands.
Edges coherence_way(const Execution& execution, const Orders& orders, std::size_t from,
                    std::size_t to) {
  const std::vector<Layer> layers{
      {Link::observation, orders.causality & execution.graph->write_pairs},
      {Link::coherence, orders.chosen_coherence}};
  Edges way;
  for (const Edge& edge : from == to ? shortest_cycle(layers) : shortest_way(from, to, layers)) {
    way = joined(std::move(way), edge.link == Link::coherence
                                     ? Edges{edge}
                                     : causality_way(execution, orders, edge.from, edge.to));
  }
  return way;
}

}  // namespace

std::vector<Edge> cycle_of(const Execution& execution, const Orders& orders,
                           const Violation& violation) {
  const EventGraph& graph = *execution.graph;
  const auto [first, second] = violation.events;
  switch (violation.rule) {
    case Rule::deadlock:
      return shortest_cycle(
          {{Link::program_order, graph.program_order}, {Link::barrier, execution.barriers}});
    case Rule::no_thin_air:
      return shortest_cycle(
          {{Link::dependency, graph.dependency}, {Link::reads_from, orders.reads_from}});
    case Rule::acyclic_causality: return shortest_cycle(base_layers(execution, orders));
    case Rule::coherence: return coherence_way(execution, orders, first, first);
    case Rule::final_value:
      return joined(coherence_way(execution, orders, first, second),
                    {{second, first, Link::final_value}});
    case Rule::causality: {
      const bool is_read = orders.reads_from.has(second, first);
      return joined(causality_way(execution, orders, first, second),
                    {{second, first, is_read ? Link::reads_from : Link::reads_before}});
    }
    case Rule::atomicity:
      return {{first, second, Link::reads_before},
              {second, first + 1, Link::coherence},
              {first + 1, first, Link::atomic}};
    case Rule::sequential_per_location: {
      std::vector<Layer> layers = communication_layers(execution, orders);
      for (Layer& layer : layers) {
        layer.pairs = layer.pairs & graph.morally_strong & graph.same_address;
      }
      return shortest_cycle(layers);
    }
    case Rule::sequential: return shortest_cycle(communication_layers(execution, orders));
  }
  return {};
}

}  // namespace uvasim::litmus
