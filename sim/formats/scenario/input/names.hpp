#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/text.hpp"

namespace uvasim::scenario {

constexpr bool is_letter(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}
constexpr bool is_in_name(char byte) {
  return is_letter(byte) || is_digit(byte) || byte == '_' || byte == '$';
}

/// The name that `text` starts with, or nothing.
constexpr std::string_view leading_name(std::string_view text) {
  if (text.empty() || is_digit(text.front())) return {};
  return {text.begin(), std::ranges::find_if_not(text, is_in_name)};
}

/// The keys of a map, as candidates for a suggestion.
template <class Map>
std::vector<std::string> names_in(const Map& map) {
  std::vector<std::string> names;
  names.reserve(map.size());
  for (const auto& entry : map) names.emplace_back(entry.first);
  return names;
}

}  // namespace uvasim::scenario
