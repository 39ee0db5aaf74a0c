#pragma once

#include "sim/ptx/operations/operation.hpp"

namespace uvasim::ptx {

/// Nothing moves across such an operation.
inline bool is_pinned(const Operation& operation) {
  const bool synchronises = operation.mode.ordering > simt::Ordering::relaxed;
  return operation.effect == Effect::warp_barrier || operation.effect >= Effect::barrier ||
         synchronises;
}

/// Whether two operations that are not pinned must stay in order, whatever their registers.
inline bool must_stay_ordered(const Operation& a, const Operation& b) {
  if (is_collective(a.effect) && is_collective(b.effect)) return true;
  if (!accesses_memory(a.effect) || !accesses_memory(b.effect)) {
    // Older code relies on a shuffle or vote to order the accesses of a warp's lanes.
    const auto is_shared = [](const Operation& operation) {
      return accesses_memory(operation.effect) && operation.mode.space != StateSpace::global;
    };
    return (is_collective(a.effect) && is_shared(b)) || (is_shared(a) && is_collective(b.effect));
  }
  const bool strong_a = a.mode.ordering != simt::Ordering::weak;
  const bool strong_b = b.mode.ordering != simt::Ordering::weak;
  if (strong_a && strong_b) return true;
  if (a.has("nc") || b.has("nc")) return false;
  if (!writes_memory(a.effect) && !writes_memory(b.effect) && !strong_a && !strong_b) return false;

  const auto memory_of = [](const Operation& access) {
    return access.mode.space == StateSpace::argument ? StateSpace::local : access.mode.space;
  };
  if (memory_of(a) != memory_of(b)) {
    return memory_of(a) == StateSpace::generic || memory_of(b) == StateSpace::generic;
  }
  // Stores to memory that lanes share stay in place: a[i + 1] is another lane's a[i].
  if (memory_of(a) != StateSpace::local || a.sources[0] != b.sources[0]) return true;
  return b.offset - a.offset < a.mode.lane_bytes() || a.offset - b.offset < b.mode.lane_bytes();
}

}  // namespace uvasim::ptx
