#pragma once

#include "models/driver/driver.hpp"
#include "tools/analysis/explain/explanation.hpp"

namespace uvasim::explain {

/// Follows a pointer through a process's tables, in no time and without a trace.
class AddressViews {
 public:
  AddressViews(const driver::Hardware& hardware, driver::MemoryManager& memory)
      : hardware_(hardware), memory_(memory) {}

  /// `pointer` may be in its owner's space.
  ViewOfByte view_from(driver::Side side, driver::Pointer pointer) const;
  /// Splits the address that the side's first table translates.
  void add_fields(driver::Side side, const ViewOfByte& view, Explanation& explanation) const;

 private:
  void follow_bus(driver::DeviceId device, PhysicalAddress target, ViewOfByte& view) const;
  void arrive(PhysicalAddress address, ViewOfByte& view) const;

  const driver::Hardware& hardware_;
  driver::MemoryManager& memory_;
};

}  // namespace uvasim::explain
