#pragma once

#include <bit>
#include <cstring>

#include "models/hardware/gpu/memory/access_traits.hpp"
#include "sim/transport/sideband.hpp"

namespace uvasim::gpu {

/// The part of a line that one request to another node moves.
struct LinePiece {
  std::uint8_t offset = 0;
  std::uint8_t bytes = 0;
  std::uint8_t lane = 0;  // of an atomic
};

/// Calls `visit(piece)` for each request that a line's lanes make, while that returns true.
template <class Visit>
bool for_each_piece(const simt::MemoryAccess& access, const LineAccess& part, Visit visit) {
  const auto piece = [](std::uint64_t offset, std::uint64_t bytes, unsigned lane = 0) {
    return LinePiece{.offset = static_cast<std::uint8_t>(offset % line_bytes),
                     .bytes = static_cast<std::uint8_t>(bytes),
                     .lane = static_cast<std::uint8_t>(lane)};
  };
  if (access.kind == simt::AccessKind::load) {  // from the first sector that is wanted to the last
    const auto first = static_cast<unsigned>(std::countr_zero(part.sectors));
    return visit(piece(first * sector_bytes,
                       (std::bit_width(unsigned{part.sectors}) - first) * sector_bytes));
  }
  if (is_atomic(access) || std::has_single_bit(part.lanes)) {
    for (simt::LaneMask left = part.lanes; left != 0; left &= left - 1) {
      const auto lane = static_cast<unsigned>(std::countr_zero(left));
      if (!visit(piece(access.addresses[lane], access.lane_bytes, lane))) return false;
    }
    return true;
  }
  unsigned __int128 written = 0;  // a bit for each lane-sized part of the line
  const int lane_bits = std::countr_zero(access.lane_bytes);
  simt::for_each_bit(part.lanes, [&](unsigned lane) {
    written |= static_cast<unsigned __int128>(1)
               << (access.addresses[lane] % line_bytes >> lane_bits);
  });
  for (unsigned first = 0, end = 1; written != 0; written >>= 1, ++end) {
    if ((written & 1) == 0) {
      first = end;
    } else if ((written & 2) == 0 &&
               !visit(piece(first << lane_bits, (end - first) << lane_bits))) {
      return false;
    }
  }
  return true;
}

inline AtomicRequest operation_of(const simt::MemoryAccess& access, LinePiece piece) {
  AtomicRequest operation{access.atomic};
  if (access.atomic.op == simt::AtomicOp::compare_and_swap)
    std::memcpy(operation.expected.data(), access.expected_of(piece.lane), piece.bytes);
  return operation;
}

}  // namespace uvasim::gpu
