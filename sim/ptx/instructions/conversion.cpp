#include <algorithm>
#include <array>
#include <cmath>

#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/instructions/float_format.hpp"
#include "sim/ptx/instructions/float_rules.hpp"
#include "sim/ptx/instructions/selectors.hpp"
#include "sim/ptx/simt/half.hpp"

namespace uvasim::ptx {
namespace conversion {
namespace {

/// Holds every integer of every type.
using Whole = __int128_t;

Whole whole_value(u64 bits, Type type) {
  return is_signed(type) ? Whole{static_cast<s64>(extend(bits, type))} : Whole{extend(bits, type)};
}

u64 clamped(Whole value, Type type) {
  const Whole limit = Whole{1} << (bits_of(type) - (is_signed(type) ? 1 : 0));
  return static_cast<u64>(std::clamp<Whole>(value, is_signed(type) ? -limit : 0, limit - 1));
}

double rounded_to_whole(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::zero: return std::trunc(value);
    case Rounding::down: return std::floor(value);
    case Rounding::up: return std::ceil(value);
    default: return std::nearbyint(value);
  }
}

double real_source(const Mode& mode, u64 bits) {
  if (mode.source_type == Type::f32) {
    const auto single = std::bit_cast<float>(static_cast<u32>(bits));
    bits = std::bit_cast<u32>(mode.flush ? canonical(FloatRules(mode).input(single)) : single);
  }
  const double value = FloatFormat::of(mode.source_type).decode(bits);
  return mode.integral ? rounded_to_whole(value, mode.rounding) : value;
}

u64 real_result(const Mode& mode, u64 bits) {
  const FloatFormat format = FloatFormat::of(mode.type);
  const u64 size = bits & ~format.sign_bit();
  if (size > format.infinity()) return mode.saturate ? 0 : bits;
  if (size != bits && (mode.saturate || mode.relu)) return 0;
  if (mode.saturate) return std::min(bits, format.encode(1.0, Rounding::nearest));
  if (mode.finite && size == format.infinity()) return bits - 1;
  const bool flushes = mode.flush && mode.type == Type::f32 && size >> format.fraction_bits == 0;
  return flushes ? bits - size : bits;
}

u64 integer_to_integer(const Mode& mode, u64 bits) {
  const Whole value = whole_value(bits, mode.source_type);
  return mode.saturate ? clamped(value, mode.type) : extend(static_cast<u64>(value), mode.type);
}

u64 integer_to_float(const Mode& mode, u64 bits) {
  const Whole value = whole_value(bits, mode.source_type);
  const auto size = static_cast<u64>(value < 0 ? -value : value);
  return real_result(mode, FloatFormat::of(mode.type).encode(value < 0, size, 0, mode.rounding));
}

u64 float_to_integer(const Mode& mode, u64 bits) {
  const double value = real_source(mode, bits);
  if (!std::isnan(value)) {
    return clamped(static_cast<Whole>(std::clamp(value, -0x1p65, 0x1p65)), mode.type);
  }
  const bool gives_top_bit = mode.source_type == Type::f64 || bytes_of(mode.type) == 8;
  return gives_top_bit ? extend(u64{1} << (bits_of(mode.type) - 1), mode.type) : 0;
}

u64 float_to_float(const Mode& mode, u64 bits) {
  const double value = real_source(mode, bits);
  const bool keeps_payload = std::isnan(value) && mode.source_type == Type::f64 &&
                             (mode.type == Type::f32 || mode.type == Type::bf16);
  return real_result(mode, keeps_payload ? std::bit_cast<u32>(static_cast<float>(value)) >>
                                               (32 - bits_of(mode.type))
                                         : FloatFormat::of(mode.type).encode(value, mode.rounding));
}

template <u64 (*Convert)(const Mode&, u64)>
void convert_each(const Instruction& instruction, Context& context, LaneMask lanes) {
  for_each_bit(lanes, [&](unsigned lane) {
    write_lane(context, instruction.results[0], lane,
               Convert(instruction.mode, read_lane(context, instruction.sources[0], lane)));
  });
}

// The conversions that compilers mostly use, on the host's own instructions.

template <class To, class From>
To cast(From value) {
  return static_cast<To>(value);
}

float saturated(const FloatRules& rules, float value) { return rules.output(value); }
float nearest_whole(float value) { return canonical(std::nearbyint(value)); }
s32 truncated(float value) {
  const auto whole = static_cast<s32>(std::abs(value) < 0x1p31F ? value : 0);
  return value >= 0x1p31F ? INT32_MAX : value <= -0x1p31F ? INT32_MIN : whole;
}

float from_half(u32 bits) { return canonical(simt::Half::decode(bits)); }
template <class Format>
u32 narrowed(float value) {
  return Format::encode(value);
}

struct Shortcut {
  Type to;
  Type from;
  std::string_view modifier;
  Handlers (*select)(const Operation&);
};

constexpr auto shortcuts = std::to_array<Shortcut>({
    {Type::s64, Type::s32, "", fast<cast<s64, s32>>},
    {Type::u64, Type::u32, "", fast<cast<u64, u32>>},
    {Type::u32, Type::u64, "", fast<cast<u32, u64>>},
    {Type::u32, Type::u16, "", fast<cast<u32, u16>>},
    {Type::u16, Type::u32, "", fast<cast<u32, u16>>},
    {Type::s32, Type::s16, "", rare<cast<s32, s16>>},
    {Type::u32, Type::u8, "", rare<cast<u32, u8>>},
    {Type::s32, Type::s8, "", rare<cast<s32, s8>>},
    {Type::f32, Type::s32, "rn", fast<cast<float, s32>>},
    {Type::f32, Type::u32, "rn", fast<cast<float, u32>>},
    {Type::f64, Type::s32, "rn", fast<cast<double, s32>>},
    {Type::f64, Type::u32, "rn", fast<cast<double, u32>>},
    {Type::f64, Type::f32, "", fast<cast<double, float>>},
    {Type::f32, Type::f64, "rn", fast<cast<float, double>>},
    {Type::f32, Type::f32, "sat", fast<saturated>},
    {Type::f32, Type::f32, "rni", fast<nearest_whole>},
    {Type::f32, Type::f16, "", fast<from_half>},
    {Type::f32, Type::bf16, "", fast<simt::BrainFloat::decode>},
    {Type::f16, Type::f32, "rn", fast<narrowed<simt::Half>>},
    {Type::bf16, Type::f32, "rn", fast<narrowed<simt::BrainFloat>>},
    {Type::s32, Type::f32, "rzi", fast<truncated>},
});

template <u64 (*Convert)(const Mode&, u64)>
Handlers select(const Operation& cvt) {
  for (const Shortcut& shortcut : shortcuts) {
    if (shortcut.to == cvt.mode.type && shortcut.from == cvt.mode.source_type &&
        cvt.results[0].width == width_of(shortcut.to) &&
        cvt.sources[0].width == width_of(shortcut.from) && cvt.modifiers.size() <= 1 &&
        shortcut.modifier == (cvt.modifiers.empty() ? "" : cvt.modifiers[0])) {
      return shortcut.select(cvt);
    }
  }
  return {convert_each<Convert>};
}

u32 pack_saturated(const Mode& mode, s32 high, s32 low, u32 rest) {
  const unsigned bits = bits_of(mode.type);
  const auto field = [&](s32 value) { return clamped(value, mode.type) & ((1U << bits) - 1); };
  return static_cast<u32>((u64{rest} << bits | field(high)) << bits | field(low));
}

constexpr auto rows = std::to_array<Opcode>({
    {"cvt", "sat?", "u8|u16|u32|u64|s8|s16|s32|s64 u8|u16|u32|u64|s8|s16|s32|s64", "=~T ~S",
     Cost::convert, select<integer_to_integer>},
    {"cvt", "rn|rz|rm|rp ftz? sat?", "f16|bf16|f32|f64 u8|u16|u32|u64|s8|s16|s32|s64", "=~T ~S",
     Cost::convert, select<integer_to_float>},
    {"cvt", "rni|rzi|rmi|rpi ftz? sat?", "u8|u16|u32|u64|s8|s16|s32|s64 f16|bf16|f32|f64", "=~T ~S",
     Cost::convert, select<float_to_integer>},
    {"cvt", "rn|rz|rm|rp|rni|rzi|rmi|rpi? ftz? sat? relu? satfinite?",
     "f16|bf16|f32|f64 f16|bf16|f32|f64", "=~T ~S", Cost::convert, select<float_to_float>},
    {"cvt", "pack sat", "u16|s16 s32", "=u32 S S", Cost::select, rare<pack_saturated>},
    {"cvt", "pack sat", "u8|s8 s32 b32", "=u32 S S b32", Cost::select, rare<pack_saturated>},
});

}  // namespace
}  // namespace conversion

std::span<const Opcode> conversion_opcodes() { return conversion::rows; }

}  // namespace uvasim::ptx
