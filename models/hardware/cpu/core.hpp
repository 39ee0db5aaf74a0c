#pragma once

#include <cstddef>
#include <cstdint>

#include <map>
#include <memory>
#include <tuple>
#include <vector>
#include "models/hardware/common/repeated_work.hpp"
#include "models/hardware/common/wait_clock.hpp"
#include "models/hardware/cpu/mmu.hpp"
#include "models/hardware/cpu/private_caches.hpp"
#include "models/hardware/memory/extent.hpp"
#include "models/hardware/pcie/requester.hpp"
#include "sim/transport/synchronization.hpp"
#include "sim/transport/task.hpp"
#include "sim/transport/task_group.hpp"

namespace uvasim::cpu {

struct Access {
  VirtualAddress address;
  std::uint32_t bytes = 0;
  bool is_write = false;
  bool is_dependent = false;  // the next access needs what this one loads
  std::byte* data = nullptr;  // to store or to load into; null for a load that keeps nothing
  // For traces. Without `bytes` there are only the instructions.
  std::uint16_t instructions = 0;  // that have begun since the access before
  bool needs_last_load = false;
  LastUse last_use = LastUse::unknown;
};

/// Accesses that go once through adjacent bytes: loads, stores of one value, or a copy.
struct Pass {
  std::optional<VirtualAddress> from;
  std::optional<VirtualAddress> to;
  std::uint64_t bytes = 0;
  std::uint8_t value = 0;
  LastUse source_use = LastUse::unknown;
  LastUse target_use = LastUse::unknown;
};

/// What a core executes. Each access has moved its data before the next is asked for.
class AccessStream {
 public:
  virtual ~AccessStream() = default;

  virtual bool next(Access& access) = 0;
  /// The driver's own copying does not count among `cpu.loads` and `cpu.stores`.
  virtual bool is_workload() const { return true; }
  /// Before the first access: all that it will do, if that is one.
  virtual std::optional<Pass> as_pass() const { return std::nullopt; }
};

/// The operating system's side of a process.
class Process {
 public:
  virtual ~Process() = default;

  virtual const PageTable& table() const = 0;
  /// Maps the page, or throws a MachineFault.
  virtual Task<> handle_page_fault(VirtualAddress address, bool is_write) = 0;
};

/// Issues accesses in order, and goes on while misses are under way. It stops for a page walk, or
/// with `overlapped_walks` only when that many are under way or it needs the page again.
class Core {
 public:
  /// Its parts in the other modules, and what it has in common with other cores.
  struct Parts {
    RequesterId number;
    CoreTlbs& tlbs;
    PrivateCaches& caches;
    pcie::Requester& to_mmu;
    MemoryPort& memory;
    unsigned& busy_cores;
    Extent own_memory;
  };

  Core(const Context& cpu, const CpuSettings& settings, const Parts& parts);

  /// Ends when the last access is complete. One stream at a time.
  Task<> execute(Process& process, AccessStream& stream);

  /// For an access that is not simulated. The core may execute meanwhile.
  Task<> take_page_fault(Process& process, VirtualAddress address, bool is_write);

 private:
  struct Walk {
    VirtualAddress address;
    Translation page;
    Latch done;
  };

  Task<> execute_timed(Process& process, AccessStream& stream);
  // sampled_passes.cpp
  Task<> execute_sampled(Process& process, Pass pass);
  Task<> time_pass(Process& process, Pass pass);
  /// False if a page is missing.
  bool move_at_once(const PageTable& table, const Pass& pass);

  Task<std::optional<Translation>> walk(VirtualAddress address);
  /// False if the access has to stop the core after all.
  Task<bool> walk_beside(Process& process, Access part);
  Task<> finish_beside(std::shared_ptr<Walk> walk, AccessType type, LastUse last_use);
  /// Of the page, or else all.
  Task<> await_walks(std::optional<VirtualAddress> address);
  AccessType move_data(const Access& access, std::uint32_t offset, std::uint32_t bytes,
                       PhysicalAddress address) const;
  Task<PhysicalAddress> translate_slowly(Process& process, VirtualAddress address, bool is_write);
  /// For `bytes` of the access that lie within one line.
  void perform(const Access& access, std::uint32_t offset, std::uint32_t bytes,
               CoreTlbs::Hit where);

  Context context_;
  EventQueue& events_;
  Parts parts_;
  Time cycle_;
  std::uint32_t access_width_;
  Time issue_slot_;
  Time run_ahead_;
  std::uint32_t most_walks_;
  std::vector<std::shared_ptr<Walk>> walks_;  // that are under way beside the core
  Time next_issue_{};
  Time all_done_{};
  Time last_start_{};
  Time last_load_done_{};

  Counter loads_ = 0;
  Counter stores_ = 0;
  Counter page_faults_ = 0;

  Users users_{Flow::cpu};
  Time issuing_{};
  WaitClock executing_;
  WaitClock walking_;
  WaitClock faulting_;
  std::uint64_t cache_bytes_;

  Pass streak_;  // of adjacent passes: where they have ended, and their bytes
  Meter meter_;
  std::map<std::tuple<std::uint64_t, bool, bool, LastUse, LastUse, unsigned>, RepeatedTransfer>
      passes_;
  TaskGroup tasks_{events_};
};

}  // namespace uvasim::cpu
