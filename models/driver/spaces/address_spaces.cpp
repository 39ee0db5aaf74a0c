#include "models/driver/spaces/address_spaces.hpp"

#include <fmt/format.h>

#include "models/hardware/common/machine_fault.hpp"

namespace uvasim::driver {
namespace {

// Separate spaces lie below the unified one, so the CPU's pointers mean nothing in them.
constexpr std::uint64_t separate_start = 256 * MiB;
constexpr std::uint64_t unified_start = TiB;
constexpr std::uint64_t unified_end = 128 * TiB;
constexpr std::uint64_t first_host_buffer = 0x7F00'0000'0000;
constexpr std::uint64_t first_device_buffer = 0x7F20'0000'0000;
constexpr std::uint64_t managed_alignment = 2 * MiB;

}  // namespace

// As under an OS that randomises them, each process's buffers start somewhere else.
AddressSpaces::AddressSpaces(const DriverSettings& settings, const Hardware& hardware, Pasid pasid)
    : hardware_(hardware),
      unified_(unified_start, unified_end - unified_start, first_host_buffer - pasid * TiB,
               first_device_buffer - pasid * TiB) {
  for (DeviceId device = 0; device < hardware.devices.size(); ++device) {
    const DeviceSettings& own = hardware.devices[device]->common_settings;
    const bool is_unified = own.address_space == DeviceAddressSpace::as_driver
                                ? settings.address_space == AddressSpace::unified
                                : own.address_space == DeviceAddressSpace::unified;
    if (is_unified) continue;
    const std::uint64_t first = separate_start + own.address_range / 64 * pasid;
    separate_.try_emplace(device, separate_start, own.address_range, first, first);
  }
}

void AddressSpaces::add(const AllocationPtr& allocation) {
  allocation->address = allocation->first_page = place(allocation, allocation->owner());
}

void AddressSpaces::add_alias(const AllocationPtr& allocation, DeviceId device) {
  if (&range_of(device) == &range_of(allocation->owner()) || allocation->aliases.contains(device)) {
    return;
  }
  const VirtualAddress first_page = place(allocation, device);
  allocation->aliases[device] = first_page;
}

VirtualAddress AddressSpaces::place(const AllocationPtr& allocation, Side side) {
  const std::uint64_t alignment =
      allocation->paging ? managed_alignment : hardware_.alignment_of(*allocation);
  if (const auto first_page = range_of(side).add(allocation, alignment)) return *first_page;
  const std::string range =
      is_separate(side)
          ? fmt::format("{}.address_range, {},", hardware_.name_of(side),
                        format_bytes(hardware_.devices[*side]->common_settings.address_range))
          : "the address range";
  throw MachineFault(FaultKind::out_of_memory, hardware_.name_of(side),
                     fmt::format("{} has no room for '{}', of {}", range, allocation->name(),
                                 format_bytes(allocation->bytes())));
}

VirtualAddress AddressSpaces::reserve(std::uint64_t bytes, std::uint64_t alignment,
                                      VirtualAddress wanted) {
  if (const auto start = unified_.reserve(bytes, alignment, wanted)) return *start;
  throw MachineFault(
      FaultKind::out_of_memory, hardware_.name_of(std::nullopt),
      fmt::format("the address range has no room to reserve {}", format_bytes(bytes)));
}

void AddressSpaces::remove(const Allocation& allocation) {
  range_of(allocation.owner()).remove(allocation.first_page);
  for (const auto& [device, first_page] : allocation.aliases) range_of(device).remove(first_page);
}

// Managed and shared memory keep the CPU's addresses even on a separate device.
std::optional<Place> AddressSpaces::find(Pointer pointer) const {
  return (pointer.address.value < unified_start ? range_of(pointer.side) : unified_)
      .find(pointer.address);
}

VirtualAddress AddressSpaces::address_for(DeviceId device, Pointer pointer) const {
  const std::optional<Place> meant = find(pointer);
  if (!meant) return pointer.address;
  const VirtualAddress address = meant->on(device);
  const std::optional<Place> found = find({device, address});
  if (!found || found->allocation == meant->allocation) return address;
  throw MachineFault(
      FaultKind::illegal_address, hardware_.name_of(device),
      fmt::format("'{}' is at {:#x} in {}'s space, but in {}'s that is within '{}'",
                  meant->allocation->name(), address.value, hardware_.name_of(pointer.side),
                  hardware_.name_of(device), found->allocation->name()),
      address.value);
}

void AddressSpaces::explain(Side side, Fault& fault) const {
  if (!fault.address) return;
  const bool is_foreign = is_separate(side) && *fault.address >= unified_start;
  fault.message += "; the address is " +
                   (is_foreign ? unified_ : range_of(side)).describe({*fault.address}, hardware_);
  if (is_foreign) fault.message += ", in the CPU's space";
}

}  // namespace uvasim::driver
