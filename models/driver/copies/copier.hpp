#pragma once

#include <memory>
#include <vector>

#include <map>
#include "models/driver/causes/activity_log.hpp"
#include "models/driver/copies/copy_plan.hpp"
#include "models/driver/copies/engines.hpp"
#include "models/hardware/cpu/access_streams.hpp"

namespace uvasim::driver {

/// The work of a process's copies and fills, once their turn has come.
class Copier : private DriverPart {
 public:
  Copier(const DriverPart& shared, MemoryManager& memory);

  /// Opens `host_is_free` when the core has done its part.
  Task<> copy(CopyPlan plan, cpu::Core& core, std::shared_ptr<Latch> host_is_free);
  /// Has the core fill `plan.carried` now, which leaves a direct copy.
  Task<> carry(cpu::Core& core, CopyPlan& plan);
  Task<> fill(DeviceId device, Region target, std::uint64_t bytes, FillPattern value);
  Task<> copy_by_cpu(cpu::Core& core, Region from, Region to, std::uint64_t bytes,
                     cpu::CopyStream::LastUses last_uses = {});

 private:
  Task<> copy_on_host(const CopyPlan& plan, cpu::Core& core);
  cpu::LastUse last_use_of(const Place& source) const;
  Task<> copy_directly(const CopyPlan& plan);
  Task<> copy_staged(const CopyPlan& plan, cpu::Core& core, Latch* host_is_free);
  /// The plan's job for one device.
  Task<> run_part(const CopyPlan& plan, DeviceId device, Region from, Region to,
                  std::uint64_t bytes);
  Task<> pass_stage_then(const CopyPlan& plan, Place buffer, std::uint64_t bytes, Task<> next);
  Borrowed borrow_ring(std::uint64_t bytes);

  MemoryManager& memory_;
  Engines engines_;
  std::map<std::uint64_t, std::vector<AllocationPtr>> idle_rings_;  // by size
  Counter staged_bytes_ = 0;
};

}  // namespace uvasim::driver
