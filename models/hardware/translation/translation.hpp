#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "sim/base/address.hpp"
#include "sim/base/settings.hpp"

namespace uvasim {

inline constexpr unsigned base_page_bits = 12;
inline constexpr std::uint64_t base_page_size = 1 << base_page_bits;
inline constexpr std::array<std::uint64_t, 5> page_sizes{4 * KiB, 16 * KiB, 64 * KiB, 2 * MiB, GiB};

/// Tells apart the page tables whose entries share a TLB.
using SpaceId = std::uint16_t;

/// Where one page lies.
struct Translation {
  PhysicalAddress frame;
  std::uint8_t page_bits = 0;
  bool writable = true;

  std::uint64_t page_size() const { return std::uint64_t{1} << page_bits; }
  /// Whether the page in which `found_for` lies holds `address` too.
  bool covers(VirtualAddress found_for, VirtualAddress address) const {
    return (found_for.value ^ address.value) >> page_bits == 0;
  }
  PhysicalAddress apply(VirtualAddress address) const {
    return frame + address.offset_in(page_size());
  }
  /// The part around `address`, if the page has more bits than that.
  Translation at_most(unsigned bits, VirtualAddress address) const {
    if (page_bits <= bits) return *this;
    return {apply(address).page_start(std::uint64_t{1} << bits), static_cast<std::uint8_t>(bits),
            writable};
  }
};

inline bool allows(const std::optional<Translation>& page, bool is_write) {
  return page && (page->writable || !is_write);
}

/// No table has addresses beyond this, which leaves a page's key room for its size and space.
inline constexpr int max_address_bits = 48;

/// Names a page among all sizes and spaces. It is never zero.
constexpr std::uint64_t page_key(SpaceId space, VirtualAddress address, unsigned page_bits) {
  return std::uint64_t{space} << max_address_bits | address.value >> page_bits << page_bits |
         page_bits;
}

/// Declares a setting that takes one of `page_sizes`, or zero too if `optional`.
void declare_page_size(SettingsDeclarer& declarer, std::string_view key, std::uint64_t& size,
                       std::string_view meaning, bool optional = false);

}  // namespace uvasim
