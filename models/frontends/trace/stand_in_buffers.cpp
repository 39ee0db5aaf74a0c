#include "models/frontends/trace/stand_in_buffers.hpp"

#include <algorithm>

namespace uvasim::frontend {

Task<driver::Pointer> StandInBuffers::take(driver::MemoryKind kind, driver::DeviceId device,
                                           std::uint64_t bytes) {
  constexpr std::uint64_t beyond_caches = 256 * MiB;
  constexpr std::uint64_t share_of_memory = 8;
  const bool is_device = kind == driver::MemoryKind::device;
  Ring& ring = rings_[{kind, is_device ? device : 0}];
  if (!ring.allocation) {
    const Device& owner = *driver_.hardware.devices[device];
    const MemorySystem& memory =
        is_device && !owner.is_integrated() ? owner.memory : driver_.hardware.cpu.memory;
    const std::uint64_t size = round_up(
        std::max(largest_,
                 std::min({2 * total_, beyond_caches, memory.usable_size() / share_of_memory})) +
            1,
        base_page_size);
    if (is_device) co_await host_.make_room(device, size);
    ring.allocation = host_.process().memory.allocate({"the profile's copies", size, kind, device});
    host_.process().memory.populate(*ring.allocation);
    driver_.observers.notify(&driver::Observer::on_fill, *ring.allocation, 0, size);
  }
  if (ring.next + bytes > ring.allocation->bytes()) ring.next = 0;
  const driver::Place start{ring.allocation, ring.next};
  ring.next += round_up(bytes, base_page_size);
  co_return start.pointer();
}

}  // namespace uvasim::frontend
