#pragma once

#include <span>

#include "sim/formats/scenario/scenario.hpp"
#include "sim/host/file_descriptor.hpp"
#include "sim/host/interruption.hpp"
#include "sim/host/process.hpp"

namespace uvasim::runtime {

/// The program, with the stand-in libraries loaded ahead of any other. It gets our
/// interruptions, and does not outlive us.
class ChildProcess {
 public:
  /// Its standard output goes to our descriptor `output`. Throws an InputError if it cannot start.
  ChildProcess(const scenario::Program& program, std::span<const int> descriptors, int output);
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  /// Nothing while it runs; 128 + N after signal N.
  std::optional<int> status(bool waits = false) { return process_.status(waits); }
  /// For one that an outer guard has only noted.
  void pass_on_interruption() const;

 private:
  InterruptionGuard guard_;
  Process process_;
};

}  // namespace uvasim::runtime
