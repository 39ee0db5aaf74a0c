#include <array>
#include <cfenv>
#include <cmath>
#include <numbers>
#include <type_traits>

#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/instructions/float_rules.hpp"
#include "sim/ptx/instructions/selectors.hpp"
#include "sim/ptx/simt/new_nan.hpp"

namespace uvasim::ptx {
namespace floating {
namespace {

// clang-format off
struct Add { template <class T> static T of(T a, T b) { return a + b; } };
struct Subtract { template <class T> static T of(T a, T b) { return a - b; } };
struct Multiply { template <class T> static T of(T a, T b) { return a * b; } };
struct Fused { template <class T> static T of(T a, T b, T c) { return std::fma(a, b, c); } };
struct Divide { template <class T> static T of(T a, T b) { return a / b; } };
struct Reciprocal { template <class T> static T of(T a) { return 1 / a; } };
struct Root { template <class T> static T of(T a) { return std::sqrt(a); } };
struct Negate { template <class T> static T of(T a) { return std::isnan(a) ? a : -a; } };
struct Absolute { template <class T> static T of(T a) { return std::isnan(a) ? a : std::abs(a); } };
struct CopySign { template <class T> static T of(T a, T b) { return std::copysign(b, a); } };
// clang-format on

/// Adds what the chip does to the operands and the result of a function.
template <auto Function>
struct OnChip;

template <class T, class... Source, T (*Function)(Source...)>
struct OnChip<Function> {
  static T plain(Source... sources) {
    if constexpr (std::is_same_v<T, double>) {
      return simt::with_chips_nan(Function(sources...), sources...);
    } else {
      return canonical(Function(sources...));
    }
  }
  static T modified(const FloatRules& rules, Source... sources) {
    return rules.output(Function(rules.input(sources)...));
  }
};

template <class Meaning>
Handlers arithmetic(const Operation& operation) {
  using Single = OnChip<&Meaning::template of<float>>;
  using Double = OnChip<&Meaning::template of<double>>;
  const Mode& mode = operation.mode;
  const auto select = mode.type == Type::f64        ? fast<Double::plain>
                      : mode.flush || mode.saturate ? fast<Single::modified>
                                                    : fast<Single::plain>;
  const Handlers nearest = select(operation);
  return mode.rounding == Rounding::nearest ? nearest
                                            : Handlers{with_directed_rounding, nearest.run};
}

/// A number beats a NaN, and -0 is less than +0.
template <bool Greater>
struct Extreme {
  template <class T>
  static T of(T a, T b) {
    const auto bits_a = std::bit_cast<Bits<T>>(a);
    const auto bits_b = std::bit_cast<Bits<T>>(b);
    const T tie = std::bit_cast<T>(Greater ? bits_a & bits_b : bits_a | bits_b);
    const T winner = (Greater ? a > b : a < b) ? a : b;
    return canonical(a == b ? tie : std::isnan(b) ? a : winner);
  }

  static float modified(const Mode& mode, float a, float b) {
    if (mode.keep_nan && (std::isnan(a) || std::isnan(b))) return canonical_nan;
    const FloatRules rules(mode);
    if (!mode.xor_sign) return of(rules.input(a), rules.input(b));
    const float size = of(std::abs(rules.input(a)), std::abs(rules.input(b)));
    return canonical(std::signbit(a) != std::signbit(b) ? -size : size);
  }
};

// The approximations are well within the manual's bounds, but not the chip's bit for bit.

float reciprocal_root(float a) { return static_cast<float>(1 / std::sqrt(double{a})); }
double reciprocal_root_f64(double a) { return simt::with_chips_nan(1 / std::sqrt(a), a); }
float logarithm(float a) { return static_cast<float>(std::log2(double{a})); }
float sine(float a) { return static_cast<float>(std::sin(double{a})); }
float cosine(float a) { return static_cast<float>(std::cos(double{a})); }
float hyperbolic_tangent(float a) { return static_cast<float>(std::tanh(double{a})); }

/// As a times 1 / b, which underflows to zero for the largest b.
float divide_approximately(float a, float b) {
  return a / (std::abs(b) > 0x1p126F ? b * 0x1p126F : b);
}

/// A Taylor series about the nearest whole power, which vectorises where std::exp2 does not.
float power_of_two(float a) {
  constexpr double rounder = 0x1.8p52;  // adding it leaves a whole number in the low bits
  const double power = a < -200 ? -200 : a > 200 ? 200 : double{a};
  const double shifted = power + rounder;
  const double x = (power - (shifted - rounder)) * std::numbers::ln2;
  double sum = 1;
  for (int term = 8; term > 0; --term) sum = 1 + sum * x * (1.0 / term);
  return static_cast<float>(sum *
                            std::bit_cast<double>((std::bit_cast<u64>(shifted) + 1023) << 52));
}

/// The .approx.ftz.f64 instructions see and give only the upper 32 bits.
template <double (*Function)(double)>
double on_upper_word(double a) {
  const auto upper = [](double value) {
    if (std::isnan(value)) return std::bit_cast<double>(u64{0x7FFF'FFFF} << 32);
    if (std::fpclassify(value) == FP_SUBNORMAL) return std::copysign(0.0, value);
    return std::bit_cast<double>(std::bit_cast<u64>(value) >> 32 << 32);
  };
  return upper(Function(upper(a)));
}

template <auto Function>
constexpr auto approximate = fast<OnChip<Function>::modified>;
template <auto Function>
constexpr auto library_call = rare<OnChip<Function>::modified>;

constexpr std::string_view any_rounding = "rn|rz|rm|rp? ftz? sat?";
constexpr std::string_view any_rounding_f64 = "rn|rz|rm|rp?";
constexpr std::string_view extremes = "ftz? NaN? xorsign? abs?";
constexpr Cost basic = Cost::float_arithmetic;
constexpr Cost special = Cost::special_function;

constexpr auto rows = std::to_array<Opcode>({
    {"add", any_rounding, "f32", "=T T T", basic, arithmetic<Add>},
    {"add", any_rounding_f64, "f64", "=T T T", basic, arithmetic<Add>},
    {"sub", any_rounding, "f32", "=T T T", basic, arithmetic<Subtract>},
    {"sub", any_rounding_f64, "f64", "=T T T", basic, arithmetic<Subtract>},
    {"mul", any_rounding, "f32", "=T T T", basic, arithmetic<Multiply>},
    {"mul", any_rounding_f64, "f64", "=T T T", basic, arithmetic<Multiply>},
    {"fma", "rn|rz|rm|rp ftz? sat?", "f32", "=T T T T", basic, arithmetic<Fused>},
    {"fma", "rn|rz|rm|rp", "f64", "=T T T T", basic, arithmetic<Fused>},
    {"mad", any_rounding, "f32", "=T T T T", basic, arithmetic<Fused>},
    {"mad", any_rounding_f64, "f64", "=T T T T", basic, arithmetic<Fused>},

    {"div", "rn|rz|rm|rp|full ftz?", "f32", "=T T T", Cost::float_divide, arithmetic<Divide>},
    {"div", "rn|rz|rm|rp", "f64", "=T T T", Cost::float_divide, arithmetic<Divide>},
    {"div", "approx ftz?", "f32", "=T T T", special, approximate<divide_approximately>},
    {"rcp", "rn|rz|rm|rp ftz?", "f32|f64", "=T T", Cost::float_root, arithmetic<Reciprocal>},
    {"rcp", "approx ftz?", "f32", "=T T", special, arithmetic<Reciprocal>},
    {"rcp", "approx ftz", "f64", "=T T", special, rare<on_upper_word<Reciprocal::of<double>>>},
    {"sqrt", "rn|rz|rm|rp ftz?", "f32", "=T T", Cost::float_root, arithmetic<Root>},
    {"sqrt", "rn|rz|rm|rp", "f64", "=T T", Cost::float_root, arithmetic<Root>},
    {"sqrt", "approx ftz?", "f32", "=T T", special, arithmetic<Root>},
    {"rsqrt", "approx ftz?", "f32", "=T T", special, approximate<reciprocal_root>},
    {"rsqrt", "approx", "f64", "=T T", Cost::float_root, rare<reciprocal_root_f64>},
    {"rsqrt", "approx ftz", "f64", "=T T", special, rare<on_upper_word<reciprocal_root_f64>>},
    {"ex2", "approx ftz?", "f32", "=T T", special, approximate<power_of_two>},
    {"lg2", "approx ftz?", "f32", "=T T", special, library_call<logarithm>},
    {"sin", "approx ftz?", "f32", "=T T", special, library_call<sine>},
    {"cos", "approx ftz?", "f32", "=T T", special, library_call<cosine>},
    {"tanh", "approx", "f32", "=T T", special, library_call<hyperbolic_tangent>},

    {"neg", "ftz?", "f32|f64", "=T T", Cost::sign, arithmetic<Negate>},
    {"abs", "ftz?", "f32|f64", "=T T", Cost::sign, arithmetic<Absolute>},
    {"copysign", "", "f32|f64", "=T T T", Cost::select, rare_typed<CopySign, Floats>},
    {"min", "", "f32|f64", "=T T T", Cost::select, fast_typed<Extreme<false>, Floats>},
    {"min", extremes, "f32", "=T T T", Cost::select, rare<Extreme<false>::modified>},
    {"max", "", "f32|f64", "=T T T", Cost::select, fast_typed<Extreme<true>, Floats>},
    {"max", extremes, "f32", "=T T T", Cost::select, rare<Extreme<true>::modified>},
});

}  // namespace
}  // namespace floating

/// The call through a pointer keeps the compiler from moving arithmetic across the changes.
void with_directed_rounding(const Instruction& instruction, Context& context, LaneMask lanes) {
  static constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(modes[static_cast<std::size_t>(instruction.mode.rounding)]);
  instruction.handlers.inner(instruction, context, lanes);
  std::fesetround(FE_TONEAREST);
}

std::span<const Opcode> float_opcodes() { return floating::rows; }

}  // namespace uvasim::ptx
