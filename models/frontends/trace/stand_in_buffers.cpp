#include "models/frontends/trace/stand_in_buffers.hpp"

#include <algorithm>

namespace uvasim::frontend {

Task<driver::Pointer> StandInBuffers::take(driver::Memory kind, driver::DeviceId device,
                                           std::uint64_t bytes) {
  constexpr std::uint64_t beyond_caches = 256 * MiB;
  constexpr std::uint64_t share_of_memory = 8;
  const bool is_device = kind == driver::Memory::device;
  Ring& ring = rings_[{kind, is_device ? device : 0}];
  if (!ring.allocation) {
    const driver::HostProcess& process = placement_.host().process();
    const std::uint64_t memory_bytes =
        is_device ? process.facts_of(device).memory_bytes : process.host_memory_bytes();
    const std::uint64_t size = round_up(
        std::max(largest_, std::min({2 * total_, beyond_caches, memory_bytes / share_of_memory})) +
            1,
        base_page_size);
    Task call = placement_.allocate_plain({"the profile's copies", size, kind, device},
                                          driver::Charge::none);
    ring.allocation = co_await call;
    process.declare_filled(*ring.allocation);
  }
  if (ring.next + bytes > ring.allocation->bytes()) ring.next = 0;
  const driver::Place start{ring.allocation, ring.next};
  ring.next += round_up(bytes, base_page_size);
  co_return start.pointer();
}

}  // namespace uvasim::frontend
