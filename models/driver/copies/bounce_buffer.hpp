#pragma once

#include "models/common/machine_fault.hpp"
#include "models/driver/allocation/memory_manager.hpp"

namespace uvasim::driver {

/// Slots of the bounce pool, which a device of few address bits can reach.
class BounceBuffer {
 public:
  /// Throws out_of_memory if the pool has run out.
  BounceBuffer(SystemMemory& system, MemoryManager& memory, DeviceId device, std::uint64_t bytes)
      : system_(system), memory_(memory) {
    system.take_bounce_slots(device, bytes);
    try {
      allocation_ = memory.allocate_low("the bounce pool", bytes, system.lowest_frame_limit());
    } catch (const MachineFault&) {
      system.give_back_bounce_slots(bytes);
      throw;
    }
  }
  ~BounceBuffer() {
    system_.give_back_bounce_slots(allocation_->bytes());
    memory_.free(allocation_);
  }
  BounceBuffer(const BounceBuffer&) = delete;
  BounceBuffer& operator=(const BounceBuffer&) = delete;

  Place start() const { return {allocation_}; }

 private:
  SystemMemory& system_;
  MemoryManager& memory_;
  AllocationPtr allocation_;
};

}  // namespace uvasim::driver
