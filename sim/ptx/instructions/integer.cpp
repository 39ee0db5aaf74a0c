#include <algorithm>
#include <array>
#include <limits>

#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/instructions/selectors.hpp"

namespace uvasim::ptx {
namespace integer {
namespace {

template <class T>
using Unsigned = std::make_unsigned_t<T>;
template <class T>
using Wide = std::conditional_t<
    sizeof(T) == 8, std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>,
    std::conditional_t<sizeof(T) == 4, std::conditional_t<std::is_signed_v<T>, s64, u64>,
                       std::conditional_t<std::is_signed_v<T>, s32, u32>>>;

template <class T>
T wrapping_sum(T a, T b) {
  return static_cast<T>(static_cast<Bits<T>>(a) + static_cast<Bits<T>>(b));
}
template <class T>
Unsigned<T> magnitude(T a) {
  return static_cast<Unsigned<T>>(a < T{0} ? 0 - static_cast<Bits<T>>(a) : static_cast<Bits<T>>(a));
}
s32 saturated(s64 value) {
  return static_cast<s32>(
      std::clamp<s64>(value, std::numeric_limits<s32>::min(), std::numeric_limits<s32>::max()));
}

// clang-format off
struct Add { template <class T> static T of(T a, T b) { return a + b; } };
struct Subtract { template <class T> static T of(T a, T b) { return a - b; } };
struct Negate { template <class T> static T of(T a) { return 0 - a; } };
struct Absolute { template <class T> static auto of(T a) { return magnitude(a); } };
struct Minimum { template <class T> static T of(T a, T b) { return a < b ? a : b; } };
struct Maximum { template <class T> static T of(T a, T b) { return a > b ? a : b; } };
struct MultiplyLow { template <class T> static T of(T a, T b) { return a * b; } };
struct MultiplyAddLow { template <class T> static T of(T a, T b, T c) { return a * b + c; } };
// clang-format on

s32 add_saturating(s32 a, s32 b) { return saturated(s64{a} + b); }
s32 subtract_saturating(s32 a, s32 b) { return saturated(s64{a} - b); }
s32 minimum_relu(s32 a, s32 b) { return std::max(std::min(a, b), 0); }
s32 maximum_relu(s32 a, s32 b) { return std::max({a, b, 0}); }

/// An operation on each half of a .u16x2 or .s16x2.
template <class Meaning>
u32 on_halves(const Mode& mode, u32 a, u32 b) {
  const auto half = [&](unsigned shift) {
    const Type type = is_signed(mode.type) ? Type::s16 : Type::u16;
    const s32 value = Meaning::of(static_cast<s32>(extend(a >> shift, type)),
                                  static_cast<s32>(extend(b >> shift, type)));
    return u32{static_cast<u16>(mode.relu ? std::max(value, 0) : value)} << shift;
  };
  return half(0) | half(16);
}

struct AbsoluteDifference {
  template <class T>
  static T of(T a, T b, T c) {
    const auto difference =
        static_cast<Bits<T>>(std::max(a, b)) - static_cast<Bits<T>>(std::min(a, b));
    return wrapping_sum(static_cast<T>(difference), c);
  }
};

// Without a third source, these add zero.

struct MultiplyHigh {
  template <class T>
  static T of(T a, T b, T c) {
    return wrapping_sum(static_cast<T>(Wide<T>{a} * b >> bits_in<T>), c);
  }
};

struct MultiplyWide {
  template <class T>
  static Wide<T> of(T a, T b, Wide<T> c) {
    return wrapping_sum<Wide<T>>(Wide<T>{a} * b, c);
  }
};

s32 multiply_high_saturating(s32 a, s32 b, s32 c) { return saturated((s64{a} * b >> 32) + c); }

u32 multiply_24(const Mode& mode, u32 a, u32 b, u32 c) {
  const auto low_bits = [&](u32 value) {
    return is_signed(mode.type) ? s64{static_cast<s32>(value << 8) >> 8} : s64{value & 0xFF'FFFF};
  };
  const s64 product = low_bits(a) * low_bits(b) >> (mode.variant == 0 ? 0 : 16);
  return static_cast<u32>(mode.saturate ? saturated(product + static_cast<s32>(c)) : product + c);
}

/// Of `Count` parts of `a` with as many bytes of `b`.
template <unsigned Count>
u32 dot_product(const Mode& mode, u32 a, u32 b, u32 sum) {
  const auto part = [](u32 word, unsigned index, unsigned bits, Type type) {
    const u32 top = word << (32 - bits * (index + 1));
    return is_signed(type) ? static_cast<u32>(static_cast<s32>(top) >> (32 - bits))
                           : top >> (32 - bits);
  };
  for (unsigned index = 0; index < Count; ++index) {
    sum += part(a, index, 32 / Count, mode.type) *
           part(b, index + 2U * mode.variant, 8, mode.source_type);
  }
  return sum;
}

/// Dividing by zero gives all ones, as on the chip.
struct Divide {
  template <class T>
  static T of(T a, T b) {
    const Bits<T> divisor = magnitude(b) + Bits<T>{b == 0};
    Bits<T> quotient = 0;
    if constexpr (sizeof(T) == 8) {
      quotient = magnitude(a) / divisor;
    } else {  // exact, and the host has no vector division of integers
      quotient = static_cast<u32>(static_cast<double>(magnitude(a)) / divisor);
    }
    if ((a < T{0}) != (b < T{0})) quotient = 0 - quotient;
    return static_cast<T>(quotient | ones_if<Bits<T>>(b == 0));
  }
};

struct Remainder {
  template <class T>
  static T of(T a, T b) {
    const auto product = static_cast<Bits<T>>(Divide::of(a, b)) * static_cast<Bits<T>>(b);
    return static_cast<T>((static_cast<Bits<T>>(a) - product) | ones_if<Bits<T>>(b == 0));
  }
};

enum class Chain : std::uint8_t { add, subtract, multiply_add };

/// The instructions that read or write the carry. Where one does not, its place holds false. The
/// chip subtracts by adding the complement, so its flag then says that nothing was borrowed.
template <Chain Kind, unsigned CarryIn = 0>
void with_carry(const Instruction& instruction, Context& context, LaneMask lanes) {
  const Type type = instruction.mode.type;
  const u64 ones = ~u64{0} >> (64 - bits_of(type));
  for_each_bit(lanes, [&](unsigned lane) {
    const auto source = [&](unsigned index) -> __uint128_t {
      return read_lane(context, instruction.sources[index], lane);
    };
    __uint128_t total = 0;
    if constexpr (Kind == Chain::multiply_add) {
      const auto factor = [&](unsigned index) {
        const u64 value = extend(static_cast<u64>(source(index)), type);
        return is_signed(type) ? static_cast<__uint128_t>(static_cast<s64>(value)) : value;
      };
      const unsigned shift = instruction.mode.variant == 0 ? 0 : bits_of(type);
      total = (factor(0) * factor(1) >> shift & ones) + source(2) + source(3);
    } else {
      total =
          source(0) + (Kind == Chain::add ? source(1) : ~source(1) & ones) + source(2) + CarryIn;
    }
    write_lane(context, instruction.results[0], lane, static_cast<u64>(total));
    write_lane(context, instruction.results[1], lane, total > ones ? 1 : 0);
  });
}

constexpr std::string_view any = "u16|s16|u32|s32|u64|s64";
constexpr std::string_view wide = "u32|s32|u64|s64";
constexpr std::string_view narrow = "u16|s16|u32|s32";
using Narrow = Types<s16, u16, s32, u32>;
constexpr auto add_chain = rare_handler<with_carry<Chain::add>>;
constexpr auto first_subtraction = rare_handler<with_carry<Chain::subtract, 1>>;
constexpr auto subtract_chain = rare_handler<with_carry<Chain::subtract>>;
constexpr auto multiply_chain = rare_handler<with_carry<Chain::multiply_add>>;

constexpr auto rows = std::to_array<Opcode>({
    {"add", "", any, "=T T T", Cost::add, fast_typed<Add, Words>},
    {"add", "", "u16x2|s16x2", "=T T T", Cost::select, rare<on_halves<Add>>},
    {"add", "sat", "s32", "=T T T", Cost::bit_field, rare<add_saturating>},
    {"add", "cc", wide, "=T =carry T T", Cost::add, add_chain},
    {"addc", "cc?", wide, "=T =carry T T carry", Cost::add, add_chain},
    {"sub", "", any, "=T T T", Cost::add, fast_typed<Subtract, Words>},
    {"sub", "sat", "s32", "=T T T", Cost::bit_field, rare<subtract_saturating>},
    {"sub", "cc", wide, "=T =carry T T", Cost::add, first_subtraction},
    {"subc", "cc?", wide, "=T =carry T T carry", Cost::add, subtract_chain},
    {"neg", "", "s16|s32|s64", "=T T", Cost::add, fast_typed<Negate, Words>},
    {"abs", "", "s16|s32|s64", "=T T", Cost::select, rare_typed<Absolute, Types<s16, s32, s64>>},
    {"sad", "", any, "=T T T T", Cost::select, rare_typed<AbsoluteDifference, Integers>},
    {"min", "", any, "=T T T", Cost::select, fast_typed<Minimum, Integers>},
    {"min", "relu", "s32", "=T T T", Cost::select, rare<minimum_relu>},
    {"min", "relu?", "u16x2|s16x2", "=T T T", Cost::select, rare<on_halves<Minimum>>},
    {"max", "", any, "=T T T", Cost::select, fast_typed<Maximum, Integers>},
    {"max", "relu", "s32", "=T T T", Cost::select, rare<maximum_relu>},
    {"max", "relu?", "u16x2|s16x2", "=T T T", Cost::select, rare<on_halves<Maximum>>},

    {"mul", "lo", any, "=T T T", Cost::multiply, fast_typed<MultiplyLow, Words>},
    {"mul", "hi", any, "=T T T", Cost::multiply, rare_typed<MultiplyHigh, Integers>},
    {"mul", "wide", narrow, "=W T T", Cost::multiply, fast_typed<MultiplyWide, Narrow>},
    {"mad", "lo", any, "=T T T T", Cost::multiply, fast_typed<MultiplyAddLow, Words>},
    {"mad", "hi", any, "=T T T T", Cost::multiply, rare_typed<MultiplyHigh, Integers>},
    {"mad", "hi sat", "s32", "=T T T T", Cost::multiply, rare<multiply_high_saturating>},
    {"mad", "wide", narrow, "=W T T W", Cost::multiply, fast_typed<MultiplyWide, Narrow>},
    {"mad", "lo|hi cc", wide, "=T =carry T T T", Cost::multiply, multiply_chain},
    {"madc", "lo|hi cc?", wide, "=T =carry T T T carry", Cost::multiply, multiply_chain},
    {"mul24", "lo|hi", "u32|s32", "=T T T", Cost::multiply, rare<multiply_24>},
    {"mad24", "lo|hi sat?", "u32|s32", "=T T T T", Cost::multiply, rare<multiply_24>},
    {"dp4a", "", "u32|s32 u32|s32", "=u32 T S u32", Cost::multiply, rare<dot_product<4>>},
    {"dp2a", "lo|hi", "u32|s32 u32|s32", "=u32 T S u32", Cost::multiply, rare<dot_product<2>>},
    {"div", "", any, "=T T T", Cost::divide, fast_typed<Divide, Integers>},
    {"rem", "", any, "=T T T", Cost::divide, fast_typed<Remainder, Integers>},
});

}  // namespace
}  // namespace integer

std::span<const Opcode> integer_opcodes() { return integer::rows; }

}  // namespace uvasim::ptx
