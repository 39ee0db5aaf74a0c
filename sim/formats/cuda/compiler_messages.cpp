#include "sim/formats/cuda/compiler_messages.hpp"

#include <array>
#include <optional>

#include "sim/base/text.hpp"

namespace uvasim::cuda {
namespace {

/// Removes `separator` and a number from the end of `place`, and returns the number or 0.
std::uint32_t take_number(std::string_view& place, char separator) {
  const std::size_t start = place.rfind(separator);
  if (start == std::string_view::npos) return 0;
  const auto number = to_number<std::uint32_t>(place.substr(start + 1));
  if (number) place = place.substr(0, start);
  return number.value_or(0);
}

/// Reads "file:3:7: error: text", as clang and gcc write it, or nvcc's "file(3): error: text".
std::optional<CompilerMessage> parse_message(std::string_view line) {
  constexpr std::array<std::string_view, 5> markers{
      ": error: ", ": fatal error: ", ": catastrophic error: ", ": error #", ": note: "};
  for (const std::string_view marker : markers) {
    const std::size_t found = line.find(marker);
    if (found == std::string_view::npos) continue;
    std::string_view place = line.substr(0, found);
    CompilerMessage message{.text = std::string(line.substr(line.find(": ", found + 1) + 2)),
                            .is_error = marker != markers.back()};
    if (place.ends_with(')')) {
      place.remove_suffix(1);
      message.line = take_number(place, '(');
    } else {
      message.column = take_number(place, ':');
      message.line = take_number(place, ':');
      if (message.line == 0) std::swap(message.line, message.column);
    }
    message.file = place;
    if (message.line > 0) return message;
  }
  return std::nullopt;
}

}  // namespace

std::vector<CompilerMessage> first_error(std::string_view output) {
  std::vector<CompilerMessage> messages;
  while (!output.empty()) {
    const std::optional<CompilerMessage> message = parse_message(take_until(output, "\n"));
    if (!message) continue;
    if (message->is_error && !messages.empty()) break;
    if (message->is_error || !messages.empty()) messages.push_back(*message);
  }
  return messages;
}

}  // namespace uvasim::cuda
