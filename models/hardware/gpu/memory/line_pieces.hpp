#pragma once

#include <bit>

#include "models/hardware/gpu/memory/access_traits.hpp"
#include "sim/transport/sideband.hpp"

namespace uvasim::gpu {

/// The part of a line that one request to another node moves.
struct LinePiece {
  std::uint8_t offset = 0;
  std::uint8_t bytes = 0;
};

/// Some of a line's bytes.
using ByteMask = unsigned __int128;

inline ByteMask bytes_of(const simt::MemoryAccess& access, const LineAccess& part) {
  if (part.is_contiguous && bytes_of_lanes(access, part.lanes) == line_bytes) return ~ByteMask{0};
  const ByteMask one_lane = (ByteMask{1} << access.lane_bytes) - 1;
  ByteMask bytes = 0;
  for_each_bit(part.lanes,
               [&](unsigned lane) { bytes |= one_lane << access.addresses[lane] % line_bytes; });
  return bytes;
}

/// Whether either half of the line has more than one run of the bytes.
inline bool has_gaps(ByteMask bytes) {
  const auto is_broken = [](std::uint64_t half) { return ((half | (half - 1)) + 1) & half; };
  return (is_broken(static_cast<std::uint64_t>(bytes)) |
          is_broken(static_cast<std::uint64_t>(bytes >> 64))) != 0;
}

/// What a load or an atomic asks for: from the first sector that is wanted to the last.
inline LinePiece span_of(unsigned sectors) {
  const auto first = static_cast<unsigned>(std::countr_zero(sectors));
  return {static_cast<std::uint8_t>(first * sector_bytes),
          static_cast<std::uint8_t>((std::bit_width(sectors) - first) * sector_bytes)};
}

/// A store makes a request for each run of adjacent bytes. Calls `visit(piece)` for each, while
/// that returns true.
template <class Visit>
bool for_each_piece(ByteMask bytes, Visit visit) {
  const auto first_of = [](ByteMask mask) {
    const auto low = static_cast<std::uint64_t>(mask);
    return low != 0 ? std::countr_zero(low)
                    : 64 + std::countr_zero(static_cast<std::uint64_t>(mask >> 64));
  };
  while (bytes != 0) {
    const int first = first_of(bytes);
    const ByteMask carried = bytes + (ByteMask{1} << first);  // through the run
    if (!visit(LinePiece{static_cast<std::uint8_t>(first),
                         static_cast<std::uint8_t>(first_of(carried) - first)}))
      return false;
    bytes &= carried;
  }
  return true;
}

template <class Visit>
bool for_each_piece(const simt::MemoryAccess& access, const LineAccess& part, Visit visit) {
  if (access.kind != simt::AccessKind::store) return visit(span_of(part.sectors));
  return for_each_piece(bytes_of(access, part), visit);
}

inline AtomicRequest operation_of(simt::MemoryAccess& access, simt::LaneMask lanes,
                                  bool is_native) {
  return {&access, lanes, is_native ? operand_bytes(access, lanes) : 0};
}

}  // namespace uvasim::gpu
