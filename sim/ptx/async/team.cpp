#include "sim/ptx/async/team.hpp"

#include <fmt/core.h>

#include <bit>

#include "sim/ptx/instructions/lanewise.hpp"
#include "sim/ptx/instructions/own_memory.hpp"

namespace uvasim::ptx {

void Cluster::complete_if_due() {
  if (arrived < threads || arrived == 0) return;
  arrived = 0;
  times.closed = times.open;
  for (Team* block : blocks) {
    if (block == nullptr) continue;
    ++block->changes;
    for (Team::Member& member : block->members) member.at_cluster_barrier = 0;
  }
}

void Team::start(std::shared_ptr<Cluster> joined, unsigned own_rank, std::uint32_t registers) {
  leave_cluster();
  cluster = std::move(joined);
  rank = own_rank;
  cluster->blocks.at(rank) = this;
  std::ranges::fill(members, Member{.registers = registers});
  spare_registers = 0;
  mbarriers.clear();
  copies.clear();
}

void Team::note_exit(unsigned warp, LaneMask lanes, bool is_finished) {
  Member& member = members[warp];
  cluster->threads -= static_cast<unsigned>(std::popcount(lanes));
  cluster->arrived -= static_cast<unsigned>(std::popcount(lanes & member.at_cluster_barrier));
  member.at_cluster_barrier &= ~lanes;
  cluster->complete_if_due();
  if (!is_finished) return;
  member.is_finished = true;
  spare_registers += member.registers;
  ++changes;
  if (std::ranges::all_of(members, &Member::is_finished)) leave_cluster();
}

void Team::leave_cluster() {
  if (cluster) cluster->blocks.at(rank) = nullptr;
}

Team* Team::holder_of(std::uint32_t address) {
  const std::optional<unsigned> peer = simt::peer_of(address);
  if (!peer || *peer == rank) return this;
  return *peer < cluster->size ? cluster->blocks.at(*peer) : nullptr;
}

std::span<std::byte> shared_memory_in_cluster(std::uint32_t address, const Lane& lane) {
  return lane.context.memory->team->live_holder_of(address, lane).shared;
}

Team& Team::live_holder_of(std::uint32_t address, const Lane& lane) {
  if (Team* holder = holder_of(address)) return *holder;
  const unsigned peer = simt::peer_of(address).value_or(0);
  lane.fail(
      FaultKind::illegal_address,
      peer < cluster->size
          ? fmt::format(
                "an access to the shared memory of block {} of the cluster, which has ended", peer)
          : fmt::format("an access to the shared memory of block {}, but the cluster has {}", peer,
                        cluster->size),
      address);
}

}  // namespace uvasim::ptx
