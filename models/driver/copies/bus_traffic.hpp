#pragma once

#include "models/driver/copies/copier.hpp"

namespace uvasim::driver {

/// The work of a process's `dma` calls, in which a device masters the bus by itself.
class BusTraffic {
 public:
  BusTraffic(const Hardware& hardware, SystemMemory& system, MemoryManager& memory, Copier& copier,
             ActivityLog& log)
      : hardware_(hardware), system_(system), memory_(memory), copier_(copier), log_(log) {}

  /// Whether the window is pinned for the device but too high for it.
  bool must_bounce(const DmaRequest& request) const;

  Task<> run(DmaRequest request);
  /// The core copies the whole window into the bounce pool first, and back after writes.
  Task<> run_bounced(DmaRequest request, cpu::Core& core);

  Extent locate(DeviceId device, Pointer pointer) const;

 private:
  TrafficJob::Target target_of(const DmaRequest& request, VirtualAddress address) const;
  TrafficJob::Transfer next_listed(const DmaRequest& request) const;

  const Hardware& hardware_;
  SystemMemory& system_;
  MemoryManager& memory_;
  Copier& copier_;
  ActivityLog& log_;
};

}  // namespace uvasim::driver
