#pragma once

#include <cstdint>

#include "tools/analysis/inspect/checks/findings.hpp"
#include "tools/analysis/inspect/checks/work_order.hpp"

namespace uvasim::inspect {

/// What a copy, a DMA engine or the host does to a buffer.
struct RangeAccess {
  WatchedMemory& buffer;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  bool writes = false;
  bool may_be_flag = false;  // nothing tells a program's volatile accesses from its others
};

/// The actor must have its agent. Returns whether the range lies within a buffer that is checked.
bool check_range(const Actor& actor, const RangeAccess& access, const Agents& agents,
                 Findings& findings);

}  // namespace uvasim::inspect
