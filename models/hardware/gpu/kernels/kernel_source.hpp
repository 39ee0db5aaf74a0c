#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include <bit>
#include <vector>
#include "sim/base/fault.hpp"
#include "sim/ptx/simt/memory_access.hpp"
#include "sim/ptx/simt/requests.hpp"
#include "sim/ptx/simt/signal.hpp"
#include "sim/ptx/simt/timing_op.hpp"
#include "sim/ptx/simt/untimed_turn.hpp"

namespace uvasim::ptx {
class Block;
class SharedObserver;
class Warp;
}  // namespace uvasim::ptx

namespace uvasim::gpu {

/// The operations of a straight run of instructions. They last until the next run is asked for.
struct TimedRun {
  std::span<const simt::TimingOp> ops;
  const std::uint8_t* passes = nullptr;  // one for each OpClass::shared_memory among them
  simt::Stop stop = simt::Stop::branch;
  std::uint32_t begin = 0;  // the instructions of a PTX kernel's program that they stand for
  std::uint32_t end = 0;
  std::int64_t* waits = nullptr;  // if set, the SM adds to each the cycles its op took to issue
};

/// All that an SM knows of a warp's program. The functions for events are ptx::Warp's.
class WarpSource {
 public:
  virtual ~WarpSource() = default;

  virtual TimedRun next_run() = 0;

  virtual bool begin_access(simt::MemoryAccess& access) = 0;
  virtual void defer(const simt::MemoryAccess& access) = 0;
  virtual void finish_access(const simt::MemoryAccess& access) = 0;
  virtual std::uint32_t synchronize() = 0;
  virtual std::optional<simt::Scope> fence_scope() const = 0;
  virtual void read_clock(std::uint64_t cycle, std::uint64_t nanoseconds) = 0;
  virtual std::uint32_t sleep_nanoseconds() const = 0;
  /// Only PTX has signals and bulk copies.
  virtual simt::Signal signal(simt::Moment /*moment*/) { return {}; }
  virtual bool begin_bulk_access(simt::MemoryAccess& /*access*/) { return false; }
  virtual void end_bulk_access(std::uint32_t /*copy*/, simt::TimeStamp /*time*/) {}

  /// After Stop::fault, or when begin_access fails.
  virtual Fault fault() const = 0;
  /// For a message: the kernel, line and thread.
  virtual std::string locate(std::uint32_t instruction, unsigned lane) const = 0;

  /// Null unless the program is PTX.
  virtual ptx::Warp* interpreter() const { return nullptr; }
  /// From now on, next_run shows `observer` each of its instructions on the shared space.
  virtual void add_observer(ptx::SharedObserver& /*observer*/) {}
};

using simt::InstructionCounts;

/// Runs one block of a kernel after another.
class BlockSource {
 public:
  virtual ~BlockSource() = default;

  virtual void start(std::uint64_t index, unsigned sm) = 0;
  virtual WarpSource& warp(unsigned index) = 0;
  /// Runs each ready warp up to an event, or until it has no instructions left.
  virtual void run_untimed(simt::UntimedTurn& turn) {
    while (turn.ready != 0) {
      const auto index = static_cast<unsigned>(std::countr_zero(turn.ready));
      const TimedRun run = turn.left[index] > 0 ? warp(index).next_run() : TimedRun();
      turn.left[index] -=
          static_cast<std::int32_t>(run.end > run.begin ? run.end - run.begin : run.ops.size());
      if (run.stop != simt::Stop::branch || turn.left[index] <= 0) turn.end(index, run.stop);
    }
  }
  virtual InstructionCounts take_counts() = 0;
  /// For a deadlock: who waits for what.
  virtual std::string describe_wait() const = 0;
  /// Null unless the program is PTX.
  virtual const ptx::Block* interpreter() const { return nullptr; }
};

struct KernelShape {
  std::string name;
  std::uint64_t blocks = 0;
  std::uint32_t block_threads = 0;
  std::uint32_t thread_registers = 0;
  std::uint64_t shared_bytes = 0;  // of a block, static and dynamic
  std::uint32_t timing_registers = simt::no_result + 1;
  std::uint32_t barriers = 0;        // that a block uses
  bool may_wait = false;             // for another, or for the time, so that it has to be timed
  std::uint32_t cluster_blocks = 1;  // so many in a row run together
};

/// Sees what a kernel asks of global memory, in no set order, and without slowing its warps down.
class RequestWatcher {
 public:
  virtual ~RequestWatcher() = default;
  /// Otherwise it may still be given some.
  virtual bool wants_loads() const = 0;
  virtual void take(std::span<const simt::Request> requests) = 0;
};

class FootprintKernel;

class KernelSource {
 public:
  virtual ~KernelSource() = default;

  virtual const KernelShape& shape() const = 0;
  virtual std::unique_ptr<BlockSource> make_block() = 0;
  /// Whether host threads may make and run its blocks side by side, once there is one.
  virtual bool allows_threads() const { return false; }
  virtual void add_watchers(std::vector<RequestWatcher*>& /*watchers*/) {}
  /// Null unless only its footprint is known.
  virtual const FootprintKernel* footprint() const { return nullptr; }
};

}  // namespace uvasim::gpu
