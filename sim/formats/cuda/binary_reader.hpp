#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string_view>

namespace uvasim::cuda {

/// What is wrong with bytes that should follow a format.
class DamagedBinary : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// These throw DamagedBinary rather than look beyond the end.
inline std::string_view part_of(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    throw DamagedBinary("a part of it lies beyond its end");
  }
  return bytes.substr(offset, size);
}

template <class T>
T value_at(std::string_view bytes, std::uint64_t offset) {
  T value;
  std::memcpy(&value, part_of(bytes, offset, sizeof value).data(), sizeof value);
  return value;
}

inline std::string_view string_at(std::string_view bytes, std::uint64_t offset) {
  return part_of(bytes, offset, bytes.find('\0', offset) - offset);
}

}  // namespace uvasim::cuda
