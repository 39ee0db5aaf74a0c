#pragma once

#include <optional>
#include <set>

#include "tools/teaching/litmus/budget.hpp"
#include "tools/teaching/litmus/model.hpp"

namespace uvasim::litmus {

struct Allowed {
  std::set<Values> outcomes;
  std::optional<Execution> example;  // of what the test asks about
};

/// Throws TooLarge.
Allowed allowed_by(Model model, const Test& test, const Unrolled& unrolled, Budget& budget);

}  // namespace uvasim::litmus
