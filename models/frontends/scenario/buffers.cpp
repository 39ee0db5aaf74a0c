#include "models/frontends/scenario/buffers.hpp"

#include <algorithm>

namespace uvasim::frontend {

using driver::MemoryKind;
using scenario::BufferIndex;
using scenario::Memory;

Buffers::Buffers(const scenario::Scenario& scenario, driver::Driver& driver)
    : scenario_(scenario), driver_(driver) {
  for (const scenario::NodeIndex node : scenario.platform.devices()) {
    devices_.emplace(node, devices_.size());
  }
  const bool mirrors = driver.settings.default_memory == driver::DefaultMemory::mirrored;
  for (const scenario::Buffer& declared : scenario.buffers) {
    if (declared.memory == Memory::symbol) symbols_.push_back(buffers_.size());
    buffers_.push_back({.declared = &declared,
                        .bytes = declared.bytes,
                        .process = declared.process,
                        .is_mirrored = declared.memory == Memory::mirrored ||
                                       (declared.memory == Memory::by_design && mirrors)});
  }
}

std::vector<Buffer*> Buffers::symbols_of(std::size_t module, std::size_t process) {
  std::vector<Buffer*> symbols;
  for (const BufferIndex index : symbols_) {
    Buffer& symbol = buffers_[index];
    if (symbol.declared->module == module && symbol.process == process) symbols.push_back(&symbol);
  }
  return symbols;
}

driver::AllocationRequest Buffers::request_for(BufferIndex index, std::uint64_t bytes) const {
  const scenario::Buffer& declared = *buffers_[index].declared;
  const driver::DeviceId device =
      declared.memory == Memory::device ? device_of(declared.device) : 0;
  driver::AllocationRequest request{declared.name, bytes, kind_of(buffers_[index]), device,
                                    declared.page_size};
  if (declared.memory == Memory::expander) request.expander = expander_of(declared.device);
  request.is_half = buffers_[index].is_mirrored;
  return request;
}

MemoryKind Buffers::kind_of(const Buffer& buffer) const {
  using driver::DefaultMemory;
  const driver::DriverSettings& settings = driver_.settings;
  const auto is = [&](Memory written, DefaultMemory by_design) {
    return buffer.declared->memory == written ||
           (buffer.declared->memory == Memory::by_design && settings.default_memory == by_design);
  };
  if (buffer.is_mirrored) {
    return settings.mirror_memory == driver::HostMemory::pinned ? MemoryKind::pinned
                                                                : MemoryKind::pageable;
  }
  if (buffer.declared->memory == Memory::expander) return MemoryKind::pinned;
  if (is(Memory::pageable, DefaultMemory::pageable)) return MemoryKind::pageable;
  if (is(Memory::pinned, DefaultMemory::pinned)) return MemoryKind::pinned;
  return is(Memory::managed, DefaultMemory::managed) ? MemoryKind::managed : MemoryKind::device;
}

void Buffers::add_instance(BufferIndex index, VirtualAddress address, std::uint64_t bytes) {
  Buffer& buffer = buffers_[index];
  buffer = {buffer.declared, bytes, buffer.process, buffer.is_mirrored};
  Side side;
  if (buffer.declared->memory == Memory::device) side = device_of(buffer.declared->device);
  buffer.instances[side] = {&process_of(buffer).streams, side, address};
}

Instance& Buffers::instance_for(Buffer& buffer, Side side) {
  if (buffer.is_symbol() && (!side || driver_.hardware.kernels(*side) == nullptr)) {
    side = driver_.hardware.first_gpu();
  }
  if (const auto found = buffer.instances.find(side); found != buffer.instances.end()) {
    return found->second;
  }
  Instance made{&process_of(buffer).streams, side};
  if (buffer.is_symbol()) {
    made.address = address_of_symbol(buffer, side.value());
  } else if (buffer.instances.empty()) {
    made.side = side = std::nullopt;  // its `alloc` failed, which leaves a null pointer
    buffer.is_freed = true;
  } else if (!buffer.is_mirrored || buffer.is_freed) {
    return buffer.instances.begin()->second;
  } else {
    const driver::AllocationRequest half{.name = buffer.declared->name,
                                         .bytes = buffer.bytes,
                                         .kind = MemoryKind::device,
                                         .device = *side,
                                         .page_size = buffer.declared->page_size,
                                         .is_half = true};
    made.address = process_of(buffer).memory.allocate(half)->address;
    made.is_newest = buffer.is_blank;
  }
  return buffer.instances[side] = made;
}

Instance& Buffers::newest(Buffer& buffer, Side preferred) {
  if (!buffer.is_mirrored || buffer.is_blank) return instance_for(buffer, preferred);
  const auto there = buffer.instances.find(preferred);
  if (there != buffer.instances.end() && there->second.is_newest) return there->second;
  return std::find_if(buffer.instances.begin(), buffer.instances.end(),
                      [](const auto& entry) { return entry.second.is_newest; })
      ->second;
}

VirtualAddress Buffers::address_of_symbol(const Buffer& buffer, driver::DeviceId device) {
  const scenario::Buffer& symbol = *buffer.declared;
  const ptx::Module& module = *scenario_.modules[symbol.module];
  const auto variables = module.variables();
  const auto variable = std::find_if(variables.begin(), variables.end(),
                                     [&](const auto& each) { return each.name == symbol.name; });
  return process_of(buffer).launcher.image_of(module, device).address + variable->offset;
}

Side Buffers::side_of(std::optional<scenario::NodeIndex> node) const {
  const auto device = node ? devices_.find(*node) : devices_.end();
  return device != devices_.end() ? Side(device->second) : std::nullopt;
}

std::optional<std::size_t> Buffers::expander_of(std::optional<scenario::NodeIndex> node) const {
  if (!node || scenario_.platform.nodes[*node].type != scenario::NodeType::memory)
    return std::nullopt;
  const auto expanders = scenario_.platform.nodes_of(scenario::NodeType::memory);
  return std::find(expanders.begin(), expanders.end(), *node) - expanders.begin();
}

}  // namespace uvasim::frontend
