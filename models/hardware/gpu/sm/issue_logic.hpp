#pragma once

#include "sim/base/units.hpp"

namespace uvasim::gpu {

/// Decides when each of an SM's warps issues.
class IssueLogic {
 public:
  virtual ~IssueLogic() = default;

  /// Takes up the warps that the SM has woken. Returns the first cycle in which any can issue,
  /// which may have passed, or `never`.
  virtual Cycle settle() = 0;
  /// Issues what can be issued in the cycles [begin, end).
  virtual void run(Cycle begin, Cycle end) = 0;
};

}  // namespace uvasim::gpu
