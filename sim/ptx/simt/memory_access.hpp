#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "sim/ptx/simt/atomic.hpp"
#include "sim/ptx/simt/lanes.hpp"

namespace uvasim::simt {

enum class Space : std::uint8_t { global, local, shared, constant };
enum class AccessKind : std::uint8_t { load, store, atomic, reduction, prefetch };
/// Volatile accesses are relaxed at system scope.
enum class Ordering : std::uint8_t { weak, relaxed, acquire, release, acquire_release };
enum class Scope : std::uint8_t { block, gpu, system };

/// What an instruction does with a warp's asynchronous copies, in this order.
struct CopyGroups {
  bool joins = false;    // this load is one: no register waits for it, but its group does
  bool commits = false;  // the copies since the last commit become a group
  bool waits = false;    // until all groups but the newest `spared` are done
  std::uint8_t spared = 0;
};

/// Says that an access is a part of a bulk copy, whose pieces the lanes only carry.
struct BulkPart {
  std::uint32_t copy = 0;  // zero if it is not
  std::uint8_t lane = 0;   // of the thread that started it
  bool is_of_map = false;  // the copy goes on only when this has ended
  bool is_last = false;
};

/// One warp instruction's access to memory. The warp itself carries out all but global accesses;
/// for the others, `addresses` are offsets in their space and serve timing alone.
struct MemoryAccess {
  static constexpr unsigned max_lane_bytes = 32;

  Space space = Space::global;
  AccessKind kind = AccessKind::load;
  Ordering ordering = Ordering::weak;
  Scope scope = Scope::gpu;
  bool bypasses_l1 = false;
  bool keeps_bytes = false;  // it only takes its time
  bool has_expected = false;
  std::uint8_t lane_bytes = 4;  // a power of two, to which each active address is aligned
  Atomic atomic;
  CopyGroups copies;  // one that commits or waits has no lanes
  BulkPart bulk;
  LaneMask lanes = 0;             // may be empty
  LaneMask peer_lanes = 0;        // those of them in the shared memory of other blocks
  std::uint32_t instruction = 0;  // these two are the warp's, to find the access again
  std::uint32_t frame = 0;

  alignas(64) PerLane<std::uint64_t> addresses;
  /// Packed, `lane_bytes` a lane: what is stored or the atomic's operand, then what was loaded.
  alignas(64) std::array<std::byte, std::size_t{warp_size} * max_lane_bytes> data;
  /// Packed likewise: what a compare-and-swap expects. A copy keeps its destination here, and a
  /// texture's read its offsets. Written only through fill_expected().
  alignas(64) std::array<std::byte, std::size_t{warp_size} * 16> expected;

  /// For whoever asks a warp for an access, since few set these.
  void clear_notes() {
    keeps_bytes = has_expected = false;
    bulk = {};
    peer_lanes = 0;
  }
  /// As an assignment, but without what it leaves unused.
  void copy_used(const MemoryAccess& other) {
    std::memcpy(static_cast<void*>(this), &other,
                offsetof(MemoryAccess, data) + std::size_t{warp_size} * other.lane_bytes);
    if (has_expected) expected = other.expected;
  }
  std::byte* data_of(unsigned lane) { return data.data() + std::size_t{lane} * lane_bytes; }
  std::byte* fill_expected() {
    has_expected = true;
    return expected.data();
  }
  const std::byte* expected_of(unsigned lane) const {
    return expected.data() + std::size_t{lane} * lane_bytes;
  }
  bool returns_data() const { return kind == AccessKind::load || kind == AccessKind::atomic; }
};

}  // namespace uvasim::simt
