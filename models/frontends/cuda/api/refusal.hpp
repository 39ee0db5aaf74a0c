#pragma once

#include "sim/formats/cuda/runtime_errors.hpp"

namespace uvasim::runtime {

using cuda::Error;

/// Thrown to end a call with one of CUDA's errors.
struct Refusal {
  Error error;
};

inline void require(bool holds, Error otherwise = Error::invalid_value) {
  if (!holds) throw Refusal{otherwise};
}

}  // namespace uvasim::runtime
