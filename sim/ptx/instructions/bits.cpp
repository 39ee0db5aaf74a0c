#include <algorithm>
#include <array>
#include <bit>

#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/instructions/selectors.hpp"

namespace uvasim::ptx {
namespace bitwise {
namespace {

// clang-format off
struct And { template <class T> static T of(T a, T b) { return a & b; } };
struct Or { template <class T> static T of(T a, T b) { return a | b; } };
struct Xor { template <class T> static T of(T a, T b) { return a ^ b; } };
struct Not { template <class T> static T of(T a, T /*absent*/) { return ~a; } };
struct IsZero { template <class T> static T of(T a) { return a == 0 ? 1 : 0; } };
struct CountOnes { template <class T> static s32 of(T a) { return std::popcount(a); } };
struct LeadingZeros { template <class T> static s32 of(T a) { return std::countl_zero(a); } };
// clang-format on

template <class Meaning>
void on_predicates(const Instruction& instruction, Context& context, LaneMask lanes) {
  write_predicate(context, instruction.results[0], lanes,
                  Meaning::of(read_predicate(context, instruction.sources[0]),
                              read_predicate(context, instruction.sources[1])));
}

template <class Meaning>
Handlers logic(const Operation& operation) {
  if (operation.mode.type == Type::pred) return fast_handler<on_predicates<Meaning>>(operation);
  return fast_typed<Meaning, Words>(operation);
}

u32 look_up(u32 a, u32 b, u32 c, u32 table) {
  u32 result = 0;
  for (unsigned row = 0; row < 8; ++row) {
    const auto input = [row](u32 value, unsigned bit) { return (row & bit) != 0 ? value : ~value; };
    result |= input(a, 4) & input(b, 2) & input(c, 1) & ones_if<u32>((table >> row & 1) != 0);
  }
  return result;
}

void look_up_and_test(const Instruction& instruction, Context& context, LaneMask lanes) {
  const LaneMask other = read_predicate(context, instruction.sources[4]);
  Lanewise<look_up>::run(instruction, context, lanes);
  const Lanes<u32> result(context, instruction.results[0]);
  write_lanes(context, instruction.results[1], lanes, [&](unsigned lane) {
    const bool q = (other & lane_bits[lane]) != 0;
    return instruction.mode.combine == Combine::all ? result[lane] != 0 && q
                                                    : result[lane] != 0 || q;
  });
}

struct ShiftLeft {
  template <class T>
  static T of(T a, u32 count) {
    return a << count % bits_in<T> & ones_if<T>(count < bits_in<T>);
  }
};

struct ShiftRight {
  template <class T>
  static T of(T a, u32 count) {
    const T shifted = static_cast<T>(a >> std::min(count, bits_in<T> - 1));
    return std::is_signed_v<T> || count < bits_in<T> ? shifted : 0;
  }
};

u32 funnel_shift(const Mode& mode, u32 low, u32 high, u32 count) {
  count = mode.wrap ? count % 32 : std::min(count, 32U);
  return static_cast<u32>((u64{high} << 32 | low) >> (mode.variant == 0 ? 32 - count : count));
}

u32 permute(const Mode& mode, u32 low, u32 high, u32 selector) {
  // What each mode selects, by the selector's two low bits: f4e, b4e, rc8, ecl, ecr, rc16.
  static constexpr std::array<std::array<u16, 4>, 6> modes{{{0x3210, 0x4321, 0x5432, 0x6543},
                                                            {0x5670, 0x6701, 0x7012, 0x0123},
                                                            {0x0000, 0x1111, 0x2222, 0x3333},
                                                            {0x3210, 0x3211, 0x3222, 0x3333},
                                                            {0x0000, 0x1110, 0x2210, 0x3210},
                                                            {0x1010, 0x3232, 0x1010, 0x3232}}};
  if (mode.variant < modes.size()) selector = modes[mode.variant][selector % 4];
  u32 result = 0;
  for (unsigned place = 0; place < 32; place += 8, selector >>= 4) {
    const auto byte = static_cast<s8>((u64{high} << 32 | low) >> 8 * (selector % 8));
    result |= u32{static_cast<u8>((selector & 8) != 0 ? byte >> 7 : byte)} << place;
  }
  return result;
}

template <class T>
T low_ones(u32 count) {
  return ShiftLeft::of(T{1}, count) - 1;
}

struct Extract {
  template <class T>
  static Bits<T> of(T a, u32 position, u32 length) {
    const auto shifted = static_cast<Bits<T>>(ShiftRight::of(a, position % 256));
    const auto field = low_ones<Bits<T>>(length % 256);
    const bool negative = std::is_signed_v<T> && (shifted & (field ^ field >> 1)) != 0;
    return negative ? shifted | ~field : shifted & field;
  }
};

struct Insert {
  template <class T>
  static T of(T source, T base, u32 position, u32 length) {
    const T field = ShiftLeft::of(low_ones<T>(length % 256), position % 256);
    return (base & ~field) | (ShiftLeft::of(source, position % 256) & field);
  }
};

struct FindHighest {
  template <class T>
  static s32 of(const Mode& mode, T a) {
    const auto bits = static_cast<Bits<T>>(a < T{0} ? ~a : a);
    const s32 zeros = std::countl_zero(bits);
    return bits != 0 && mode.variant == 0 ? zeros : static_cast<s32>(bits_in<T>) - 1 - zeros;
  }
};

struct Reverse {
  template <class T>
  static T of(T a) {
    T low = ~T{0};
    for (unsigned half = bits_in<T> / 2; half > 0; half /= 2) {
      low ^= low << half;
      a = (a >> half & low) | (a << half & ~low);
    }
    return a;
  }
};

u32 find_nth_set(u32 mask, u32 base, s32 offset) {
  const u32 step = offset < 0 ? ~0U : 1;
  s64 left = offset < 0 ? -s64{offset} : offset;
  for (u32 bit = base; bit < 32; bit += step) {
    if ((mask >> bit & 1) != 0 && --left <= 0) return bit;
    if (offset == 0) break;
  }
  return ~0U;
}

u32 bit_mask(const Mode& mode, u32 position, u32 length) {
  return mode.wrap ? low_ones<u32>(length % 32) << position % 32
                   : ShiftLeft::of(low_ones<u32>(length), position);
}

struct ExtendField {
  template <class T>
  static u32 of(const Mode& mode, T a, u32 length) {
    return Extract::of(a, 0, mode.wrap ? length % 32 : std::min(length, 32U));
  }
};

constexpr std::string_view logical = "pred|b16|b32|b64";

constexpr auto rows = std::to_array<Opcode>({
    {"and", "", logical, "=T T T", Cost::logic, logic<And>},
    {"or", "", logical, "=T T T", Cost::logic, logic<Or>},
    {"xor", "", logical, "=T T T", Cost::logic, logic<Xor>},
    {"not", "", logical, "=T T", Cost::logic, logic<Not>},
    {"cnot", "", "b16|b32|b64", "=T T", Cost::bit_field, rare_typed<IsZero, Types<u16, u32, u64>>},
    {"lop3", "", "b32", "=T T T T u32", Cost::select, rare<look_up>},
    {"lop3", "and|or", "b32", "=T|pred T T T u32 pred", Cost::select,
     rare_handler<look_up_and_test>},
    {"shl", "", "b16|b32|b64", "=T T u32", Cost::shift, fast_typed<ShiftLeft, Words>},
    {"shr", "", "b16|b32|b64|u16|u32|u64|s16|s32|s64", "=T T u32", Cost::shift,
     fast_typed<ShiftRight, Integers>},
    {"shf", "l|r clamp|wrap", "b32", "=T T T u32", Cost::shift, rare<funnel_shift>},
    {"prmt", "f4e|b4e|rc8|ecl|ecr|rc16?", "b32", "=T T T T", Cost::select, rare<permute>},
    {"bfe", "", "u32|s32|u64|s64", "=T T u32 u32", Cost::bit_field,
     rare_typed<Extract, WideIntegers>},
    {"bfi", "", "b32|b64", "=T T T u32 u32", Cost::bit_field, rare_typed<Insert, Words>},
    {"bmsk", "clamp|wrap", "b32", "=T T T", Cost::select, rare<bit_mask>},
    {"szext", "clamp|wrap", "u32|s32", "=T T u32", Cost::select,
     rare_typed<ExtendField, Types<s32, u32>>},
    {"bfind", "shiftamt?", "u32|s32|u64|s64", "=u32 T", Cost::bit_count,
     rare_typed<FindHighest, WideIntegers>},
    {"brev", "", "b32|b64", "=T T", Cost::bit_count, rare_typed<Reverse, Words>},
    {"clz", "", "b32|b64", "=u32 T", Cost::bit_count, rare_typed<LeadingZeros, Words>},
    {"popc", "", "b32|b64", "=u32 T", Cost::bit_count, fast_typed<CountOnes, Words>},
    {"fns", "", "b32", "=T T u32 s32", Cost::bit_count, rare<find_nth_set>},
});

}  // namespace
}  // namespace bitwise

std::span<const Opcode> bit_opcodes() { return bitwise::rows; }

}  // namespace uvasim::ptx
