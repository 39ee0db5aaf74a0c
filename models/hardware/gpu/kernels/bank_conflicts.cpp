#include "models/hardware/gpu/kernels/bank_conflicts.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "sim/base/spread.hpp"

namespace uvasim::gpu {
namespace {

constexpr unsigned row_bytes = bank_count * bank_bytes;

constexpr auto lane_bits = [] {
  simt::PerLane<std::uint32_t> bits{};
  for (unsigned lane = 0; lane < simt::warp_size; ++lane) bits[lane] = 1U << lane;
  return bits;
}();

using Offsets = simt::PerLane<std::uint32_t>;

std::uint32_t if_active(simt::LaneMask lanes, unsigned lane) {
  return (lanes & lane_bits[lane]) != 0 ? ~0U : 0;
}

/// Most accesses stay within one row, or take an element for each lane in order.
bool is_plainly_free_of_conflicts(const Offsets& offsets, simt::LaneMask lanes, unsigned stride) {
  const auto first = static_cast<unsigned>(std::countr_zero(lanes));
  const std::uint32_t offset = offsets[first];
  std::uint32_t in_order = offset - first * stride;
  std::uint32_t off_row = 0;
  std::uint32_t out_of_order = 0;
  for (unsigned lane = 0; lane < simt::warp_size; ++lane, in_order += stride) {
    off_row |= (offsets[lane] ^ offset) & if_active(lanes, lane);
    out_of_order |= (offsets[lane] ^ in_order) & if_active(lanes, lane);
  }
  return off_row < row_bytes || out_of_order == 0;
}

/// Whether each lane wants what its neighbour does, or each what the next but one does.
bool comes_in_pairs(const Offsets& offsets, simt::LaneMask lanes) {
  std::uint32_t from_next = 0;
  std::uint32_t from_second = 0;
  const simt::LaneMask with_next = lanes & lanes >> 1 & 0x5555'5555;
  const simt::LaneMask with_second = lanes & lanes >> 2 & 0x3333'3333;
  for (unsigned lane = 0; lane < simt::warp_size - 1; ++lane) {
    from_next |= (offsets[lane] ^ offsets[lane + 1]) & if_active(with_next, lane);
  }
  for (unsigned lane = 0; lane < simt::warp_size - 2; ++lane) {
    from_second |= (offsets[lane] ^ offsets[lane + 2]) & if_active(with_second, lane);
  }
  return from_next == 0 || from_second == 0;
}

// Wide lanes are aligned, so two of them meet in all of their banks or in none.
unsigned most_rows_in_a_bank(const Offsets& offsets, simt::LaneMask lanes) {
  std::array<std::uint32_t, bank_count> last_rows;
  for_each_bit(lanes, [&](unsigned lane) {
    last_rows[offsets[lane] % row_bytes / bank_bytes] = offsets[lane];
  });
  std::uint32_t apart = 0;
  for_each_bit(lanes, [&](unsigned lane) {
    apart |= last_rows[offsets[lane] % row_bytes / bank_bytes] ^ offsets[lane];
  });
  if (apart < row_bytes) return lanes != 0 ? 1 : 0;

  std::array<Offsets, bank_count> rows;
  std::array<std::uint8_t, bank_count> counts{};
  for_each_bit(lanes, [&](unsigned lane) {
    const unsigned bank = offsets[lane] % row_bytes / bank_bytes;
    const std::uint32_t row = offsets[lane] / row_bytes;
    std::uint32_t* end = rows[bank].data() + counts[bank];
    *end = row;
    std::uint32_t* found = rows[bank].data();
    while (*found != row) ++found;
    counts[bank] += found == end ? 1 : 0;
  });
  return *std::ranges::max_element(counts);
}

unsigned most_lanes_in_a_bank(const Offsets& offsets, simt::LaneMask lanes) {
  std::array<std::uint8_t, bank_count> counts{};
  for_each_bit(lanes, [&](unsigned lane) { ++counts[offsets[lane] % row_bytes / bank_bytes]; });
  return *std::ranges::max_element(counts);
}

unsigned most_lanes_at_an_offset(const Offsets& offsets, simt::LaneMask lanes) {
  unsigned most = 1;
  for_each_bit(lanes, [&](unsigned one) {
    unsigned same = 0;
    for (unsigned lane = 0; lane < simt::warp_size; ++lane) {
      same += offsets[lane] == offsets[one] ? if_active(lanes, lane) & 1 : 0;
    }
    most = std::max(most, same);
  });
  return most;
}

/// The lanes go in `groups` equal groups, one after another.
unsigned passes_in_groups(const Offsets& offsets, simt::LaneMask lanes, unsigned lane_bytes,
                          unsigned groups, bool is_atomic) {
  if (lanes == 0) return 1;
  if (!is_atomic &&
      is_plainly_free_of_conflicts(offsets, lanes, std::max(lane_bytes, bank_bytes))) {
    return groups;
  }
  const unsigned size = simt::warp_size / groups;
  unsigned passes = 0;
  for (unsigned first = 0; first < simt::warp_size; first += size) {
    const simt::LaneMask group = lanes & simt::all_lanes >> (simt::warp_size - size) << first;
    passes +=
        is_atomic ? most_lanes_in_a_bank(offsets, group) : most_rows_in_a_bank(offsets, group);
  }
  return std::max(passes, groups);
}

/// What decides an access's passes, beside its lanes' offsets.
struct Manner {
  unsigned lane_bytes : 30 = 0;
  unsigned is_atomic : 1 = 0;
  unsigned may_pair : 1 = 0;  // wide lanes that come in pairs then go in half as many groups

  bool operator==(const Manner&) const = default;
};

[[gnu::noinline]] unsigned count_passes(const Offsets& offsets, simt::LaneMask lanes,
                                        Manner manner) {
  unsigned groups = std::max(manner.lane_bytes / bank_bytes, 1U);
  if (groups > 1 && manner.may_pair && comes_in_pairs(offsets, lanes)) groups /= 2;
  return passes_in_groups(offsets, lanes, manner.lane_bytes, groups, manner.is_atomic);
}

// Moving all lanes by whole words changes no conflict, and a kernel has few patterns of them.
[[gnu::always_inline]] inline unsigned recall_passes(const Offsets& offsets, simt::LaneMask lanes,
                                                     Manner manner) {
  struct Pattern {
    Offsets from_first{};
    Manner manner;
    unsigned passes = 0;
  };
  constexpr std::uint32_t places = 32;
  static thread_local std::array<Pattern, places> known;

  if (lanes != simt::all_lanes) return count_passes(offsets, lanes, manner);
  const std::uint32_t first = offsets[0] / bank_bytes * bank_bytes;
  Pattern& pattern = known[spread(
      std::uint64_t{offsets[1] - first} << 40 ^ (offsets.back() - first) << 8 ^ manner.lane_bytes,
      places)];
  std::uint32_t difference = 0;
#pragma GCC unroll 8
  for (unsigned lane = 0; lane < simt::warp_size; ++lane)
    difference |= (offsets[lane] - first) ^ pattern.from_first[lane];
  if (difference == 0 && pattern.manner == manner) return pattern.passes;

  for (unsigned lane = 0; lane < simt::warp_size; ++lane)
    pattern.from_first[lane] = offsets[lane] - first;
  pattern.manner = manner;
  return pattern.passes = count_passes(offsets, lanes, manner);
}

}  // namespace

unsigned bank_passes(const Offsets& offsets, simt::LaneMask lanes, unsigned lane_bytes,
                     bool is_atomic) {
  return recall_passes(offsets, lanes, {lane_bytes, is_atomic});
}

void append_passes(const ptx::SharedAccess& access, simt::AtomicForm form,
                   std::vector<std::uint8_t>& passes) {
  const unsigned count =
      recall_passes(access.offsets, access.lanes,
                    {access.lane_bytes, access.is_atomic && form != simt::AtomicForm::combined,
                     !access.is_store && !access.is_atomic});
  const bool swaps = form >= simt::AtomicForm::compare_and_swap;
  passes.push_back(static_cast<std::uint8_t>(swaps ? 2 * count : count));
  if (form == simt::AtomicForm::retried) {
    passes.push_back(
        static_cast<std::uint8_t>(most_lanes_at_an_offset(access.offsets, access.lanes)));
  }
}

}  // namespace uvasim::gpu
