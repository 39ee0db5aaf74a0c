#pragma once

#include <deque>

#include "models/frontends/scenario/thread_runner.hpp"

namespace uvasim::frontend {

/// The CPU's accesses that would give a buffer its contents, which may be null.
scenario::HostAccess writing_of(scenario::BufferIndex buffer, std::uint64_t bytes,
                                const scenario::Fill* contents);

/// The steps that a one-shot run adds before and after a scenario's own. Each is taken by the first
/// thread of its buffer's process, while none of the scenario's steps runs in the foreground.
class OneShot {
 public:
  OneShot(Workload& workload, std::deque<ThreadRunner>& threads)
      : workload_(workload), buffers_(workload.buffers), threads_(threads) {}

  /// Allocates the declared buffers, and writes the inputs among them.
  Task<> begin();
  /// Reads those that a device has written, and frees them all.
  Task<> end();

 private:
  template <class Action>
  Task<> take_step(std::string op, scenario::BufferIndex buffer, Action action);
  bool is_still_in_use(scenario::BufferIndex buffer) const;

  Workload& workload_;
  Buffers& buffers_;
  std::deque<ThreadRunner>& threads_;
};

}  // namespace uvasim::frontend
