#pragma once

#include <cstddef>
#include <cstdint>

// What we assume of NVIDIA's assembler. It is the same for all chips, but for the latencies that it
// fills, which are those of the SM: see Kernel::timing.
namespace uvasim::ptx::assembler {

inline constexpr std::int64_t rounds_in_one = 4;      // of an unrolled loop
inline constexpr std::size_t longest_unrolled = 28;   // operations in a round
inline constexpr std::size_t longest_predicated = 7;  // operations that take the place of a branch
inline constexpr std::size_t shared_merge_reach = 256;  // between loads that become one
inline constexpr std::size_t overtaking_reach = 24;     // stands for the registers that it takes

}  // namespace uvasim::ptx::assembler
