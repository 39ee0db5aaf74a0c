#pragma once

#include <cstdint>
#include <map>

#include "sim/ptx/library/printout.hpp"
#include "sim/ptx/memory_budget.hpp"

namespace uvasim::ptx {

/// What a block's threads are in the middle of printing. It counts against the launch's memory.
struct Printouts {
  struct Entry {
    Printout text;
    std::uint64_t charged = 0;
  };

  /// Whether the launch is still within bounds, now that the entry's text has changed.
  bool charge(Entry& entry) const {
    budget->refund(entry.charged);
    return budget->charge(entry.charged = entry.text.held_bytes());
  }
  void erase(std::uint64_t thread) {
    budget->refund(by_thread[thread].charged);
    by_thread.erase(thread);
  }

  MemoryBudget* budget = nullptr;
  std::map<std::uint64_t, Entry> by_thread;
};

}  // namespace uvasim::ptx
