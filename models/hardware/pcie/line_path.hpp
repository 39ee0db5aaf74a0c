#pragma once

#include <cstdint>
#include <vector>

#include "models/hardware/pcie/link.hpp"

namespace uvasim::pcie {

/// The links from the root complex to a node, as the way of cache lines.
struct LinePath {
  std::vector<Link*> links;

  void note(Flow flow) const {
    for (Link* link : links) {
      link->upstream.users.note(flow);
      link->downstream.users.note(flow);
    }
  }

  /// When a packet with so much data, ready at `time`, has arrived.
  Time down(std::uint64_t data_bytes, Time time) const {
    for (Link* link : links) time = link->downstream.carry(data_bytes, time);
    return time;
  }
  Time up(std::uint64_t data_bytes, Time time) const {
    for (auto link = links.rbegin(); link != links.rend(); ++link)
      time = (*link)->upstream.carry(data_bytes, time);
    return time;
  }
};

}  // namespace uvasim::pcie
