#pragma once

#include <map>
#include <optional>
#include <span>
#include <utility>

#include "models/driver/allocation/memory_manager.hpp"
#include "models/driver/causes/activity_log.hpp"
#include "models/driver/terms/region.hpp"
#include "models/hardware/fpga/descriptor.hpp"

namespace uvasim::driver {

/// Has a device's engine copy or fill, in the way that the device is told: a GPU by virtual
/// addresses, and an FPGA by lists of descriptors.
class Engines : private DriverPart {
 public:
  struct Job {
    DeviceId device = 0;
    std::optional<Region> from;  // without one, it is filled with `value`
    Region to;
    std::uint64_t bytes = 0;
    FillPattern value;
    bool is_through_stage = false;
  };

  Engines(const DriverPart& shared, MemoryManager& memory) : DriverPart(shared), memory_(memory) {}

  Task<> run(Activity activity, Job job);

 private:
  Task<> run_by_addresses(const Job& job);
  Task<> run_by_lists(const Job& job, DescriptorLists& lists);
  Task<> run_list(DeviceId device, DescriptorLists::Queue& queue,
                  std::span<const fpga::Descriptor> list);
  PhysicalAddress bus_address(DeviceId device, const Region& region, std::uint64_t& bytes) const;

  MemoryManager& memory_;
  std::map<std::pair<DeviceId, std::uint32_t>, AllocationPtr> lists_;  // by FPGA and channel
};

}  // namespace uvasim::driver
