#pragma once

namespace sc_core {
class sc_simcontext;
}

namespace uvasim {

/// A fresh SystemC kernel for as long as it lives, so that a process can build and run one
/// machine after another. The standard has no way to do this; here is all that relies on the
/// reference implementation.
class SimulationContext {
 public:
  SimulationContext();
  ~SimulationContext();
  SimulationContext(const SimulationContext&) = delete;
  SimulationContext& operator=(const SimulationContext&) = delete;

  /// Calls each module's end_of_simulation(), as sc_stop() would, but prints nothing.
  void end();

 private:
  sc_core::sc_simcontext* first_;
};

}  // namespace uvasim
