#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "sim/base/result/result.hpp"
#include "sim/formats/scenario/scenario.hpp"

namespace uvasim::driver {
class HostProcess;
}

namespace uvasim::runtime {

/// Runs a CUDA program against the driver. The two take turns: simulated time passes only while
/// the program's threads wait, so its own computing takes none.
class ProgramRunner {
 public:
  struct Terminal {
    int output = 0;                     // the descriptor for the program's standard output
    std::function<void()> before_turn;  // called whenever the program is let go on
  };

  /// Starts the program.
  ProgramRunner(const scenario::Program& program, const driver::HostProcess& process,
                Result& result, const Terminal& terminal);
  ~ProgramRunner();

  /// Until the program has ended. `simulate` runs the events until they stop or run out.
  void run(const std::function<void()>& simulate);
  /// To be called often meanwhile, for the threads that go on by themselves.
  void look_for_calls();
  std::uint64_t steps_done() const;
  std::uint64_t steps_issued() const;
  /// Whether a thread of it may yet let go a kernel that has spun since then.
  bool may_yet_store(Time since);

 private:
  class Turns;
  std::unique_ptr<Turns> turns_;
};

}  // namespace uvasim::runtime
