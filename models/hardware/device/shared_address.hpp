#pragma once

#include <cstdint>
#include <optional>

#include "models/hardware/translation/translation.hpp"
#include "sim/transport/sideband.hpp"

namespace uvasim {

// Within a device, a process's pointer travels like a physical address: marked by a high bit, with
// the PASID above the pointer. So page tables and descriptors can hold either kind.
inline constexpr std::uint64_t shared_address_mark = std::uint64_t{1} << 55;

constexpr PhysicalAddress shared_address(Pasid pasid, VirtualAddress pointer) {
  return {shared_address_mark | std::uint64_t{pasid} << max_address_bits | pointer.value};
}

constexpr std::optional<Pasid> pasid_of(PhysicalAddress address) {
  if ((address.value & shared_address_mark) == 0) return std::nullopt;
  return static_cast<Pasid>((address.value ^ shared_address_mark) >> max_address_bits);
}

/// What goes on the bus.
constexpr PhysicalAddress without_pasid(PhysicalAddress address) {
  return {address.offset_in(std::uint64_t{1} << max_address_bits)};
}

}  // namespace uvasim
