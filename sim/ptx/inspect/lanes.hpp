#pragma once

#include <cstdint>

#include "sim/ptx/operations/instruction.hpp"
#include "sim/ptx/warp.hpp"

/// Looks at a warp's registers between its runs.
namespace uvasim::ptx {

using LaneValues = simt::PerLane<std::uint64_t>;

/// An operand in the function that is `depth` calls deep.
LaneValues read_operand(const Warp& warp, unsigned depth, Location operand);

/// Those of the current path's lanes that the instruction's guard lets through.
simt::LaneMask lanes_executing(const Warp& warp, const Instruction& instruction);

/// Where the memory instruction that the warp has stopped at points, before it begins.
LaneValues addresses_of_event(const Warp& warp);

}  // namespace uvasim::ptx
