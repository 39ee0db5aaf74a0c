#pragma once

#include <cstddef>
#include <vector>

#include "models/driver/driver.hpp"
#include "tools/analysis/report/profile.hpp"

namespace uvasim::profile {

/// Looks at the end of each interval where the pages of the first few allocations are.
class ResidencyRecorder {
 public:
  explicit ResidencyRecorder(const driver::Driver& driver) : driver_(driver) {}

  void add(const driver::AllocationPtr& allocation);
  /// Pages may have moved, so the next reading must look.
  void note_change() { has_changed_ = true; }

  /// These three are as a CounterSampler's.
  void read();
  void halve();
  void extend_to(std::size_t intervals);

  std::vector<report::Residency> take();
  bool has_left_out() const { return has_left_out_; }

 private:
  struct Followed {
    driver::AllocationPtr allocation;
    report::Residency residency;
  };

  report::Residency::Cell look_at(const Followed& followed, std::size_t stripe) const;

  const driver::Driver& driver_;
  std::vector<Followed> followed_;
  std::size_t managed_ = 0;
  std::size_t intervals_ = 1;
  bool has_changed_ = false;
  bool has_left_out_ = false;
};

}  // namespace uvasim::profile
