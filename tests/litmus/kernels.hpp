#pragma once

#include <string>

#include "tools/teaching/litmus/analysis.hpp"

namespace uvasim::litmus {

inline constexpr int trials = 96;
inline constexpr int bytes_per_trial = 128;
inline constexpr int forbidden_bit = 31;

/// A test as PTX, whose kernels take a buffer for each location and then one for the registers.
/// `gpuN` runs the threads of that GPU, a warp for each, `trials` times with varying head starts.
/// `tally` takes one more, in which it sets the bit of each outcome seen, or `forbidden_bit`.
std::string kernels_of(const Test& test, const Analysis& analysis);

}  // namespace uvasim::litmus
