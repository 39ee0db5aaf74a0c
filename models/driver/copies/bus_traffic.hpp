#pragma once

#include "models/driver/copies/copier.hpp"

namespace uvasim::driver {

/// The work of a process's `dma` calls, in which a device masters the bus by itself.
class BusTraffic : private DriverPart {
 public:
  BusTraffic(const DriverPart& shared, MemoryManager& memory, Copier& copier)
      : DriverPart(shared), memory_(memory), copier_(copier) {}

  /// Whether the window is pinned for the device but too high for it.
  bool must_bounce(const DmaRequest& request) const;

  Task<> run(DmaRequest request);
  /// The core copies the whole window into the bounce pool first, and back after writes.
  Task<> run_bounced(DmaRequest request, cpu::Core& core);

  Extent locate(DeviceId device, Pointer pointer) const;

 private:
  TrafficJob::Target target_of(const DmaRequest& request, VirtualAddress address) const;
  TrafficJob::Transfer next_listed(const DmaRequest& request) const;

  MemoryManager& memory_;
  Copier& copier_;
};

}  // namespace uvasim::driver
