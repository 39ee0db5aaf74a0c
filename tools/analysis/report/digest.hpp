#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sim/base/result/result.hpp"

namespace uvasim::report {

/// The repetitions of a step, taken together.
struct StepGroup {
  const StepResult* first = nullptr;
  bool details_differ = false;
  std::uint64_t count = 0;
  Time time{};  // summed
  std::uint64_t bytes = 0;
};

/// Groups steps of one name, and unnamed ones that are repetitions or do the same thing, in order
/// of first issue. Leaves out those that only order or check others.
std::vector<StepGroup> group_steps(std::span<const StepResult> steps);

struct HitRate {
  std::string owner;  // "gpu0"
  std::string part;   // "l2_tlb"
  Counter hits = 0;
  Counter lookups = 0;  // hits, misses and merged misses
};

/// One for each TLB or cache that was used, but none for one device's share of it.
std::vector<HitRate> hit_rates(std::span<const Statistic> stats);

}  // namespace uvasim::report
