#include "sim/formats/scenario/data/elements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "sim/formats/scenario/input/values.hpp"

namespace uvasim::scenario {
namespace {

constexpr std::array<std::string_view, 12> element_type_names{
    "u8", "s8", "u16", "s16", "u32", "s32", "u64", "s64", "f16", "bf16", "f32", "f64"};

constexpr unsigned sign_of_16_bits = 0x8000;

constexpr unsigned infinity_in_16_bits(int fraction_bits) {
  return sign_of_16_bits - (1U << fraction_bits);
}
constexpr int least_normal_exponent(int fraction_bits) { return 2 - (1 << (14 - fraction_bits)); }

}  // namespace

std::uint16_t round_to_16_bits(double value, int fraction_bits) {
  const unsigned infinity = infinity_in_16_bits(fraction_bits);
  if (std::isnan(value)) return static_cast<std::uint16_t>(infinity | 1U << (fraction_bits - 1));

  // Adding a power of two whose last place is the result's leaves the rounding to the host.
  constexpr int double_bias = 1023;
  constexpr int double_fraction_bits = 52;
  const double magnitude = std::min(std::abs(value), 0x1p200);
  const int least = least_normal_exponent(fraction_bits);
  const int exponent =
      std::max(static_cast<int>(std::bit_cast<std::uint64_t>(magnitude) >> double_fraction_bits) -
                   double_bias,
               least);
  const auto addend =
      static_cast<std::uint64_t>(exponent + double_bias + double_fraction_bits - fraction_bits)
      << double_fraction_bits;
  const std::uint64_t significand =
      std::bit_cast<std::uint64_t>(magnitude + std::bit_cast<double>(addend)) - addend;
  const std::uint64_t bits =
      (static_cast<std::uint64_t>(exponent - least) << fraction_bits) + significand;
  return static_cast<std::uint16_t>(std::min<std::uint64_t>(bits, infinity) |
                                    (std::signbit(value) ? sign_of_16_bits : 0));
}

double widen_16_bits(std::uint16_t bits, int fraction_bits) {
  const unsigned magnitude = bits & ~sign_of_16_bits;
  const unsigned infinity = infinity_in_16_bits(fraction_bits);
  if (magnitude > infinity) return std::numeric_limits<double>::quiet_NaN();

  const unsigned above_least = std::max(magnitude >> fraction_bits, 1U) - 1;
  const int exponent = least_normal_exponent(fraction_bits) + static_cast<int>(above_least);
  const double value =
      magnitude == infinity
          ? std::numeric_limits<double>::infinity()
          : std::ldexp(magnitude - (above_least << fraction_bits), exponent - fraction_bits);
  return (bits & sign_of_16_bits) != 0 ? -value : value;
}

std::string_view name_of(ElementType type) {
  return element_type_names.at(static_cast<std::size_t>(type));
}

std::size_t size_of(ElementType type) {
  return visit_element_type(type, [](auto element) { return sizeof element; });
}

ElementType read_element_type(const Yaml& value) {
  return static_cast<ElementType>(read_choice(value, "type", element_type_names));
}

std::uint64_t encode_element(const Yaml& value, const Number& number, ElementType type) {
  if (!is_float(type)) {
    const Integer values = Integer{1} << 8 * size_of(type);
    return static_cast<std::uint64_t>(to_integer(value, number, -values / 2, values - 1) &
                                      (values - 1));
  }
  return visit_element_type(type, [&]<class T>(T element) {
    element = static_cast<T>(number.to_double());
    if (std::isinf(static_cast<double>(element)) && std::isfinite(number.to_double())) {
      value.fail(fmt::format("'{}' is too large for {}", value.text(), name_of(type)));
    }
    std::uint64_t bits = 0;
    std::memcpy(&bits, &element, sizeof element);
    return bits;
  });
}

std::string read_elements(const Yaml& value, const Params& params, ElementType type) {
  std::string bytes;
  for (const Yaml* item : one_or_many(value)) {
    const std::uint64_t bits = encode_element(*item, read_number(*item, params).amount, type);
    bytes.append(std::bit_cast<std::array<char, sizeof bits>>(bits).data(), size_of(type));
  }
  if (bytes.empty()) value.fail("this list needs at least one number");
  return bytes;
}

}  // namespace uvasim::scenario
