#pragma once

#include "sim/transport/event_queue.hpp"
#include "sim/transport/systemc.hpp"

namespace sc_core {
class sc_simcontext;
}

namespace uvasim {

/// A fresh SystemC kernel with a scheduler, so that a process can run one machine after another.
/// The standard has no way to do this; here is all that relies on the reference implementation.
/// Make it before the modules and destroy it after them. Only one can exist at a time.
class Kernel {
 public:
  Kernel();

  EventQueue& scheduler() { return scheduler_; }

  /// Until the scheduler stops, or nothing is left to do and other modules have ended or fallen
  /// silent, or `until`. Returns true in the first two cases. Throws what an action threw.
  bool run(Time until = Time::max());
  /// Calls each module's end_of_simulation(), as sc_stop() would, but prints nothing.
  void end();

 private:
  struct FreshContext {
    FreshContext();
    ~FreshContext();
    FreshContext(const FreshContext&) = delete;
    FreshContext& operator=(const FreshContext&) = delete;

    sc_core::sc_simcontext* first;
    TimeScale first_scale;
  };

  FreshContext context_;
  EventQueue scheduler_;
  bool has_halted_ = false;
};

}  // namespace uvasim
