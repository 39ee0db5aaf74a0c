#include <array>
#include <cmath>

#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/instructions/relations.hpp"
#include "sim/ptx/instructions/selectors.hpp"
#include "sim/ptx/simt/half.hpp"

/// Arithmetic on .f16 and .bf16. A single value is treated as a pair whose upper half is ignored.
namespace uvasim::ptx {
namespace halves {
namespace {

/// What .ftz, .sat and .relu do, as bounds, so that applying them needs no branch.
template <class Format>
class Rules {
 public:
  explicit Rules(const Mode& mode)
      : least_(mode.flush ? Format::least_normal : 0),
        most_(mode.saturate ? Format::one : 0xFFFF),
        negatives_(mode.saturate || mode.relu ? 0 : 0xFFFF),
        nan_(mode.saturate ? 0 : Format::nan) {}

  u32 flushed(u32 bits) const {
    return bits & ((bits & Format::nan) < least_ ? Format::sign : 0xFFFF);
  }
  double input(u32 bits) const { return Format::decode(flushed(bits)); }
  u32 output(u32 bits) const {
    const u32 kept = flushed(bits);
    return bits == Format::nan    ? nan_
           : kept >= Format::sign ? kept & negatives_
                                  : std::min(kept, most_);
  }

 private:
  u32 least_;
  u32 most_;
  u32 negatives_;
  u32 nan_;
};

template <class Function, class... Pair>
u32 on_both(Function function, Pair... pairs) {
  return function((pairs & 0xFFFF)...) | function((pairs >> 16)...) << 16;
}

template <class Format>
struct Arithmetic {
  static u32 fused(const Rules<Format>& rules, u32 a, u32 b, u32 c) {
    const auto each = [&](u32 x, u32 y, u32 z) {
      return rules.output(Format::multiply_add(rules.input(x), rules.input(y), rules.input(z)));
    };
    return on_both(each, a, b, c);
  }
  static u32 add(const Rules<Format>& rules, u32 a, u32 b) {
    return fused(rules, a, both * Format::one, b);
  }
  static u32 subtract(const Rules<Format>& rules, u32 a, u32 b) {
    return add(rules, a, b ^ both * Format::sign);
  }
  static u32 multiply(const Rules<Format>& rules, u32 a, u32 b) {
    return fused(rules, a, b, both * Format::sign);
  }

  template <bool Negates>
  static u32 signed_anew(const Rules<Format>& rules, u32 a) {
    const auto each = [&](u32 x) {
      if (Format::is_nan(x)) return Format::nan;
      return rules.flushed(Negates ? x ^ Format::sign : x & ~Format::sign);
    };
    return on_both(each, a);
  }

  template <bool Greater>
  static u32 extreme(const Mode& mode, u32 a, u32 b) {
    const Rules<Format> rules(mode);
    const u32 kept = mode.xor_sign ? ~Format::sign : ~0U;
    const auto each = [&](u32 x, u32 y) {
      const u32 winner = Format::extreme(rules.flushed(x) & kept, rules.flushed(y) & kept, Greater);
      const bool spoilt = mode.keep_nan && (Format::is_nan(x) || Format::is_nan(y));
      return spoilt || winner == Format::nan ? Format::nan : winner | ((x ^ y) & ~kept);
    };
    return on_both(each, a, b);
  }

  template <bool Tangent>
  static u32 approximate(const Rules<Format>& rules, u32 a) {
    const auto each = [&](u32 x) {
      return rules.output(
          Format::encode(Tangent ? std::tanh(rules.input(x)) : std::exp2(rules.input(x))));
    };
    return on_both(each, a);
  }

  /// The lanes in which the comparison holds of the lower half, and of the upper.
  static std::array<LaneMask, 2> compare(const Instruction& instruction, const Context& context) {
    using comparison::Relation;
    const Rules<Format> rules(instruction.mode);
    const Lanes<u32> left(context, instruction.sources[0]);
    const Lanes<u32> right(context, instruction.sources[1]);
    const u32 holds = comparison::float_relations[instruction.mode.variant];
    std::array<LaneMask, 2> masks{};
    for (unsigned half = 0; half < 2; ++half) {
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        const double a = rules.input(left[lane] >> 16 * half);
        const double b = rules.input(right[lane] >> 16 * half);
        const u32 relation = a < b    ? Relation::less
                             : a > b  ? Relation::greater
                             : a == b ? Relation::equal
                                      : Relation::unordered;
        masks[half] |= lane_bits[lane] & ones_if<LaneMask>((relation & holds) != 0);
      }
      masks[half] = comparison::combined(instruction.mode.combine, masks[half],
                                         read_predicate(context, instruction.sources[2]));
    }
    return masks;
  }

 private:
  static constexpr u32 both = 0x1'0001;
};

using F16 = Arithmetic<simt::Half>;
using Bf16 = Arithmetic<simt::BrainFloat>;

std::array<LaneMask, 2> compare(const Instruction& instruction, const Context& context) {
  const bool is_half = element_of(instruction.mode.source_type) == Type::f16;
  return (is_half ? F16::compare : Bf16::compare)(instruction, context);
}

void set_predicates(const Instruction& instruction, Context& context, LaneMask lanes) {
  const std::array<LaneMask, 2> masks = compare(instruction, context);
  write_predicate(context, instruction.results[0], lanes, masks[0]);
  write_predicate(context, instruction.results[1], lanes, masks[1]);
}

void set_values(const Instruction& instruction, Context& context, LaneMask lanes) {
  const std::array<LaneMask, 2> masks = compare(instruction, context);
  const u32 truth = comparison::truth_as(instruction.mode.type);
  const bool is_pair = bytes_of(instruction.mode.source_type) == 4;
  write_lanes(context, instruction.results[0], lanes, [&](unsigned lane) {
    const u32 low = truth & spread<u32>(masks[0], lane);
    return is_pair ? (low & 0xFFFF) | (truth & spread<u32>(masks[1], lane)) << 16 : low;
  });
}

constexpr std::string_view f16 = "f16|f16x2";
constexpr std::string_view bf16 = "bf16|bf16x2";
constexpr std::string_view single = "f16|bf16";
constexpr std::string_view pairs = "f16x2|bf16x2";
constexpr std::string_view set_single = "u16|s16|u32|s32|f16|bf16 f16|bf16";
constexpr std::string_view set_pairs = "u32|s32|f16x2|bf16x2 f16x2|bf16x2";
constexpr std::string_view extremes = "ftz? NaN? xorsign? abs?";
using comparison::float_tests;
using comparison::joined_float_tests;

constexpr auto rows = std::to_array<Opcode>({
    {"add", "rn? ftz? sat?", f16, "=T T T", Cost::half, fast<F16::add>},
    {"add", "rn?", bf16, "=T T T", Cost::half, fast<Bf16::add>},
    {"sub", "rn? ftz? sat?", f16, "=T T T", Cost::half, fast<F16::subtract>},
    {"sub", "rn?", bf16, "=T T T", Cost::half, fast<Bf16::subtract>},
    {"mul", "rn? ftz? sat?", f16, "=T T T", Cost::half, fast<F16::multiply>},
    {"mul", "rn?", bf16, "=T T T", Cost::half, fast<Bf16::multiply>},
    {"fma", "rn ftz? sat|relu?", f16, "=T T T T", Cost::half, fast<F16::fused>},
    {"fma", "rn relu?", bf16, "=T T T T", Cost::half, fast<Bf16::fused>},
    {"neg", "ftz?", f16, "=T T", Cost::sign, rare<F16::signed_anew<true>>},
    {"neg", "", bf16, "=T T", Cost::sign, rare<Bf16::signed_anew<true>>},
    {"abs", "ftz?", f16, "=T T", Cost::sign, rare<F16::signed_anew<false>>},
    {"abs", "", bf16, "=T T", Cost::sign, rare<Bf16::signed_anew<false>>},
    {"min", extremes, f16, "=T T T", Cost::half, rare<F16::extreme<false>>},
    {"min", extremes, bf16, "=T T T", Cost::half, rare<Bf16::extreme<false>>},
    {"max", extremes, f16, "=T T T", Cost::half, rare<F16::extreme<true>>},
    {"max", extremes, bf16, "=T T T", Cost::half, rare<Bf16::extreme<true>>},
    {"ex2", "approx", f16, "=T T", Cost::special_function, rare<F16::approximate<false>>},
    {"ex2", "approx ftz", bf16, "=T T", Cost::special_function, rare<Bf16::approximate<false>>},
    {"tanh", "approx", f16, "=T T", Cost::special_function, rare<F16::approximate<true>>},
    {"tanh", "approx", bf16, "=T T", Cost::special_function, rare<Bf16::approximate<true>>},

    {"setp", float_tests, single, "=pred T T", Cost::half, rare_handler<set_predicates>},
    {"setp", joined_float_tests, single, "=pred T T pred", Cost::half,
     rare_handler<set_predicates>},
    {"setp", float_tests, pairs, "=pred|pred T T", Cost::half, rare_handler<set_predicates>},
    {"setp", joined_float_tests, pairs, "=pred|pred T T pred", Cost::half,
     rare_handler<set_predicates>},
    {"set", float_tests, set_single, "=T S S", Cost::half, rare_handler<set_values>},
    {"set", joined_float_tests, set_single, "=T S S pred", Cost::half, rare_handler<set_values>},
    {"set", float_tests, set_pairs, "=T S S", Cost::half, rare_handler<set_values>},
    {"set", joined_float_tests, set_pairs, "=T S S pred", Cost::half, rare_handler<set_values>},
});

}  // namespace
}  // namespace halves

std::span<const Opcode> half_opcodes() { return halves::rows; }

}  // namespace uvasim::ptx
