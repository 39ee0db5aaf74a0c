#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

namespace uvasim::scenario {

/// Fills `out` with a buffer's bytes from `offset` on. It is never asked to go past the end.
using Reader = std::function<void(std::uint64_t offset, std::span<std::byte> out)>;

/// What an `expect` step wants of a buffer. It reads in chunks, so size costs no memory.
struct Expectation {
  /// Nothing if the expectation holds, or else a sentence that names the buffer and says what
  /// differs. `other` reads the buffer that `equals` names, and is not called without one.
  std::function<std::optional<std::string>(const Reader& buffer, const Reader& other)> mismatch;
};

}  // namespace uvasim::scenario
