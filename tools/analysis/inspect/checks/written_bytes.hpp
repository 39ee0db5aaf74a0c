#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace uvasim::inspect {

/// Which bytes of a memory have been given a value.
class WrittenBytes {
 public:
  explicit WrittenBytes(std::uint64_t bytes);

  void set(std::uint64_t offset, std::uint64_t bytes, bool is_written = true);
  bool has_any(std::uint64_t offset, std::uint64_t bytes) const;
  /// As a copy does, which hands on what is missing too.
  void copy(std::uint64_t offset, const WrittenBytes& source, std::uint64_t source_offset,
            std::uint64_t bytes);

 private:
  static constexpr std::uint64_t chunk_bytes = 1 << 16;
  static constexpr std::uint64_t word_bits = 64;
  using Bits = std::array<std::uint64_t, chunk_bytes / word_bits>;

  struct Chunk {
    std::unique_ptr<Bits> bits;  // null if all of its bytes are alike
    bool is_written = false;
  };

  /// The bits from `offset`'s to the end of its word.
  std::uint64_t word_from(std::uint64_t offset) const;
  /// Of the bytes that are like the one at `offset`, `most` at most.
  std::uint64_t run_length(std::uint64_t offset, std::uint64_t most) const;

  std::uint64_t size_;
  std::vector<Chunk> chunks_;
};

}  // namespace uvasim::inspect
