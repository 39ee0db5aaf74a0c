#include "sim/formats/scenario/data/elements.hpp"

#include <array>
#include <cmath>
#include <cstring>

#include "sim/formats/scenario/input/values.hpp"

namespace uvasim::scenario {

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
      value.fail("'{}' is too large for {}", value.text(), name_of(type));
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
