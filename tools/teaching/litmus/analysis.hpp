#pragma once

#include <optional>
#include <vector>

#include "tools/teaching/litmus/refutation.hpp"

namespace uvasim::litmus {

struct Limits {
  unsigned repeats = 2;  // of a loop that neither just waits nor counts
  unsigned effort = 1;   // a second or two each
  std::uint64_t work_per_effort = 400'000'000;
};

struct Outcome {
  Values values;  // of Test::observed, all known
  bool is_sequential = false;
};

/// Refers to its test, which must outlive it.
struct Analysis {
  bool holds = false;
  std::vector<Outcome> outcomes;  // all that PTX allows, in order
  std::optional<unsigned> bound;  // Limits::repeats, if some loop could have repeated more often
  /// Of what the test asks about: an execution if that is allowed, or else why it is not.
  std::optional<Execution> example;
  Refutation refutation;
};

/// Throws an InputError if the test is too large to enumerate.
Analysis analyse(const Test& test, const Limits& limits = {});

}  // namespace uvasim::litmus
