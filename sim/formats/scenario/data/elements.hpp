#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "sim/formats/scenario/input/params.hpp"
#include "sim/formats/scenario/input/yaml.hpp"
#include "sim/ptx/simt/half.hpp"

namespace uvasim::scenario {

static_assert(std::endian::native == std::endian::little,
              "elements are copied as the host has them");

enum class ElementType : std::uint8_t { u8, s8, u16, s16, u32, s32, u64, s64, f16, bf16, f32, f64 };

inline constexpr std::array<std::string_view, 12> element_type_names{
    "u8", "s8", "u16", "s16", "u32", "s32", "u64", "s64", "f16", "bf16", "f32", "f64"};

/// A 16-bit float that converts like a built-in one, to the nearest and ties to even.
template <int FractionBits>
struct Float16 {
  using Format = simt::Float16<FractionBits>;
  static constexpr std::uint32_t quiet_nan =
      Format::infinity | Format::least_normal / 2;  // NumPy's

  std::uint16_t bits = 0;

  Float16() = default;
  explicit Float16(double value) : bits(std::isnan(value) ? quiet_nan : Format::encode(value)) {}
  explicit operator double() const { return Format::decode(bits); }
};

/// Calls `visit` with a zero of the C++ type that stands for `type`.
template <class Visit>
auto visit_element_type(ElementType type, Visit&& visit) {
  switch (type) {
    case ElementType::u8: return visit(std::uint8_t{});
    case ElementType::s8: return visit(std::int8_t{});
    case ElementType::u16: return visit(std::uint16_t{});
    case ElementType::s16: return visit(std::int16_t{});
    case ElementType::u32: return visit(std::uint32_t{});
    case ElementType::s32: return visit(std::int32_t{});
    case ElementType::u64: return visit(std::uint64_t{});
    case ElementType::s64: return visit(std::int64_t{});
    case ElementType::f16: return visit(Float16<10>{});
    case ElementType::bf16: return visit(Float16<7>{});
    case ElementType::f32: return visit(float{});
    case ElementType::f64: break;
  }
  return visit(double{});
}

std::string_view name_of(ElementType type);
std::size_t size_of(ElementType type);
constexpr bool is_float(ElementType type) { return type >= ElementType::f16; }

ElementType read_element_type(const Yaml& value);

/// The bits of a number that was read from `value`. An integer may be in the signed or the
/// unsigned range of its width, so that -1 is all ones in either.
std::uint64_t encode_element(const Yaml& value, const Number& number, ElementType type);
/// A number, or a list of at least one, as the bytes of an array.
std::string read_elements(const Yaml& value, const Params& params, ElementType type);

/// What a buffer holds.
struct BufferShape {
  std::uint64_t bytes = 0;
  ElementType type = ElementType::u8;
  bool untyped = false;  // only its size was given, so it can hold an array of any type
};

}  // namespace uvasim::scenario
