#pragma once

#include <cstdint>
#include <map>

#include "sim/ptx/execute/launch_values.hpp"
#include "sim/ptx/library/printout.hpp"

namespace uvasim::ptx {

/// What a block's threads are in the middle of printing. It counts against the launch's memory.
struct Printouts {
  struct Entry {
    Printout text;
    std::uint64_t charged = 0;
  };

  /// Whether the launch is still within bounds, now that the entry's text has changed.
  bool charge(Entry& entry) const {
    launch->refund(entry.charged);
    return launch->charge(entry.charged = entry.text.held_bytes());
  }
  void erase(std::uint64_t thread) {
    launch->refund(by_thread[thread].charged);
    by_thread.erase(thread);
  }

  LaunchValues* launch = nullptr;
  std::map<std::uint64_t, Entry> by_thread;
};

}  // namespace uvasim::ptx
