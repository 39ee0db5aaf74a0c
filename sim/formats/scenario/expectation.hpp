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
class Expectation {
 public:
  virtual ~Expectation() = default;

  /// Nothing if the expectation holds, or else a sentence that names the buffer and says what
  /// differs. `other` reads the buffer that `equals` names, and is not called without one.
  virtual std::optional<std::string> mismatch(const Reader& buffer, const Reader& other) const = 0;
};

}  // namespace uvasim::scenario
