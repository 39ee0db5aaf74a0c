#pragma once

#include <cstdint>

#include "sim/ptx/tensor_map.hpp"

namespace uvasim::ptx {

/// A matrix in shared memory, as a descriptor of wgmma lays it out. Its lines are the rows of A or
/// the columns of B, and it is kept in pieces of 16 bytes: along them, or across if it is
/// transposed.
class SharedMatrix {
 public:
  explicit SharedMatrix(std::uint64_t descriptor)
      : start_(field(descriptor, 0)),
        leading_(field(descriptor, 16)),
        stride_(field(descriptor, 32)),
        phase_(descriptor >> 49 & 7),
        span_(descriptor >> 62 == 0 ? 16 : 256U >> (descriptor >> 62)) {}

  /// The piece that starts so many bytes along a line.
  std::uint32_t along(std::uint32_t line, std::uint32_t bytes) const {
    return place(line % 8 * span_ + line / 8 * stride_ + bytes / span_ * leading_ + bytes % span_);
  }
  /// The piece of one term that starts so many bytes across the lines.
  std::uint32_t across(std::uint32_t term, std::uint32_t bytes) const {
    if (span_ == 16) return place(term % 8 * span_ + term / 8 * leading_ + bytes / span_ * stride_);
    return along(term, bytes);
  }

 private:
  static std::uint32_t field(std::uint64_t descriptor, unsigned first_bit) {
    return static_cast<std::uint32_t>(descriptor >> first_bit & 0x3FFF) * 16;
  }
  std::uint32_t place(std::uint32_t offset) const {
    return swizzled(start_ + offset, span_, phase_);
  }

  std::uint32_t start_;
  std::uint32_t leading_;
  std::uint32_t stride_;
  std::uint32_t phase_;
  std::uint32_t span_;
};

}  // namespace uvasim::ptx
