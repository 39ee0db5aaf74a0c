#pragma once

#include <functional>

#include "sim/ptx/block.hpp"
#include "tools/analysis/inspect/views/warp_trace.hpp"

namespace uvasim::inspect {

/// What a GPU has at an address. All is zero where it has nothing.
struct Mapping {
  std::string buffer;
  std::uint64_t buffer_start = 0;
  std::uint64_t page_size = 0;
};
using FindMapping = std::function<Mapping(std::uint64_t address)>;

/// As the SM's coalescer and shared memory see the access.
AccessShape shape_of(const simt::MemoryAccess& access, const ptx::Launch& launch,
                     const FindMapping& find_mapping);

}  // namespace uvasim::inspect
