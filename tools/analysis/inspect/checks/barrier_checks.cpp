#include "tools/analysis/inspect/checks/barrier_checks.hpp"

#include <fmt/format.h>

#include <bit>
#include <utility>

namespace uvasim::inspect {

BarrierChecks::BarrierChecks(CheckedLaunch& launch, BlockOrder& order, const AccessChecks& accesses,
                             unsigned warps)
    : launch_(launch),
      notes_(*launch.agent.kernel),
      order_(order),
      accesses_(accesses),
      warps_(warps) {}

void BarrierChecks::start(const ClusterPlace& place) {
  place_ = place;
  for (Warp& warp : warps_) {
    warp = {};
    warp.last_access.fill(ptx::no_instruction);
  }
  first_arrival_.reset();
  counted_.clear();
  warpgroups_.clear();
}

void BarrierChecks::arrive(unsigned index, const ptx::Warp& warp) {
  const ptx::Instruction& event = warp.event();
  const simt::LaneMask lanes = warp.event_lanes();
  if (event.effect == ptx::Effect::exit) warps_[index].exited |= lanes;
  if (event.effect != ptx::Effect::barrier || lanes == 0) return;

  const auto lane = static_cast<unsigned>(std::countr_zero(lanes));
  const auto operand = [&](std::size_t place) {
    const unsigned depth = warp.paths().current().frame.depth;
    return static_cast<std::uint32_t>(read_operand(warp, depth, event.sources[place])[lane]);
  };
  if (const bool counts_threads = operand(1) != 0; counts_threads) {
    warps_[index].awaited = operand(0);
    counted_[operand(0)].add(order_.arrive(index, lanes, warp.live_lanes()));
    return;
  }
  warps_[index].awaited.reset();
  const Stamp arrival = accesses_.stamp_of(index * simt::warp_size + lane, event.index);
  if (!first_arrival_) first_arrival_ = arrival;
  check_same_barrier(arrival);
}

void BarrierChecks::release(std::uint32_t released) {
  bool is_whole_block = false;
  for_each_bit(released, [&](unsigned index) {
    const std::optional<std::uint32_t> barrier = warps_[index].awaited;
    is_whole_block = is_whole_block || !barrier;
    if (barrier) order_.leave(index, simt::all_lanes, simt::all_lanes, counted_[*barrier]);
  });
  for_each_bit(released, [&](unsigned index) {
    if (const auto barrier = warps_[index].awaited) counted_.erase(*barrier);
  });
  if (!is_whole_block) return;
  order_.pass_barrier();
  if (const auto arrival = std::exchange(first_arrival_, std::nullopt)) check_absent(*arrival);
}

void BarrierChecks::check_same_barrier(const Stamp& arrival) {
  const Stamp& first = *first_arrival_;
  if (first.instruction == arrival.instruction ||
      !notes_.of(first.instruction).is_aligned_barrier ||
      !notes_.of(arrival.instruction).is_aligned_barrier) {
    return;
  }
  launch_.run.findings.add(Problem::divergent_barrier, first, arrival, [&] {
    return fmt::format("the threads of a block wait at different barriers\n  {}\n  {}",
                       launch_.agent.locate(first), launch_.agent.locate(arrival));
  });
}

/// A thread may leave the kernel before a barrier, but not go round it and work on.
void BarrierChecks::check_absent(const Stamp& arrival) {
  for (unsigned index = 0; index < warps_.size(); ++index) {
    Warp& warp = warps_[index];
    for_each_bit(std::exchange(warp.exited, 0), [&](unsigned lane) {
      const std::uint32_t instruction = warp.last_access[lane];
      if (instruction == ptx::no_instruction || !notes_.lies_past(arrival.instruction, instruction))
        return;
      const Stamp absent = accesses_.stamp_of(index * simt::warp_size + lane, instruction);
      launch_.run.findings.add(Problem::divergent_barrier, arrival, arrival, [&] {
        return fmt::format(
            "only some threads of a block come to a barrier\n  one that waits there is {}\n"
            "  one that goes past it is {}",
            launch_.agent.locate(arrival), launch_.agent.locate(absent));
      });
    });
  }
}

void BarrierChecks::meet(ptx::Meeting meeting, unsigned warp, simt::LaneMask lanes,
                         simt::LaneMask live, bool arrives) {
  const std::uint32_t address =
      simt::peer_of(meeting.place) ? meeting.place : simt::in_peer(meeting.place, place_.rank);
  Outlook& shared = meeting.kind == ptx::Meeting::cluster     ? place_.cluster->barrier
                    : meeting.kind == ptx::Meeting::warpgroup ? warpgroups_[meeting.place]
                                                              : place_.cluster->mbarriers[address];
  arrives ? shared.add(order_.arrive(warp, lanes, live)) : order_.leave(warp, lanes, live, shared);
}

}  // namespace uvasim::inspect
