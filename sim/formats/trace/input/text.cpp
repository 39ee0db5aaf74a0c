#include "sim/formats/trace/input/text.hpp"

#include <cmath>

namespace uvasim::trace {

std::optional<Real> to_real(std::string_view text) {
  if (const auto whole = to_integer(text)) return *whole;
  Real value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace uvasim::trace
