#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "sim/base/lookup.hpp"
#include "sim/base/text.hpp"

// A GPU is known by its place among the machine's, whichever of them a process sees.
namespace uvasim::runtime {

using Uuid = std::array<unsigned char, 16>;

inline Uuid uuid_of(std::size_t place) {
  return {static_cast<unsigned char>(place >> 8),
          static_cast<unsigned char>(place),
          'u',
          'v',
          'a',
          's',
          'i',
          'm'};
}

inline std::string text_of(const Uuid& uuid) {
  std::string text = "GPU";
  for (std::size_t index = 0; index < uuid.size(); ++index)
    text += fmt::format("{}{:02x}",
                        index == 0 || (index >= 4 && index <= 10 && index % 2 == 0) ? "-" : "",
                        uuid.at(index));
  return text;
}

/// By CUDA_VISIBLE_DEVICES, a list of numbers or of UUIDs' starts that ends at its first mistake.
inline std::optional<std::vector<std::size_t>> visible_gpus(
    const std::optional<std::string>& chosen, std::size_t gpus) {
  std::vector<std::size_t> all(gpus);
  std::iota(all.begin(), all.end(), 0);
  if (!chosen) return all;
  std::vector<std::size_t> visible;
  for (const std::string_view entry : split(*chosen, ',')) {
    const std::string word(entry);
    char* end = nullptr;
    const unsigned long number = std::strtoul(word.c_str(), &end, 10);
    std::vector<std::size_t> meant = all;
    std::erase_if(meant, [&](std::size_t place) {
      return end != word.c_str()
                 ? place != number
                 : !word.starts_with("GPU-") || !text_of(uuid_of(place)).starts_with(word);
    });
    if (meant.size() != 1) break;
    if (is_among(meant.front(), visible)) return std::nullopt;
    visible.push_back(meant.front());
  }
  return visible;
}

}  // namespace uvasim::runtime
