#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "sim/base/address.hpp"
#include "sim/ptx/simt/memory_access.hpp"
#include "sim/ptx/simt/outbox.hpp"
#include "sim/transport/memory_port.hpp"

namespace uvasim::gpu {

/// The lanes of a warp's access that fall in one cache line.
struct LineAccess {
  VirtualAddress line;
  simt::LaneMask lanes = 0;
  std::uint8_t sectors = 0;
  bool is_contiguous = false;  // adjacent lanes at adjacent addresses
};

using LineAccesses = std::array<LineAccess, simt::warp_size>;

/// Sorts the lanes of an access into lines, in the order of their first lanes.
std::span<const LineAccess> coalesce(const simt::MemoryAccess& access, LineAccesses& lines);

/// Move the data of a line's lanes between the access and the bytes of that line.
void load_lanes(simt::MemoryAccess& access, const LineAccess& part, const std::byte* line);
void store_lanes(simt::MemoryAccess& access, const LineAccess& part, std::byte* line);
void store_lanes(simt::MemoryAccess& access, const LineAccess& part, std::byte* line,
                 simt::Outbox& outbox);

/// Carries those lanes out, whatever their kind, in the GPU's own memory.
void move_lanes_at(simt::MemoryAccess& access, const LineAccess& part, MemoryPort& memory,
                   PhysicalAddress line);

/// How many of `lanes` have the same address, at most.
unsigned most_at_one_address(const simt::MemoryAccess& access, simt::LaneMask lanes);

constexpr unsigned sector_count(unsigned sectors) {
  return 0x4332322132212110 >> 4 * sectors & 15;  // without an instruction that some hosts lack
}

}  // namespace uvasim::gpu
