#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "sim/host/memory_file.hpp"
#include "sim/host/process.hpp"

namespace uvasim::cli {

/// Work in a process of its own, which can crash or run out of memory without harm to this one.
/// Throws std::system_error when the host refuses a process or a file.
class ForkedJob {
 public:
  using Tell = std::function<void(std::string_view progress)>;
  /// Returns its output, and may tell how far it has come.
  using Work = std::function<std::string(const Tell&)>;

  struct Outcome {
    std::optional<std::string> output;
    std::string failure;         // why there is none
    bool crashed = false;        // by its own doing: it was neither killed nor short of anything
    bool lacked_memory = false;  // or was killed, as the kernel does for want of it
  };

  explicit ForkedJob(const Work& work);

  /// Nothing while the work goes on.
  std::optional<Outcome> poll();
  /// What the work told last.
  std::string progress() const { return progress_.read(); }
  /// All that it has printed.
  std::string log() const { return log_.read(); }

  /// Sleeps until any job ends, a signal is handled or the time is up.
  static void wait_for_any(std::chrono::milliseconds longest);

 private:
  int be_child(const Work& work) const noexcept;

  MemoryFile output_;
  MemoryFile progress_;
  MemoryFile log_;  // the child's standard output and error
  Process child_;
};

}  // namespace uvasim::cli
