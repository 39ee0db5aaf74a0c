#include "tools/teaching/litmus/model.hpp"

namespace uvasim::litmus {
namespace {

/// The accesses that are sure to see memory as it is at any of `points` in base causality order.
/// One through another proxy needs that proxy's fence, in its own block, on the way.
EventSet accesses_from(const EventGraph& graph, const Relation& base, EventSet points) {
  EventSet accesses = points & graph.generic;
  for (const std::size_t fence : Members{points & graph.proxy_fences}) {
    accesses |= base.after(fence) & graph.same_block_and_proxy.after(fence);
  }
  return accesses;
}

Relation preserved_by_proxies(const EventGraph& graph, const Relation& base) {
  EventSet alias_fences = 0;
  for (const std::size_t fence : Members{graph.proxy_fences}) {
    if (graph.events[fence].instruction->proxy == Proxy::generic) alias_fences |= only(fence);
  }
  Relation preserved;
  for (const std::size_t access : Members{graph.same_address.sources()}) {
    const EventSet alike = base.after(access) & graph.same_block_and_proxy.after(access);
    const EventSet in_memory = contains(graph.generic, access)
                                   ? base.after(access)
                                   : base.after_any(alike & graph.proxy_fences);
    preserved.add_all(
        access, graph.same_address.after(access) & (alike | accesses_from(graph, base, in_memory)));
    preserved.add_all(access,
                      graph.same_location.after(access) &
                          accesses_from(graph, base, base.after_any(in_memory & alias_fences)));
  }
  return preserved;
}

void derive_causality(const Execution& execution, Orders& orders) {
  const EventGraph& graph = *execution.graph;
  const Relation strong_reads = orders.reads_from & graph.morally_strong;
  orders.observation = strong_reads | strong_reads.then(graph.atomic).closure().then(strong_reads);
  orders.release_acquire =
      graph.release.then(orders.observation).then(graph.acquire) & graph.morally_strong;
  orders.base_causality =
      (graph.program_order | orders.release_acquire | execution.fence_order | execution.barriers)
          .closure();
  orders.preserved = preserved_by_proxies(graph, orders.base_causality);
  orders.causality = orders.preserved | orders.observation.then(orders.preserved);
}

std::optional<EventPair> overwritten_final_write(const Execution& execution, const Orders& orders) {
  for (const std::size_t write : Members{execution.final_writes & orders.coherence.sources()}) {
    return EventPair{write, first_of(orders.coherence.after(write))};
  }
  return std::nullopt;
}

/// The read of an atomic operation, and a write that comes between its source and its own write.
std::optional<EventPair> interrupted_atomic(const EventGraph& graph, const Orders& orders) {
  for (const std::size_t read : Members{graph.atomic.sources()}) {
    const EventSet missed = orders.reads_before.after(read) & orders.strong.after(read);
    for (const std::size_t write : Members{missed}) {
      if (orders.coherence.has(write, read + 1)) return EventPair{read, write};
    }
  }
  return std::nullopt;
}

}  // namespace

Orders::Orders(const Execution& execution, Model model)
    : strong(model == Model::ptx ? execution.graph->morally_strong
                                 : execution.graph->same_location),
      reads_from(execution.sources.inverse()),
      chosen_coherence(execution.write_order | execution.graph->initial_first) {
  const EventGraph& graph = *execution.graph;
  if (model == Model::ptx) derive_causality(execution, *this);

  for (const std::size_t last : Members{execution.final_writes}) {
    const EventSet rivals = strong.after(last) & graph.write_pairs.after(last) & ~only(last);
    for (const std::size_t write : Members{rivals}) chosen_coherence.add(write, last);
  }
  coherence = (chosen_coherence | (causality & graph.write_pairs)).closure();
  reads_before = execution.sources.then(coherence);

  if (model == Model::sequential) {
    causality = (graph.program_order | execution.barriers | reads_from | coherence | reads_before)
                    .closure();
  }
}

std::optional<Violation> first_violation(const Execution& execution, const Orders& orders,
                                         Model model) {
  const EventGraph& graph = *execution.graph;
  std::optional<Violation> found;
  const auto breaks = [&](Rule rule, const std::optional<EventPair>& events) {
    if (events) found = Violation{rule, *events};
    return events.has_value();
  };
  const auto cycle_in = [](const Relation& relation) { return relation.closure().first_loop(); };

  if (model == Model::sequential) {
    if (!breaks(Rule::sequential, orders.causality.first_loop())) {
      breaks(Rule::atomicity, interrupted_atomic(graph, orders));
    }
    return found;
  }
  if (const auto loop = orders.base_causality.first_loop()) {
    if (!breaks(Rule::deadlock, cycle_in(graph.program_order | execution.barriers))) {
      breaks(Rule::acyclic_causality, loop);
    }
    return found;
  }
  const Relation communication = orders.reads_from | orders.reads_before;
  if (breaks(Rule::no_thin_air, cycle_in(orders.reads_from | graph.dependency)) ||
      breaks(Rule::coherence, orders.coherence.first_loop()) ||
      breaks(Rule::final_value, overwritten_final_write(execution, orders)) ||
      breaks(Rule::causality, (orders.causality & communication.inverse()).first_pair()) ||
      breaks(Rule::atomicity, interrupted_atomic(graph, orders))) {
    return found;
  }
  const Relation in_thread = graph.program_order & graph.same_address;
  breaks(Rule::sequential_per_location,
         cycle_in((in_thread | communication | orders.coherence) & graph.morally_strong));
  return found;
}

Relation open_pairs(const Execution& execution, const Orders& orders, Model model) {
  const EventGraph& graph = *execution.graph;
  Relation needed = graph.write_pairs & orders.strong;
  Relation ordered = orders.coherence;
  if (model == Model::ptx) {
    needed |= graph.fence_pairs;
    ordered |= orders.base_causality & graph.fence_pairs;
  }
  ordered |= ordered.inverse();
  for (const std::size_t event : Members{needed.sources()}) ordered.add(event, event);
  return needed - ordered;
}

Execution with_order(Execution execution, EventPair pair) {
  const bool are_writes = contains(execution.graph->writes, pair.first);
  (are_writes ? execution.write_order : execution.fence_order).add(pair.first, pair.second);
  return execution;
}

Relation forced_pairs(const Execution& execution, const Orders& orders) {
  const EventGraph& graph = *execution.graph;
  const Relation known_to_reader = orders.causality.then(execution.sources);
  const Relation missed_by_atomic = graph.atomic.inverse().then(orders.reads_before);
  Relation settled = orders.coherence;
  for (const std::size_t write : Members{graph.writes}) settled.add(write, write);
  return (graph.write_pairs & orders.strong &
          (orders.causality | known_to_reader | missed_by_atomic)) -
         settled;
}

}  // namespace uvasim::litmus
