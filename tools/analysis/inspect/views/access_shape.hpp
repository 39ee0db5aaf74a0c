#pragma once

#include <functional>

#include "sim/ptx/block.hpp"
#include "tools/analysis/inspect/views/warp_trace.hpp"

namespace uvasim::inspect {

using FindMapping = std::function<Mapping(std::uint64_t address)>;

/// As the SM's coalescer and shared memory see the access.
AccessShape shape_of(const simt::MemoryAccess& access, const ptx::Launch& launch,
                     const FindMapping& find_mapping);

}  // namespace uvasim::inspect
