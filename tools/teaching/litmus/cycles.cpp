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

class CycleFinder {
 public:
  CycleFinder(const Execution& execution, const Orders& orders)
      : execution_(execution), graph_(*execution.graph), orders_(orders) {}

  Edges find(const Violation& violation) const {
    const auto [first, second] = violation.events;
    switch (violation.rule) {
      case Rule::deadlock:
        return shortest_cycle(
            {{Link::program_order, graph_.program_order}, {Link::barrier, execution_.barriers}});
      case Rule::no_thin_air:
        return shortest_cycle(
            {{Link::dependency, graph_.dependency}, {Link::reads_from, orders_.reads_from}});
      case Rule::acyclic_causality: return shortest_cycle(base_layers());
      case Rule::coherence: return coherence_way(first, first);
      case Rule::final_value:
        return joined(coherence_way(first, second), {{second, first, Link::final_value}});
      case Rule::causality: {
        const bool is_read = orders_.reads_from.has(second, first);
        return joined(causality_way(first, second),
                      {{second, first, is_read ? Link::reads_from : Link::reads_before}});
      }
      case Rule::atomicity:
        return {{first, second, Link::reads_before},
                {second, first + 1, Link::coherence},
                {first + 1, first, Link::atomic}};
      case Rule::sequential_per_location: {
        std::vector<Layer> layers = communication_layers();
        for (Layer& layer : layers) {
          layer.pairs = layer.pairs & graph_.morally_strong & graph_.same_address;
        }
        return shortest_cycle(layers);
      }
      case Rule::sequential: return shortest_cycle(communication_layers());
    }
    return {};
  }

 private:
  std::vector<Layer> base_layers() const {
    return {{Link::program_order, graph_.program_order},
            {Link::release_acquire, orders_.release_acquire},
            {Link::barrier, execution_.barriers},
            {Link::fence_order, execution_.fence_order}};
  }

  std::vector<Layer> communication_layers() const {
    return {{Link::program_order, graph_.program_order},
            {Link::barrier, execution_.barriers},
            {Link::reads_from, orders_.reads_from},
            {Link::coherence, orders_.coherence},
            {Link::reads_before, orders_.reads_before}};
  }

  Edges causality_way(std::size_t from, std::size_t to) const {
    if (orders_.preserved.has(from, to)) return shortest_way(from, to, base_layers());
    const std::size_t observer =
        first_of(orders_.observation.after(from) & orders_.preserved.inverse().after(to));
    const Link link = orders_.reads_from.has(from, observer) ? Link::reads_from : Link::observation;
    return joined({{from, observer, link}}, shortest_way(observer, to, base_layers()));
  }

  /// Spells out each step of coherence order that causality order demands.
  Edges coherence_way(std::size_t from, std::size_t to) const {
    const std::vector<Layer> layers{{Link::observation, orders_.causality & graph_.write_pairs},
                                    {Link::coherence, orders_.chosen_coherence}};
    Edges way;
    for (const Edge& edge : from == to ? shortest_cycle(layers) : shortest_way(from, to, layers)) {
      way = joined(std::move(way),
                   edge.link == Link::coherence ? Edges{edge} : causality_way(edge.from, edge.to));
    }
    return way;
  }

  const Execution& execution_;
  const EventGraph& graph_;
  const Orders& orders_;
};

}  // namespace

std::vector<Edge> cycle_of(const Execution& execution, const Orders& orders,
                           const Violation& violation) {
  return CycleFinder(execution, orders).find(violation);
}

}  // namespace uvasim::litmus
