#pragma once

#include <cstdint>

#include "sim/ptx/operations/instruction.hpp"

/// The memories that the executor holds itself: all but global memory.
namespace uvasim::ptx {

/// Carries out the lanes of `*context.access` that are not global, and leaves it describing the
/// global lanes, or else the lanes in the slowest space that it reached.
[[gnu::noinline]] void access_own_memory(const Instruction& instruction, Context& context);

struct Lane;

/// That of the block in which an address of the cluster's lies, or a fault. The lane's team defines
/// it.
std::span<std::byte> shared_memory_in_cluster(std::uint32_t address, const Lane& lane);

/// Throws the WarpFault for a misaligned address, or else for one beyond `size` bytes of `space`.
[[noreturn]] void fail_access(const Instruction& instruction, unsigned lane, StateSpace space,
                              std::uint64_t address, std::uint64_t size);

}  // namespace uvasim::ptx
