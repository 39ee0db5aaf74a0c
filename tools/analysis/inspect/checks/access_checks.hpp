#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/ptx/inspect/lanes.hpp"
#include "tools/analysis/inspect/checks/block_order.hpp"

namespace uvasim::inspect {

/// One instruction's accesses to one space.
struct WarpAccess {
  unsigned warp = 0;
  std::uint32_t instruction = 0;
  simt::Space space = simt::Space::global;
  Use use = Use::read;
  simt::Ordering ordering = simt::Ordering::weak;
  simt::Scope scope = simt::Scope::gpu;
  unsigned lane_bytes = 0;
  simt::LaneMask lanes = 0;
  const ptx::LaneValues& addresses;
  bool is_copy = false;           // an asynchronous one, which may read less than it writes
  std::optional<unsigned> owner;  // the lane that all of it belongs to
};

/// Checks the accesses of one block after another.
class AccessChecks {
 public:
  AccessChecks(CheckedLaunch& launch, BlockOrder& order);

  void start(const ClusterPlace& place);
  Stamp stamp_of(unsigned thread, std::uint32_t instruction, Use use = Use::read) const;

  /// As a global or shared access is issued, and for one that reads, once it has its data.
  void begin(const WarpAccess& access);
  void finish(const WarpAccess& access);
  /// In the kernel's own frame.
  void check_local(const WarpAccess& access);

 private:
  class Judge;

  /// The latest of one instruction of one warp.
  struct StrongRead {
    unsigned warp = 0;
    std::uint32_t instruction = 0;
    std::uint32_t time = 0;
    simt::Space space = simt::Space::global;
    simt::LaneMask lanes = 0;
    ptx::LaneValues addresses{};
  };
  struct Target {
    WatchedMemory* memory = nullptr;  // null if there is nothing more to check
    std::uint64_t offset = 0;
  };

  Stamp stamp_of(const WarpAccess& access, unsigned lane) const;
  Target find_target(const WarpAccess& access, unsigned lane);
  void report_stray(const WarpAccess& access, unsigned lane);
  bool stays_in_variable(const WarpAccess& access, unsigned lane,
                         const KernelNotes::Variable& variable, const Target& target);
  void check_written(const WarpAccess& access, const Stamp& stamp, const Target& target,
                     unsigned element);
  bool has_read_strongly(const WarpAccess& access, unsigned lane) const;
  std::string describe(const Target& target) const;

  CheckedLaunch& launch_;
  KernelNotes& notes_;
  Findings& findings_;
  BlockOrder& order_;
  std::shared_ptr<CheckedCluster> cluster_;
  WatchedMemory shared_;
  WatchedMemory reserved_;  // the shared memory in which cooperative groups keep their barriers
  std::uint64_t reserved_offset_;
  std::vector<StrongRead> strong_reads_;
};

}  // namespace uvasim::inspect
