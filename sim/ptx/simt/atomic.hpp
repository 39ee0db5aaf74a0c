#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace uvasim::simt {

enum class AtomicOp : std::uint8_t {
  add,
  min,
  max,
  increment,
  decrement,
  bit_and,
  bit_or,
  bit_xor,
  exchange,
  compare_and_swap,
};

enum class AtomicType : std::uint8_t {
  u16,
  u32,
  s32,
  u64,
  s64,
  f32,
  f64,
  f16,
  bf16,
  b128,
  f32_with_subnormals
};

constexpr unsigned bytes_of(AtomicType type) {
  return std::array<unsigned, 11>{2, 4, 4, 8, 8, 4, 8, 2, 2, 16, 4}[static_cast<std::size_t>(type)];
}

struct Atomic {
  AtomicOp op = AtomicOp::add;
  AtomicType type = AtomicType::u32;
  std::uint8_t count = 1;  // of adjacent values, each updated on its own
};

/// Updates `memory` as an atomic on global memory does, and replaces `operand` with the old
/// value. Only compare_and_swap reads `expected`.
void apply(Atomic atomic, std::byte* memory, std::byte* operand, const std::byte* expected);
/// The same for memory that a real thread may be changing meanwhile.
void apply_indivisibly(Atomic atomic, std::byte* memory, std::byte* operand,
                       const std::byte* expected);

}  // namespace uvasim::simt
