#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "tools/teaching/litmus/event_graph.hpp"

namespace uvasim::litmus {

using Values = std::vector<std::optional<Value>>;

/// Events, and as much as has been chosen of how they meet at run time. More choices can only
/// break more of a model's rules, so a search may give up at the first that breaks one.
struct Execution {
  explicit Execution(std::shared_ptr<const EventGraph> of);

  /// Lets `read` return what `write` wrote. False if a thread would then leave its path.
  bool read_from(std::size_t read, std::size_t write);

  std::optional<Value> value_of(std::size_t event) const {
    return values[graph->events[event].value];
  }
  /// The final value of each of Test::observed.
  Values outcome() const;

  std::shared_ptr<const EventGraph> graph;
  Relation sources;   // from a read to the write that it reads
  Relation barriers;  // from an arrival to the departures that waited for it
  Relation fence_order;
  Relation write_order;
  EventSet final_writes = 0;  // one for each observed location
  Values values;              // of the terms

 private:
  std::optional<Value> evaluate(const Term& term) const;
};

}  // namespace uvasim::litmus
