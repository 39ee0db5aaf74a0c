#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sim/ptx/context.hpp"
#include "sim/ptx/paths.hpp"
#include "sim/ptx/shared_observer.hpp"
#include "sim/ptx/simt/lanes.hpp"
#include "sim/ptx/simt/memory_access.hpp"
#include "sim/ptx/simt/timing_op.hpp"
#include "sim/ptx/spin_watch.hpp"

namespace uvasim::ptx {

class Block;
struct Instruction;
struct Program;

/// A straight line of instructions that a warp executed, and why it went no further.
struct Run {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  // Too large for two registers, which GCC fills through the stack with loads that stall.
  alignas(16) simt::Stop stop = simt::Stop::branch;
};

/// Thirty-two threads. A warp keeps no time and owns no global memory: it stops at each event,
/// which takes effect when the caller then calls the function for that Stop.
class Warp {
 public:
  Warp(Block& block, unsigned index);

  /// Executes up to and including the next control transfer or event. `observer` may be null.
  Run run(SharedObserver* observer);
  /// Chooses the path that runs next. False if none can, and `run` then says why.
  bool prepare() { return paths_.current().can_run() || choose_path(); }
  /// As `run`, but one instruction at most. Only after `prepare` has succeeded.
  Run step(SharedObserver* observer);

  /// For Stop::memory. Carries out the lanes that are not global; if a generic access has global
  /// lanes, describes only those. Returns false on a fault.
  bool begin_access(simt::MemoryAccess& access);
  /// Writes the registers of a global access that returns data.
  void finish_access(const simt::MemoryAccess& access);
  /// Lets the warp run on before finish_access, up to a Stop::awaiting_data.
  void defer(const simt::MemoryAccess& access);

  /// For Stop::signal.
  simt::Signal signal(simt::Moment moment);
  /// The next access of the oldest of its bulk copies that has any left. Returns false on a fault.
  /// The caller finishes one that returns data, and ends each.
  bool begin_bulk_access(simt::MemoryAccess& access);
  void end_bulk_access(std::uint32_t copy, simt::TimeStamp time);

  /// For Stop::barrier and Stop::exit. Returns a mask of the block's warps that are no longer
  /// blocked, which may include this one.
  std::uint32_t synchronize();
  /// Nothing if no lane takes part.
  std::optional<simt::Scope> fence_scope() const;
  void read_clock(std::uint64_t cycle, std::uint64_t nanoseconds);
  std::uint32_t sleep_nanoseconds() const;

  bool finished() const { return live_ == 0; }
  /// After Stop::fault, or when begin_access fails.
  const WarpFault& fault() const { return *fault_; }
  simt::Dim3 thread_index(unsigned lane) const;

  /// Starts or renews a watch, during which the warp runs more slowly, or ends it.
  void watch_for_spinning(bool is_on);
  /// The branch of the loop in which it was found spinning.
  std::optional<std::uint32_t> spinning_at() const {
    return watch_ && watch_->is_spinning() ? std::optional(watch_->branch()) : std::nullopt;
  }

  /// Whether it has been at a barrier or at its end since the watch was last renewed.
  bool has_stood_still() const { return watch_ && watch_->is_idle && (arrived_ || finished()); }

  /// Where the host keeps what it needs to run.
  std::span<const std::byte> register_bytes() const { return std::as_bytes(std::span(registers_)); }

  // For inspection.
  const Paths& paths() const { return paths_; }
  simt::LaneMask live_lanes() const { return live_; }
  /// The last instruction of the last run, and the lanes that its guard let through.
  const Instruction& event() const { return *event_; }
  simt::LaneMask event_lanes() const { return event_lanes_; }
  Context context_at(unsigned depth) const;

 private:
  friend class Block;
  friend class Gangs;

  struct Deferred {
    std::uint32_t instruction = 0;
    simt::LaneMask lanes = 0;
  };

  struct Wait {
    std::uint32_t instruction = 0;
    simt::LaneMask lanes = 0;
    std::optional<std::uint32_t> barrier;  // none at a collective
    std::uint32_t threads = 0;
  };

  // execute/warp.cpp
  void start();
  Run run_straight();
  Run run_carefully(std::uint32_t end = no_instruction);
  /// Counts the instructions, moves the path past them and returns `end`.
  std::uint32_t advance(std::uint32_t begin, std::uint32_t end);
  simt::Stop conclude(std::uint32_t begin, const Instruction& last);
  bool awaits_data(const Instruction& instruction, simt::LaneMask lanes) const;
  void halt(WarpFault fault);

  // execute/control_flow.cpp
  bool choose_path();
  void diverge(const Instruction& branch);
  void send(simt::LaneMask lanes, std::uint32_t target);
  void branch(const Instruction& instruction, simt::LaneMask taken);
  void branch_by_index(const Instruction& instruction, simt::LaneMask taken);
  void lose_patience(unsigned amount);

  // execute/calls.cpp
  bool reserve(const Frame& frame);
  std::uint32_t stack_end(const Frame& frame) const;
  void enter_frame();
  void grow_stack(const Instruction& instruction, simt::LaneMask lanes);
  void call(const Instruction& instruction, simt::LaneMask lanes);
  std::uint16_t find_callee(const Instruction& call, unsigned lane) const;
  Path enter(std::uint16_t function, const Instruction& call, simt::LaneMask lanes);
  void return_from_call(simt::LaneMask lanes);

  // execute/signals.cpp
  bool has_other_way() const;
  void repeat_event();

  // execute/synchronization.cpp
  std::uint32_t exit();
  void check_barrier() const;
  std::uint32_t arrive_if_all_wait();
  void leave_barrier(std::uint32_t true_threads, std::uint32_t threads);
  std::vector<Wait> waits() const;
  simt::LaneMask members_of(const Instruction& collective, const Context& context,
                            simt::LaneMask lanes) const;
  void meet();
  void execute_together(Instruction joint, simt::LaneMask present);

  Context context_;
  Paths paths_;
  const Instruction* code_;
  const Instruction* event_ = nullptr;
  simt::LaneMask event_lanes_ = 0;
  simt::LaneMask live_ = 0;
  Block* block_;
  const Program* program_;
  std::vector<Deferred> deferred_;
  std::uint16_t impatience_ = 0;  // grows while one path may be spinning and others wait
  std::uint8_t index_;
  bool arrived_ = false;   // the block's barrier has counted this warp
  bool may_meet_ = false;  // a path may be waiting at a collective
  bool faulted_ = false;
  simt::LaneMask existing_ = 0;  // a block's last warp may be short

  mutable std::vector<Slot> registers_;  // a frame for each level of calls
  std::vector<std::byte> local_;
  std::vector<std::uint32_t> stack_ends_;  // by depth of call: the furthest that alloca has reached
  std::unique_ptr<WarpFault> fault_;
  std::unique_ptr<SpinWatch> watch_;
};

}  // namespace uvasim::ptx
