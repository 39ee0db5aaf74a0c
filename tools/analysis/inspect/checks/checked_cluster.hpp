#pragma once

#include <array>
#include <map>
#include <memory>

#include "tools/analysis/inspect/checks/knowledge.hpp"
#include "tools/analysis/inspect/checks/watched_memory.hpp"

namespace uvasim::inspect {

/// What some threads have learnt by synchronising. The arrays are by scope.
struct Outlook {
  Knowledge known;
  std::array<Knowledge, 3> observed;  // by relaxed reads: a fence makes it known
  std::array<Knowledge, 3> fenced;    // known at the last fence: a relaxed write releases it

  void add(const Outlook& other);
};

/// What the checks of a cluster's blocks have in common. Without clusters, each block is one.
struct CheckedCluster {
  std::array<WatchedMemory*, simt::max_cluster_blocks> shared{};  // by rank
  std::map<std::uint32_t, Outlook> mbarriers;  // by their addresses, as another block has them
  Outlook barrier;
};

struct ClusterPlace {
  std::shared_ptr<CheckedCluster> cluster;
  unsigned rank = 0;
};

}  // namespace uvasim::inspect
