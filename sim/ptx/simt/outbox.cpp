#include "sim/ptx/simt/outbox.hpp"

#include <bit>

#include "sim/base/fetch_early.hpp"
#include "sim/base/spread.hpp"

namespace uvasim::simt {
namespace {

/// Calls `visit(first, count)` for each run of set bits.
template <class Visit>
void for_each_byte_run(unsigned __int128 mask, Visit visit) {
  for (std::size_t half = 0; half < 128; half += 64) {
    for (auto bits = static_cast<std::uint64_t>(mask >> half); bits != 0;) {
      const auto first = static_cast<std::size_t>(std::countr_zero(bits));
      visit(half + first, static_cast<std::size_t>(std::countr_one(bits >> first)));
      bits &= bits + (std::uint64_t{1} << first);
    }
  }
}

}  // namespace

std::uint16_t& Outbox::slot_of(const std::byte* home) {
  constexpr std::size_t slots = 2 * most_lines;
  if (index_.empty()) index_.resize(slots);
  const std::uintptr_t number = reinterpret_cast<std::uintptr_t>(home) / line_bytes;
  std::size_t slot = spread(number, slots);
  while (index_[slot] != 0 && lines_[index_[slot] - 1].home != home) slot = (slot + 1) % slots;
  return index_[slot];
}

const Outbox::Line* Outbox::find(const std::byte* place) {
  for (; indexed_ < size_; ++indexed_) {
    Line& later = lines_[indexed_];
    std::uint16_t& slot = slot_of(later.home);
    if (slot == 0) {
      taken_.push_back(&slot);
    } else {
      Line& earlier = lines_[slot - 1];
      for_each_byte_run(earlier.stored & ~later.stored, [&](std::size_t first, std::size_t count) {
        std::memcpy(&later.bytes[first], &earlier.bytes[first], count);
      });
      later.stored |= earlier.stored;
      earlier.stored = 0;
    }
    slot = static_cast<std::uint16_t>(indexed_ + 1);
  }
  const std::uint16_t slot = slot_of(place - reinterpret_cast<std::uintptr_t>(place) % line_bytes);
  return slot != 0 ? &lines_[slot - 1] : nullptr;
}

void Outbox::overlay(const std::byte* place, std::byte* copy, std::size_t bytes) {
  const Line* line = find(place);
  if (line == nullptr) return;
  const auto offset = static_cast<std::size_t>(place - line->home);
  for_each_byte_run(line->stored >> offset & ~Mask{0} >> (line_bytes - bytes),
                    [&](std::size_t first, std::size_t count) {
                      std::memcpy(copy + first, &line->bytes[offset + first], count);
                    });
}

void Outbox::commit(unsigned part, unsigned parts) const {
  constexpr std::uintptr_t stripe = 1 << 14;
  constexpr std::size_t ahead = 16;
  const auto is_own = [&](const Line& line) {
    const auto number = reinterpret_cast<std::uintptr_t>(line.home) / stripe;
    return parts == 1 || static_cast<unsigned>(number) % parts == part;
  };
  for (std::size_t index = 0; index < size_; ++index) {
    if (index + ahead < size_ && is_own(lines_[index + ahead])) {
      fetch_early(lines_[index + ahead].home);
      fetch_early(lines_[index + ahead].home + 64);
    }
    const Line& line = lines_[index];
    if (!is_own(line)) continue;
    if (line.stored == ~Mask{0}) {
      std::memcpy(line.home, line.bytes.data(), line_bytes);
      continue;
    }
    for_each_byte_run(line.stored, [&](std::size_t first, std::size_t count) {
      std::memcpy(line.home + first, &line.bytes[first], count);
    });
  }
}

void Outbox::clear() {
  for (std::uint16_t* slot : taken_) *slot = 0;
  taken_.clear();
  size_ = indexed_ = 0;
}

}  // namespace uvasim::simt
