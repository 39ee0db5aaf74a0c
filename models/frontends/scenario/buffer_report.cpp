#include "models/driver/allocation/memory_name.hpp"
#include "models/frontends/scenario/buffers.hpp"

namespace uvasim::frontend {

std::vector<BufferResult> Buffers::report() {
  std::vector<BufferResult> results;
  for (const Buffer& buffer : buffers_) {
    if (buffer.is_symbol() || buffer.instances.empty()) continue;
    const Instance& first = buffer.instances.begin()->second;
    const driver::MemoryKind kind = kind_of(buffer);
    std::string memory =
        kind == driver::MemoryKind::device ? name_of(first.side) : driver::name_on_host(kind);
    if (buffer.declared->memory == scenario::Memory::expander)
      memory = scenario_.platform.nodes[buffer.declared->device].name;
    if (buffer.is_mirrored) memory = "mirrored";
    BufferResult& result =
        results.emplace_back(BufferResult{buffer.declared->name, memory, buffer.bytes});
    for (std::size_t place = 0; place <= devices_.size(); ++place) {
      const Side side = place == 0 ? std::nullopt : Side(place - 1);
      if (const auto address = address_on(buffer, side)) {
        result.addresses.emplace_back(name_of(side), address->value);
      }
    }
  }
  return results;
}

// Sides that share a space have the same address for a buffer, whether or not they may use it.
std::optional<VirtualAddress> Buffers::address_on(const Buffer& buffer, Side side) {
  if (const auto own = buffer.instances.find(side); own != buffer.instances.end()) {
    return own->second.address;
  }
  if (buffer.is_mirrored) return std::nullopt;
  const Instance& only = buffer.instances.begin()->second;
  const driver::AddressSpaces& spaces = process_of(buffer).memory.spaces();
  const std::optional<driver::Place> place = spaces.find(only.pointer());
  if (side && place && !buffer.is_freed && place->allocation->is_reachable_by(*side))
    return place->on(side);
  if (spaces.is_separate(side) || spaces.is_separate(only.side)) return std::nullopt;
  return only.address;
}

}  // namespace uvasim::frontend
