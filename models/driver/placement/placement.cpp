#include "models/driver/placement/placement.hpp"

#include "models/driver/driver.hpp"
#include "models/driver/placement/buffer.hpp"

namespace uvasim::driver {

Memory Placement::decide(Memory wanted) const {
  constexpr std::array by_default{Memory::mirrored, Memory::pinned, Memory::pageable,
                                  Memory::managed};
  const DriverSettings& settings = host_.settings_;
  const Memory usual = by_default.at(static_cast<std::size_t>(settings.default_memory));
  switch (wanted) {
    case Memory::by_design: return usual;
    case Memory::shared_at_once: return usual == Memory::mirrored ? Memory::pinned : usual;
    case Memory::for_cards: return usual == Memory::pageable ? usual : Memory::pinned;
    case Memory::device_of_pair: return usual == Memory::mirrored ? Memory::device : usual;
    case Memory::host_of_pair:
      return settings.mirror_memory == HostMemory::pinned ? Memory::pinned : Memory::pageable;
    default: return wanted;
  }
}

AllocationRequest Placement::allocation_for(const BufferRequest& request) const {
  Memory memory = decide(request.memory);
  const bool is_half = memory == Memory::mirrored;
  if (is_half) memory = decide(Memory::host_of_pair);
  const MemoryKind kind = memory == Memory::pageable  ? MemoryKind::pageable
                          : memory == Memory::pinned  ? MemoryKind::pinned
                          : memory == Memory::managed ? MemoryKind::managed
                                                      : MemoryKind::device;
  const bool would_be_on_device =
      request.memory == Memory::by_design || request.memory == Memory::device_of_pair;
  const Side home =
      kind == MemoryKind::device ? request.device : host_.driver_.hardware.gpu_near(request.device);
  AllocationRequest allocation{
      .name = request.name,
      .bytes = request.bytes,
      .kind = kind,
      .device = home.value_or(0),
      .page_size = request.page_size,
      .is_internal = request.is_internal,
      .expander = request.expander,
      .stands_in = would_be_on_device && home && !is_half && kind != MemoryKind::device,
      .is_half = is_half,
      .is_of_pair = request.memory == Memory::device_of_pair};
  for (const DeviceId card : request.cards) {
    const std::optional<std::uint64_t> limit = host_.driver_.system.mapper(card).frame_limit();
    if (limit && kind == MemoryKind::pinned && !is_half && !request.expander) {
      allocation.below = std::min(*limit, allocation.below.value_or(*limit));
    }
  }
  return allocation;
}

Task<AllocationPtr> Placement::allocate_plain(BufferRequest request, Charge charge) {
  return host_.allocate(allocation_for(request), charge);
}

Task<BufferPtr> Placement::allocate(BufferRequest request, Charge charge) {
  const AllocationPtr allocation = co_await allocate_plain(request, charge);
  auto buffer = std::make_shared<Buffer>(std::move(request), host_.process().id(), host_.events_);
  buffer->is_mirrored = allocation->request.is_half;
  buffer->pays_for_halves = charge != Charge::none;
  buffer->halves.try_emplace(allocation->owner(), Place{allocation}, host_.process_.streams);
  co_return buffer;
}

Task<> Placement::free(BufferPtr buffer) {
  const Commands earlier = buffer->work();
  co_await host_.wait_for(earlier);
  if (buffer->process == host_.process().id()) {
    buffer->is_freed = true;
    std::erase(host_.process_.exposed, buffer);
  }
  for (const auto& entry : buffer->halves) co_await host_.free(entry.second.start.pointer());
}

Task<Half*> Placement::half_on(BufferPtr buffer, Side side) {
  if (buffer->variable) side = host_.driver_.hardware.gpu_near(side);
  if (Half* half = find_in(buffer->halves, side)) co_return half;
  if (!buffer->has_choice()) co_return &buffer->first();

  const ScopeGuard guard = co_await buffer->turn.hold();
  if (Half* half = find_in(buffer->halves, side)) co_return half;
  Place start;
  if (buffer->variable) {
    start.allocation = co_await host_.image_of(*buffer->variable->module, side.value());
    start.offset = buffer->variable->offset;
  } else {
    const AllocationRequest half{.name = buffer->request.name,
                                 .bytes = buffer->request.bytes,
                                 .kind = MemoryKind::device,
                                 .device = side.value(),
                                 .page_size = buffer->request.page_size,
                                 .is_half = true};
    start.allocation =
        co_await host_.allocate(half, buffer->pays_for_halves ? Charge::full : Charge::none);
  }
  Half& made = buffer->halves.try_emplace(side, start, host_.process_.streams).first->second;
  made.stale = buffer->of_next_half;
  co_return &made;
}

void Placement::expose(const HostProcess& process, const BufferPtr& buffer, Half& half) {
  if (buffer->is_freed || std::exchange(half.is_exposed, true)) return;
  std::vector<BufferPtr>& exposed = process.driver_->processes[buffer->process].exposed;
  if (!is_among(buffer, exposed)) exposed.push_back(buffer);
}

BufferPtr Placement::variable(const HostProcess& process, const ptx::Module& module,
                              const ptx::Variable& variable) {
  auto buffer = std::make_shared<Buffer>(
      BufferRequest{variable.name, variable.bytes, Memory::device}, process.id(), process.events());
  buffer->variable = {&module, variable.offset};
  return buffer;
}

}  // namespace uvasim::driver
