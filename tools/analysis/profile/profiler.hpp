#pragma once

#include <cstdint>
#include <memory>

#include "models/driver/terms/observer.hpp"
#include "tools/analysis/report/profile.hpp"

namespace uvasim::profile {

enum class Detail : std::uint8_t { timeline, everything };

/// Gathers what the timeline and the report show, for one run.
class Profiler : public driver::Observer {
 public:
  /// Once the run has finished.
  virtual const report::Profile& profile() const = 0;
};

std::unique_ptr<Profiler> make_profiler(Detail detail);

}  // namespace uvasim::profile
