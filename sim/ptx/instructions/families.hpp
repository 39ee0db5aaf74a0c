#pragma once

#include <span>

#include "sim/ptx/operations/opcode.hpp"

/// The parts of the opcode table. Each lies in the file that says what its instructions mean.
namespace uvasim::ptx {

std::span<const Opcode> integer_opcodes();
std::span<const Opcode> bit_opcodes();
std::span<const Opcode> comparison_opcodes();
std::span<const Opcode> float_opcodes();
std::span<const Opcode> conversion_opcodes();
std::span<const Opcode> move_opcodes();
std::span<const Opcode> memory_opcodes();
std::span<const Opcode> collective_opcodes();
std::span<const Opcode> stack_opcodes();

// In packed/
std::span<const Opcode> half_opcodes();
std::span<const Opcode> narrowing_opcodes();
std::span<const Opcode> video_opcodes();

// In async/
std::span<const Opcode> copy_opcodes();
std::span<const Opcode> bulk_copy_opcodes();
std::span<const Opcode> mbarrier_opcodes();
std::span<const Opcode> cluster_opcodes();

// In matrix/
std::span<const Opcode> mma_opcodes();
std::span<const Opcode> wmma_opcodes();
std::span<const Opcode> wgmma_opcodes();
std::span<const Opcode> matrix_move_opcodes();

// In textures/
std::span<const Opcode> texture_opcodes();
std::span<const Opcode> surface_opcodes();

}  // namespace uvasim::ptx
