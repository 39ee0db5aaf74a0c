#include "models/frontends/scenario/buffers.hpp"

#include <algorithm>

namespace uvasim::frontend {

using scenario::BufferIndex;
using scenario::Memory;

Buffers::Buffers(const scenario::Scenario& scenario,
                 const std::vector<driver::HostProcess>& processes)
    : scenario_(scenario),
      processes_(processes),
      forecasts_(forecast(scenario)),
      placed_(scenario.buffers.size()),
      first_memories_(scenario.buffers.size()) {
  for (const scenario::NodeIndex node : scenario.platform.devices()) {
    devices_.emplace(node, devices_.size());
  }
  for (BufferIndex index = 0; index < placed_.size(); ++index) {
    if (declared(index).memory != Memory::symbol) continue;
    const ptx::Module& module = *scenario.modules[declared(index).module];
    const auto all = module.variables();
    const auto variable = std::ranges::find(all, name(index), &ptx::Variable::name);
    placed_[index] = driver::Placement::variable(process_of(index), module, *variable);
    variables_.push_back(index);
  }
}

std::vector<BufferIndex> Buffers::all_declared() const {
  std::vector<BufferIndex> all;
  for (BufferIndex index = 0; index < placed_.size(); ++index) {
    if (declared(index).memory != Memory::symbol && !declared(index).made_by_step)
      all.push_back(index);
  }
  return all;
}

std::vector<driver::BufferPtr> Buffers::variables_of(std::size_t module,
                                                     std::size_t process) const {
  std::vector<driver::BufferPtr> found;
  for (const BufferIndex index : variables_) {
    if (declared(index).module == module && declared(index).process == process) {
      found.push_back(placed_[index]);
    }
  }
  return found;
}

Task<> Buffers::place_declared() {
  const std::vector<BufferIndex> all = all_declared();
  for (const BufferIndex index : all) {
    driver::HostThread host(process_of(index), 0);
    driver::Placement placement(host);
    co_await allocate(placement, index, declared(index).bytes, driver::Charge::none);
  }
  require_room_for_fills();
  // Only now, since a fill may hold the addresses of any buffer.
  for (const BufferIndex index : all) fill(index, declared(index).fill.get());
}

Task<> Buffers::allocate(driver::Placement& placement, BufferIndex index, std::uint64_t bytes,
                         driver::Charge charge) {
  Task call = placement.allocate(request_for(index, bytes), charge);
  const driver::BufferPtr buffer = co_await call;
  placed_[index] = buffer;
  first_memories_[index] =
      buffer->is_mirrored ? "mirrored"
                          : process_of(index).describe(*buffer->first().start.allocation).memory;
}

driver::BufferRequest Buffers::request_for(BufferIndex index, std::uint64_t bytes) const {
  const scenario::Buffer& buffer = declared(index);
  driver::BufferRequest request{
      .name = buffer.name,
      .bytes = bytes,
      .device = side_of(forecasts_[index].first_device),
      .page_size = buffer.page_size,
      .watches_writes = scenario_.lifetime == scenario::Lifetime::one_shot};
  switch (buffer.memory) {
    case Memory::pageable: request.memory = driver::Memory::pageable; break;
    case Memory::pinned: request.memory = driver::Memory::pinned; break;
    case Memory::managed: request.memory = driver::Memory::managed; break;
    case Memory::mirrored: request.memory = driver::Memory::mirrored; break;
    case Memory::device:
      request.memory = driver::Memory::device;
      request.device = device_of(buffer.device);
      break;
    case Memory::expander:
      request.memory = driver::Memory::pinned;
      request.expander = expander_of(buffer.device);
      break;
    default:
      if (forecasts_[index].is_flag && bytes <= base_page_size)
        request.memory = driver::Memory::shared_at_once;
      if (forecasts_[index].is_mapped) request.memory = driver::Memory::pageable;
  }
  return request;
}

Side Buffers::side_of(std::optional<scenario::NodeIndex> node) const {
  const auto device = node ? devices_.find(*node) : devices_.end();
  return device != devices_.end() ? Side(device->second) : std::nullopt;
}

std::optional<std::size_t> Buffers::expander_of(std::optional<scenario::NodeIndex> node) const {
  if (!node) return std::nullopt;
  return processes_.front().find_memory_node(scenario_.platform.nodes[*node].name);
}

std::vector<BufferResult> Buffers::report() const {
  std::vector<BufferResult> results;
  for (BufferIndex index = 0; index < placed_.size(); ++index) {
    if (!placed_[index] || placed_[index]->variable) continue;
    driver::Buffer& buffer = *placed_[index];
    BufferResult& result =
        results.emplace_back(process_of(index).describe(*buffer.first().start.allocation));
    result.memory = first_memories_[index];
    if (!buffer.is_mirrored) continue;
    result.addresses.clear();
    for (const auto& [side, half] : buffer.halves) {
      result.addresses.emplace_back(name_of(side), half.start.pointer().address.value);
    }
  }
  return results;
}

}  // namespace uvasim::frontend
