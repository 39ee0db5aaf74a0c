#pragma once

#include <cstdint>
#include <string_view>

#include "sim/formats/trace/accesses/gpu_readers.hpp"

namespace uvasim::trace {

/// Where a kernel's generic addresses mean shared and local memory. 0 if unknown.
struct MemoryWindows {
  std::uint64_t shared = 0;
  std::uint64_t local = 0;
};

/// Reads a line of an Accel-Sim kernel, from the PC on. What follows its addresses differs from
/// version to version, and is of no use here.
void read_accelsim_instruction(const Input& input, std::string_view text, MemoryWindows windows,
                               SassReader& sass, WarpRecord& record);

}  // namespace uvasim::trace
