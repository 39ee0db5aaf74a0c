#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "models/driver/frames/system_memory.hpp"
#include "models/driver/spaces/address_spaces.hpp"
#include "models/driver/terms/driver_part.hpp"
#include "models/driver/terms/requests.hpp"

namespace uvasim::driver {

/// How a copy will be made.
struct CopyPlan {
  enum class Way : std::uint8_t {
    by_cpu,
    direct,
    staged_to_device,  // the CPU copies into a pinned buffer, and an engine out of it
    staged_to_host,
    staged_between_devices,
  };

  Way way = Way::direct;
  Place source;
  Place target;
  std::uint64_t bytes = 0;
  DeviceId engine = 0;  // the device that copies, unless each does its own half
  Layout source_layout;
  Layout target_layout;
  bool is_through_stage = false;  // of `engine`, an FPGA

  std::function<std::vector<CopyPart>()> parts;
  std::shared_ptr<Borrowed> carried;  // the source as it was at the call, in pinned memory

  Region from() const { return {source, source_layout}; }
  Region to() const { return {target, target_layout}; }
  bool occupies_host() const { return way != Way::direct && way != Way::staged_between_devices; }
  /// Who moves the bytes between an end and a staging buffer without the CPU, if anyone can.
  Side mover_of(const Place& end) const;
  /// The devices with whose work the copy is ordered.
  std::vector<DeviceId> devices() const;
};

class CopyPlanner : private DriverPart {
 public:
  CopyPlanner(const DriverPart& shared, const AddressSpaces& spaces)
      : DriverPart(shared), spaces_(spaces) {}

  /// Where a range starts that lies within one allocation. Throws `kind`, naming the `role`.
  Place locate(Pointer start, std::uint64_t bytes, std::string_view role,
               FaultKind kind = FaultKind::invalid_copy) const;
  /// Throws invalid_copy.
  CopyPlan plan(const CopyRequest& request) const;

 private:
  void check_direction(const CopyRequest& request, const CopyPlan& plan) const;
  Side engine_without_owner(const CopyRequest& request, const CopyPlan& plan) const;
  void choose_for_peers(CopyPlan& plan, Side by) const;
  void choose_for_engine(CopyPlan& plan) const;
  [[noreturn]] void refuse(const CopyPlan& plan) const;

  const AddressSpaces& spaces_;
};

}  // namespace uvasim::driver
