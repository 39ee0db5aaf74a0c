#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tools/analysis/inspect/checks/checked_launch.hpp"

namespace uvasim::inspect {

/// PTX's causality order as the threads of one block see it. The block's clock ticks whenever any
/// of them synchronises. Barriers of the whole block or a whole warp only raise a floor; all else
/// goes through Outlooks, which most kernels never need.
class BlockOrder {
 public:
  BlockOrder(CheckedLaunch& launch, unsigned warps) : launch_(launch), warps_(warps) {}

  void start(Group group);
  Group group() const { return group_; }
  std::uint32_t now() const { return now_; }

  bool is_surely_before(const Stamp& stamp, unsigned thread) const {
    if (stamp.group != group_) return launch_.follows(stamp);
    const unsigned warp = thread / simt::warp_size;
    return stamp.time < floor_ || stamp.thread == thread ||
           (stamp.warp() == warp && stamp.time < warps_[warp].floor);
  }
  bool is_before(const Stamp& stamp, unsigned thread) const;
  /// Whether a fence would put it before.
  bool is_observed(const Stamp& stamp, unsigned thread) const;

  void pass_barrier();
  void pass_warp_barrier(unsigned warp, simt::LaneMask lanes, simt::LaneMask live);
  /// The two halves of any other meeting within the block.
  Outlook arrive(unsigned warp, simt::LaneMask lanes, simt::LaneMask live);
  void leave(unsigned warp, simt::LaneMask lanes, simt::LaneMask live, const Outlook& outlook);

  void fence(unsigned warp, simt::LaneMask lanes, simt::Scope scope, simt::Ordering ordering);
  /// A strong write and a strong read.
  void publish(unsigned thread, WatchedMemory& memory, std::uint64_t offset, simt::Scope scope,
               bool releases);
  void observe(unsigned thread, WatchedMemory& memory, std::uint64_t offset, simt::Scope scope,
               bool acquires);

 private:
  struct Warp {
    std::uint32_t floor = 0;
    Outlook outlook;
    std::vector<Outlook> lanes;  // empty until one has its own
  };

  Outlook& own_outlook(unsigned thread);
  template <class Visit>
  void for_each_outlook(unsigned thread, Visit visit) const;
  Knowledge known_to_warp(unsigned warp) const;
  Knowledge known_to(unsigned thread, Knowledge of_warp);
  void forget_if_over(Flag& flag);

  CheckedLaunch& launch_;
  Group group_ = 0;
  std::uint32_t now_ = 0;
  std::uint32_t floor_ = 0;  // all that the block did before this is over
  Outlook outlook_;
  std::vector<Warp> warps_;
  bool has_outlooks_ = false;
};

}  // namespace uvasim::inspect
