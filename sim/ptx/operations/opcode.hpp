#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "sim/ptx/operations/instruction.hpp"

namespace uvasim::ptx {

class Expansion;
struct Operation;

/// The kind of machine code that an instruction becomes; timing/recipes.cpp spells each one out.
enum class Cost : std::uint8_t {
  move,
  sign,  // neg and abs
  add,
  logic,
  shift,
  select,  // and minimum, maximum, permutations
  compare,
  bit_field,
  bit_count,
  multiply,
  divide,
  float_arithmetic,
  float_divide,
  float_root,  // and reciprocal
  special_function,
  convert,
  shuffle,
  vote,
  match,
  memory,
  control,
  half,  // arithmetic and comparisons on one 16-bit float or two
  // These have OperandLists:
  tensor,
  texture,  // finding texels or filtering them
  service,  // of the device library
};

/// One form of an instruction: a row of the table that drives the decoder, the executor, the
/// timing program and the manual's list.
struct Opcode {
  std::string_view name;
  /// Groups of alternatives, such as "lo|hi sat?". One that ends in '?' may be left out.
  std::string_view modifiers;
  /// Likewise, a group for each type suffix.
  std::string_view types;
  /// A word for each operand. T and S are the first and second type, W is T at twice the width,
  /// and any other type stands for itself.
  ///   =T      a result                    T?    may be left out, and is then zero
  ///   =T|U    may have a second result    ~T    may be in a wider register
  ///   {T}     as many as .v2 or .v4 says  <T>   may be packed from, or into, two or four parts
  ///   []      an address                  carry the condition code, which is not written out
  ///   *T      a list, of any length, of the registers that would hold values of type T
  ///   T.      may name bytes or halves of its register, which become a last source
  ///   [*]     a texture and its coordinates    [shared]  an address there, as a base and an offset
  ///   [map]   a tensor map, as such an address, and its coordinates
  ///   matrix  a descriptor, or a list    halves  a list of 16-bit values
  /// `mask` is the 16 bits that come with .multicast::cluster.
  /// `word?` is a .u32, and `any?` that or a predicate. Left out, they and a list add no source.
  /// `hint` is the policy that comes with .L2::cache_hint, which is checked and dropped.
  /// `label`, `labels` and `call` are the operands of control transfers.
  std::string_view operands;
  Cost cost;
  /// Null for an instruction that the Warp carries out itself.
  Handlers (*select)(const Operation&) = nullptr;
  Effect effect = Effect::none;
  /// If set, the instruction is replaced by the operations that this adds.
  void (*expand)(Operation written, Expansion& code) = nullptr;
};

/// A row for an instruction that is only ever replaced.
constexpr Opcode expanded(std::string_view name, std::string_view modifiers, std::string_view types,
                          std::string_view operands, decltype(Opcode::expand) expand) {
  return {name, modifiers, types, operands, Cost::move, nullptr, Effect::none, expand};
}

std::span<const Opcode> opcode_table();

}  // namespace uvasim::ptx
