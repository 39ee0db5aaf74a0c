#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>

#include "models/hardware/gpu/kernels/kernel_source.hpp"
#include "sim/ptx/block.hpp"
#include "tools/analysis/inspect/checks/checked_cluster.hpp"
#include "tools/analysis/inspect/checks/findings.hpp"

namespace uvasim::inspect {

/// A buffer, live or freed, at the address that a device or the host has for it.
struct Region {
  std::shared_ptr<WatchedMemory> buffer;  // null if there is none
  std::uint64_t start = 0;
};

/// What a launch needs of the rest of the run.
struct LaunchSurroundings {
  const Agents& agents;
  Findings& findings;
  std::function<Region(std::uint64_t address)> find_region;  // also in a buffer's padding
  std::function<std::string(std::uint64_t address)> describe_address;
  /// What a strong access learns from a program that uses the memory unseen, and tells it.
  std::function<Knowledge()> host_knowledge;
  std::function<void(const Knowledge&)> tell_host;
  /// With what it has learnt from others that ran beside it.
  std::function<void(const Knowledge&)> pass_on;
};

/// What the blocks of a launch have in common.
class CheckedLaunch {
 public:
  CheckedLaunch(const ptx::Launch& its_launch, const Agent& its_agent, Knowledge at_start,
                LaunchSurroundings surroundings)
      : launch(its_launch),
        agent(its_agent),
        known(std::move(at_start)),
        run(std::move(surroundings)) {}

  /// Whether an access of another agent was over before this one started, by its chain alone.
  bool follows(const Stamp& stamp) {
    if (agent.has(stamp.group)) return false;
    const Recent& other = recall(stamp.group);
    return other.agent->position_of(stamp) < other.known_until;
  }
  const Agent& agent_of(Group group) { return agent.has(group) ? agent : *recall(group).agent; }

  /// The region that holds all of an access, or else null.
  const Region* region_of(std::uint64_t address, std::uint64_t bytes) {
    return holds(last_region_, address, bytes) ? &last_region_ : search(address, bytes);
  }

  /// The blocks of a cluster start one after another.
  ClusterPlace join_cluster(std::uint64_t block) {
    const auto rank = static_cast<unsigned>(block % launch.cluster_size().volume());
    if (rank == 0) forming_ = std::make_shared<CheckedCluster>();
    return {forming_, rank};
  }

  const ptx::Launch& launch;
  const Agent& agent;
  const Knowledge known;
  const LaunchSurroundings run;

 private:
  struct Recent {
    const Agent* agent = nullptr;
    std::uint32_t known_until = 0;
  };

  static bool holds(const Region& region, std::uint64_t address, std::uint64_t bytes) {
    return region.buffer && region.buffer->holds(address - region.start, bytes);
  }
  const Region* search(std::uint64_t address, std::uint64_t bytes) {
    last_region_ = run.find_region(address);
    return holds(last_region_, address, bytes) ? &last_region_ : nullptr;
  }
  const Recent& recall(Group group) {
    for (const Recent& each : recent_) {
      if (each.agent != nullptr && each.agent->has(group)) return each;
    }
    const Agent& other = run.agents.of(group);
    return recent_[replaced_++ % recent_.size()] = {&other, known.of(party::chain(other.chain))};
  }

  std::array<Recent, 8> recent_;
  std::size_t replaced_ = 0;
  Region last_region_;
  std::shared_ptr<CheckedCluster> forming_;
};

/// A stand-in for the launch's kernel that checks all that it does.
std::unique_ptr<gpu::KernelSource> check_kernel(CheckedLaunch launch, gpu::KernelSource& source);

}  // namespace uvasim::inspect
