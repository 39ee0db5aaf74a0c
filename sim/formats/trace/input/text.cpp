#include "sim/formats/trace/input/text.hpp"

#include <fmt/format.h>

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

std::string shortened(std::string_view text, std::size_t most) {
  while (most > 0 && most < text.size() && (text[most] & 0xC0) == 0x80) --most;  // whole characters
  std::string shown(text.substr(0, most));
  const bool is_readable = is_utf8(shown);
  for (char& letter : shown) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < ' ' || code == 0x7F || (code > 0x7F && !is_readable))
      letter = letter == '\t' ? ' ' : '?';
  }
  return text.size() > most ? shown + "..." : shown;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  if (count == 1) return fmt::format("1 {}", noun);
  if (noun.ends_with('y')) return fmt::format("{} {}ies", count, noun.substr(0, noun.size() - 1));
  return fmt::format("{} {}{}", count, noun, noun.ends_with('s') ? "es" : "s");
}

}  // namespace uvasim::trace
