#pragma once

#include <cstdint>
#include <optional>

#include "tools/teaching/litmus/execution.hpp"

/// The chapter "Memory Consistency Model" of the PTX manual, in its own terms.
namespace uvasim::litmus {

enum class Model : std::uint8_t { ptx, sequential };

enum class Rule : std::uint8_t {
  deadlock,
  no_thin_air,
  acyclic_causality,
  coherence,
  final_value,
  causality,
  atomicity,
  sequential_per_location,
  sequential,
};

struct Violation {
  Rule rule;
  EventPair events;
};

/// The orders that follow from an execution's choices.
struct Orders {
  Orders(const Execution& execution, Model model);

  Relation strong;  // the pairs that the model takes as morally strong
  Relation reads_from;
  Relation observation;
  Relation release_acquire;
  Relation base_causality;
  Relation preserved;  // the part of base causality that proxies preserve, within a location
  Relation causality;
  Relation chosen_coherence;  // all that does not follow from causality or by transitivity
  Relation coherence;
  Relation reads_before;  // from a read to the writes that follow its source in coherence order
};

/// The first rule that the execution breaks, whatever else is chosen.
std::optional<Violation> first_violation(const Execution& execution, const Orders& orders,
                                         Model model);

/// The writes and the fences that must be ordered one way or the other, and are not yet.
Relation open_pairs(const Execution& execution, const Orders& orders, Model model);
Execution with_order(Execution execution, EventPair pair);

/// Open pairs of writes that would break a rule the other way round. Saves searching.
Relation forced_pairs(const Execution& execution, const Orders& orders);

}  // namespace uvasim::litmus
