#pragma once

#include "models/driver/driver.hpp"
#include "models/machine/machine.hpp"
#include "sim/formats/scenario/scenario.hpp"
#include "sim/transport/kernel.hpp"

namespace uvasim {

/// A scenario's machine and its driver, in a SystemC kernel of their own. A front end gives them
/// work. A process can have one session at a time.
class Session {
 public:
  struct Options {
    bool functional = false;
    Journal* journal = nullptr;
    std::vector<driver::Observer*> observers;
    unsigned threads = 1;
  };

  Session(const scenario::Scenario& scenario, const Options& options)
      : settings_(scenario.platform),
        environment{kernel_.scheduler(), settings_.sim, options.functional, options.journal,
                    ThreadTeam(options.threads)},
        machine(environment, scenario.platform, settings_, scenario.threads.size()),
        driver({environment, "driver"}, settings_.driver, machine.hardware(),
               scenario.processes.size(), options.observers) {}

  /// Until the work has stopped the scheduler, or nothing is left to do. Throws what an action
  /// threw.
  void run() { kernel_.run(); }
  /// The same for at most so long. Returns false if there is more to do. The steps of a run change
  /// nothing in it.
  bool step(Time length) { return kernel_.run(stepped_until_ += length); }
  /// Tells the modules that the simulation is over.
  void end() { kernel_.end(); }

 private:
  const MachineSettings settings_;
  Kernel kernel_;
  Time stepped_until_{};

 public:
  Environment environment;
  Machine machine;
  driver::Driver driver;
};

}  // namespace uvasim
