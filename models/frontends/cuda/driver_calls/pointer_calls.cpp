#include "models/frontends/cuda/call_table.hpp"
#include "models/frontends/cuda/calls/transfers.hpp"

namespace uvasim::runtime {
namespace {

// As CUpointer_attribute.
enum PointerAttribute : std::uint8_t {
  owning_context = 1,
  memory_type,
  device_pointer,
  host_pointer,
  synchronises = 6,
  buffer_id,
  is_managed,
  device_ordinal,
  has_ipc_handles,
  range_start,
  range_size,
  is_mapped,
  handle_types,
  allows_rdma,
  access_flags,
  pool_handle,
  mapping_size,
  mapping_start,
  block_id,
};

template <MemoryType Type>
Task<> allocate_some(Caller& caller, Out<Address> pointer, Size bytes, unsigned flags) {
  require(pointer.address != 0 && bytes > 0 &&
          (Type != MemoryType::managed || flags == 1 || flags == 2));
  const Address address =
      co_await allocate(caller, Type, bytes, Type == MemoryType::managed ? flags : 0);
  caller.store(pointer, address);
}

Task<> allocate_rows(Caller& caller, Out<Address> pointer, Out<Size> pitch, Size width, Size rows,
                     unsigned element) {
  require(element == 4 || element == 8 || element == 16);
  caller.store(pitch, pitch_for(width));
  return allocate_some<MemoryType::device>(caller, pointer, product_of(pitch_for(width), rows), 0);
}

std::optional<Allocations::Found> find_buffer(Caller& caller, Address address) {
  auto found = caller.runtime.memory.find(address, caller.device());
  return found && found->place.has_room_for(1) ? found : std::nullopt;
}

void get_address_range(Caller& caller, Out<Address> start, Out<Size> bytes, Address address) {
  const auto found = find_buffer(caller, address);
  if (!found) throw Refusal{Error::not_found};
  caller.store_if_wanted(start, address - found->place.offset);
  caller.store_if_wanted(bytes, found->place.allocation->bytes());
}

/// Nothing where the buffer has none.
std::optional<std::uint64_t> attribute_of(Caller& caller, const Allocations::Found& found,
                                          Address address, int attribute) {
  const Buffer& buffer = found.buffer;
  const driver::Allocation& allocation = *found.place.allocation;
  const Address start = address - found.place.offset;
  const auto reservation =
      allocation.rights ? caller.runtime.virtual_memory.reservation_at(address) : std::nullopt;
  const bool is_devices = buffer.type == MemoryType::device;
  switch (attribute) {
    case owning_context: return buffer.context;
    case memory_type: return buffer.type == MemoryType::host ? 1 : 2;
    case device_pointer: return found.place.on(caller.device()).value;
    case host_pointer:
      return is_devices ? std::nullopt : std::optional(found.place.on(std::nullopt).value);
    case buffer_id:
    case block_id: return allocation.address.value;
    case is_managed: return buffer.type == MemoryType::managed;
    case device_ordinal: return caller.runtime.ordinal_of(buffer.device);
    case has_ipc_handles: return is_devices && !allocation.rights;
    case range_start: return reservation ? reservation->first : start;
    case range_size: return reservation ? reservation->second : allocation.bytes();
    case is_mapped: return 1;
    case allows_rdma: return is_devices;
    case access_flags: return VirtualMemory::flags_of(allocation.right_of(caller.device()));
    case mapping_size: return allocation.mapped_bytes;
    case mapping_start: return start - allocation.lead();
    default: return 0;
  }
}

void store_attribute(Caller& caller, Address target, int attribute, std::uint64_t value) {
  require(attribute >= owning_context && attribute <= block_id);
  const bool is_word = is_among(
      attribute, std::array<int, 8>{memory_type, synchronises, is_managed, device_ordinal,
                                    has_ipc_handles, is_mapped, allows_rdma, access_flags});
  is_word ? caller.store(Out<std::uint32_t>{target}, static_cast<std::uint32_t>(value))
          : caller.store(Out<std::uint64_t>{target}, value);
}

void get_attribute(Caller& caller, Address target, int attribute, Address address) {
  const auto found = find_buffer(caller, address);
  const auto value = found ? attribute_of(caller, *found, address, attribute) : std::nullopt;
  if (!value) throw Refusal{Error::invalid_value};
  store_attribute(caller, target, attribute, *value);
}

// This form takes any pointer.
void get_attributes(Caller& caller, unsigned count, Address attributes, Address targets,
                    Address address) {
  const auto found = find_buffer(caller, address);
  const std::vector<int> wanted = caller.load<int>(attributes, count);
  const std::vector<Address> places = caller.load<Address>(targets, count);
  for (std::size_t index = 0; index < count; ++index) {
    const auto value = found ? attribute_of(caller, *found, address, wanted[index]) : std::nullopt;
    store_attribute(
        caller, places[index], wanted[index],
        value.value_or(wanted[index] == device_ordinal ? static_cast<std::uint32_t>(no_ordinal)
                                                       : 0));
  }
}

const CallRegistration pointer_calls{
    {"cuMemAlloc_v2", allocate_some<MemoryType::device>},
    {"cuMemAllocManaged", allocate_some<MemoryType::managed>},
    {"cuMemAllocPitch_v2", allocate_rows},
    {"cuMemGetAddressRange_v2", get_address_range},
    {"cuPointerGetAttribute", get_attribute, ApiCall::needs_no_context},
    {"cuPointerGetAttributes", get_attributes, ApiCall::needs_no_context},
    {"cuPointerSetAttribute", accept, ApiCall::needs_no_context},
};

}  // namespace
}  // namespace uvasim::runtime
