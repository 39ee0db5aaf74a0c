#pragma once

#include <deque>
#include <memory>
#include <string>
#include <unordered_map>

#include "models/driver/driver.hpp"
#include "tools/analysis/inspect/checks/checked_launch.hpp"

namespace uvasim::inspect {

/// The checker's record of each allocation, and which one an address means.
class WatchedBuffers {
 public:
  WatchedBuffers(driver::Driver& driver, bool runs_program)
      : driver_(driver), runs_program_(runs_program) {}

  void add(const driver::Allocation& allocation);
  void remove(Pasid process, const driver::AllocationPtr& allocation);

  std::shared_ptr<WatchedMemory> of(const driver::Allocation& allocation) const;
  Region find(Pasid process, driver::Pointer pointer) const;
  /// "at 0x7f2000200000; the address is just past the end of buffer 'a'".
  std::string describe(Pasid process, driver::Pointer pointer) const;

 private:
  struct Freed {
    Pasid process = 0;
    driver::AllocationPtr allocation;
  };

  driver::Driver& driver_;
  bool runs_program_;
  std::unordered_map<const driver::Allocation*, std::shared_ptr<WatchedMemory>> live_;
  std::deque<Freed> freed_;  // the latest first
};

}  // namespace uvasim::inspect
