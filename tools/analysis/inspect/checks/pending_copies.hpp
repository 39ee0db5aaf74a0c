#pragma once

#include <deque>
#include <vector>

#include "tools/analysis/inspect/checks/access_checks.hpp"

namespace uvasim::inspect {

/// The asynchronous copies into a block's shared memory that their threads have yet to wait for. A
/// copy may land at any time until then, so it races with every access to its bytes meanwhile.
class PendingCopies {
 public:
  PendingCopies(CheckedLaunch& launch, AccessChecks& accesses)
      : launch_(launch), accesses_(accesses) {}

  void start();
  /// For an access of these lanes that is a copy, or commits or waits for some.
  void follow(unsigned warp, simt::LaneMask lanes, const simt::MemoryAccess& access);
  /// Reports the lanes of a shared access that meet a copy, and gives the others.
  simt::LaneMask check(const WarpAccess& access) const;

 private:
  static constexpr unsigned word_bytes = 4;  // the least that is copied

  struct Copy {
    std::uint64_t group = 0;
    std::uint32_t instruction = 0;
    std::uint32_t offset = 0;
    unsigned bytes = 0;
  };
  struct Thread {
    std::uint64_t committed = 0;  // groups
    std::deque<Copy> copies;
  };

  void begin(unsigned thread, const Copy& copy);
  void complete(unsigned thread, const Copy& copy);

  CheckedLaunch& launch_;
  AccessChecks& accesses_;
  std::vector<Thread> threads_;  // these two grow as copies need them
  std::vector<Stamp> words_;
};

}  // namespace uvasim::inspect
