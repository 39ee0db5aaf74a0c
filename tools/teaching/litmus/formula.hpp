#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tools/teaching/litmus/operation.hpp"

namespace uvasim::litmus {

/// A statement about final values, in postfix order. An empty one is true.
struct Formula {
  struct Step {
    enum class Kind : std::uint8_t { constant, observed, operation };
    Kind kind = Kind::constant;
    Value value = 0;  // or the index into Test::observed
    Operation operation = Operation::replace;
  };

  /// Unknown if the answer depends on a value that is.
  std::optional<bool> evaluate(std::span<const std::optional<Value>> observed) const;

  std::vector<Step> steps;
};

}  // namespace uvasim::litmus
