#pragma once

#include <array>
#include <string_view>

#include "sim/ptx/instructions/lanewise.hpp"
#include "sim/ptx/simt/half.hpp"

namespace uvasim::ptx::comparison {

/// How two values stand. A comparison is the set of these for which it holds.
enum Relation : std::uint8_t { less = 1, equal = 2, greater = 4, unordered = 8 };

inline constexpr std::string_view integer_tests = "eq|ne|lt|le|gt|ge|lo|ls|hi|hs";
inline constexpr std::string_view joined_integer_tests = "eq|ne|lt|le|gt|ge|lo|ls|hi|hs and|or|xor";
inline constexpr std::array<u8, 10> integer_relations{equal,   less | greater,  less, less | equal,
                                                      greater, greater | equal, less, less | equal,
                                                      greater, greater | equal};

inline constexpr std::string_view float_tests =
    "eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan ftz?";
inline constexpr std::string_view joined_float_tests =
    "eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan and|or|xor ftz?";
inline constexpr std::array<u8, 14> float_relations = [] {
  std::array<u8, 14> relations{};
  for (unsigned test = 0; test < 6; ++test) {
    relations[test] = integer_relations[test];
    relations[test + 6] = integer_relations[test] | unordered;
  }
  relations[12] = less | equal | greater;
  relations[13] = unordered;
  return relations;
}();

inline LaneMask combined(Combine combine, LaneMask a, LaneMask b) {
  if (combine == Combine::any) return a | b;
  return combine == Combine::all ? a & b : a ^ b;
}

/// What `set` gives where its comparison holds.
inline u32 truth_as(Type type) {
  switch (element_of(type)) {
    case Type::f16: return simt::Half::one;
    case Type::bf16: return simt::BrainFloat::one;
    case Type::f32: return std::bit_cast<u32>(1.0F);
    default: return ~0U;
  }
}

}  // namespace uvasim::ptx::comparison
