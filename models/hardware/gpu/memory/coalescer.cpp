#include "models/hardware/gpu/memory/coalescer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "models/hardware/gpu/memory/access_traits.hpp"
#include "models/hardware/gpu/settings/gpu_settings.hpp"
#include "sim/base/spread.hpp"

namespace uvasim::gpu {
namespace {

using simt::LaneMask;
using simt::MemoryAccess;

bool is_unit_stride(const MemoryAccess& access) {
  const auto& addresses = access.addresses;
  const std::uint64_t step = access.lane_bytes;
  if (access.lanes != simt::all_lanes ||
      addresses.back() - addresses.front() != (simt::warp_size - 1) * step)
    return false;
  // The last step follows from the others, which leaves the compiler an even number to vectorise.
  std::uint64_t difference = 0;
  for (unsigned lane = 0; lane < simt::warp_size - 2; ++lane)
    difference |= (addresses[lane + 1] - addresses[lane]) ^ step;
  return difference == 0;
}

std::size_t coalesce_unit_stride(const MemoryAccess& access, LineAccesses& lines) {
  const int lane_bits = std::countr_zero(access.lane_bytes);
  std::size_t count = 0;
  for (unsigned lane = 0; lane < simt::warp_size;) {
    const VirtualAddress first{access.addresses[lane]};
    const auto lanes = std::min(simt::warp_size - lane,
                                static_cast<unsigned>(first.left_in(line_bytes) >> lane_bits));
    const std::uint64_t offset = first.offset_in(line_bytes);
    const std::uint64_t last = offset + (std::uint64_t{lanes} << lane_bits) - 1;
    const unsigned sectors = (2U << last / sector_bytes) - (1U << offset / sector_bytes);
    lines[count++] = {first.page_start(line_bytes),
                      simt::all_lanes >> (simt::warp_size - lanes) << lane,
                      static_cast<std::uint8_t>(sectors), true};
    lane += lanes;
  }
  return count;
}

std::size_t coalesce_scattered(const MemoryAccess& access, LineAccesses& lines) {
  constexpr std::uint32_t table_size = 256;
  std::array<std::uint8_t, table_size> table{};  // an index in `lines` plus one, by hash
  std::uint8_t count = 0;
  const auto first_of = [&](LaneMask lanes) { return access.addresses[std::countr_zero(lanes)]; };
  for (LaneMask left = access.lanes; left != 0;) {
    const VirtualAddress line = VirtualAddress{first_of(left)}.page_start(line_bytes);
    // Neighbours mostly share their line.
    const LaneMask before = left;
    unsigned sectors = 0;
    for (; left != 0 && first_of(left) - line.value < line_bytes; left &= left - 1)
      sectors |= 1U << (first_of(left) - line.value) / sector_bytes;
    std::uint32_t place = spread(line.value / line_bytes, table_size);
    while (table[place] != 0 && lines[table[place] - 1].line != line) {
      place = (place + 1) % table_size;
    }
    if (table[place] == 0) {
      LineAccess& added = lines[count];  // copied whole, it would stall the host
      added.line = line;
      added.lanes = before & ~left;
      added.sectors = static_cast<std::uint8_t>(sectors);
      added.is_contiguous = false;
      table[place] = ++count;
      continue;
    }
    LineAccess& part = lines[table[place] - 1];
    part.lanes |= before & ~left;
    part.sectors |= static_cast<std::uint8_t>(sectors);
  }
  return count;
}

/// Calls `move(data, offset in the line, bytes)`, with a constant size where that is faster.
template <class Move>
void move_lanes(MemoryAccess& access, const LineAccess& part, Move move) {
  const auto each_lane = [&](auto bytes) {
    for_each_bit(part.lanes, [&](unsigned lane) {
      move(access.data.data() + std::size_t{lane} * bytes, access.addresses[lane] % line_bytes,
           bytes);
    });
  };
  if (part.is_contiguous) {
    const auto first = static_cast<unsigned>(std::countr_zero(part.lanes));
    const auto lanes = static_cast<std::size_t>(std::countr_one(part.lanes >> first));
    move(access.data_of(first), access.addresses[first] % line_bytes, lanes * access.lane_bytes);
  } else if (access.lane_bytes == 4) {
    each_lane(std::integral_constant<std::size_t, 4>{});
  } else if (access.lane_bytes == 8) {
    each_lane(std::integral_constant<std::size_t, 8>{});
  } else {
    each_lane(std::size_t{access.lane_bytes});
  }
}

}  // namespace

std::span<const LineAccess> coalesce(const MemoryAccess& access, LineAccesses& lines) {
  return {lines.data(), is_unit_stride(access) ? coalesce_unit_stride(access, lines)
                                               : coalesce_scattered(access, lines)};
}

void load_lanes(MemoryAccess& access, const LineAccess& part, const std::byte* line) {
  move_lanes(access, part, [line](std::byte* data, std::size_t offset, auto bytes) {
    std::memcpy(data, line + offset, bytes);
  });
}

void store_lanes(MemoryAccess& access, const LineAccess& part, std::byte* line) {
  move_lanes(access, part, [line](const std::byte* data, std::size_t offset, auto bytes) {
    std::memcpy(line + offset, data, bytes);
  });
}

void store_lanes(MemoryAccess& access, const LineAccess& part, std::byte* line,
                 simt::Outbox& outbox) {
  move_lanes(access, part, [&](const std::byte* data, std::size_t offset, auto bytes) {
    outbox.add(line + offset, data, bytes);
  });
}

void move_lanes_at(MemoryAccess& access, const LineAccess& part, MemoryPort& memory,
                   PhysicalAddress line) {
  if (access.keeps_bytes) return;
  if (access.kind == simt::AccessKind::load) {
    load_lanes(access, part, memory.find(line));
  } else if (access.kind == simt::AccessKind::store) {
    store_lanes(access, part, memory.to_write(line));
  } else if (is_atomic(access)) {
    for_each_bit(part.lanes, [&](unsigned lane) {
      const bool compares = access.atomic.op == simt::AtomicOp::compare_and_swap;
      simt::apply(access.atomic, memory.to_write(line) + access.addresses[lane] % line_bytes,
                  access.data_of(lane), compares ? access.expected_of(lane) : nullptr);
    });
  }
}

unsigned most_at_one_address(const MemoryAccess& access, LaneMask lanes) {
  if (std::has_single_bit(lanes)) return 1;
  std::array<std::uint8_t, line_bytes> counts{};
  unsigned most = 0;
  for_each_bit(lanes, [&](unsigned lane) {
    most = std::max<unsigned>(most, ++counts[access.addresses[lane] % line_bytes]);
  });
  return most;
}

}  // namespace uvasim::gpu
