#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

namespace uvasim::scenario {

/// Writes a range of the bytes of an array whose elements are `element(0)`, `element(1)`, ...
/// The function is a copy, so that the compiler knows that the stores cannot change it.
template <class Element>
void write_elements(std::uint64_t offset, std::span<std::byte> out, const Element element) {
  constexpr std::size_t width = sizeof(element(0));
  const auto write_part = [&] {
    const auto bytes = std::bit_cast<std::array<std::byte, width>>(element(offset / width));
    const std::size_t length = std::min<std::size_t>(out.size(), width - offset % width);
    std::copy_n(bytes.begin() + offset % width, length, out.begin());
    out = out.subspan(length);
    offset += length;
  };
  if (offset % width != 0) write_part();

  const std::uint64_t first = offset / width;
  const std::size_t count = out.size() / width;
  std::byte* const target = out.data();
  for (std::size_t i = 0; i < count; ++i) {
    const auto value = element(first + i);
    std::memcpy(target + i * width, &value, width);
  }
  out = out.subspan(count * width);
  offset += count * width;

  if (!out.empty()) write_part();
}

}  // namespace uvasim::scenario
