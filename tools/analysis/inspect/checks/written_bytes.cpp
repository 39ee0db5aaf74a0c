#include "tools/analysis/inspect/checks/written_bytes.hpp"

#include <algorithm>
#include <bit>

#include "sim/base/units.hpp"

namespace uvasim::inspect {
namespace {

constexpr std::uint64_t all_ones = ~std::uint64_t{0};

}  // namespace

WrittenBytes::WrittenBytes(std::uint64_t bytes)
    : size_(bytes), chunks_(ceil_div(bytes, chunk_bytes)) {}

void WrittenBytes::set(std::uint64_t offset, std::uint64_t bytes, bool is_written) {
  for (const std::uint64_t end = offset + bytes; offset < end;) {
    Chunk& chunk = chunks_[offset / chunk_bytes];
    const std::uint64_t chunk_end = std::min(round_down(offset, chunk_bytes) + chunk_bytes, size_);
    if (offset % chunk_bytes == 0 && end >= chunk_end) chunk = {nullptr, is_written};
    if (!chunk.bits && chunk.is_written == is_written) {
      offset = chunk_end;
      continue;
    }
    if (!chunk.bits) {
      chunk.bits = std::make_unique<Bits>();
      chunk.bits->fill(chunk.is_written ? all_ones : 0);
    }
    const std::uint64_t count = std::min(end - offset, word_bits - offset % word_bits);
    const std::uint64_t mask = all_ones >> (word_bits - count) << offset % word_bits;
    std::uint64_t& word = (*chunk.bits)[offset % chunk_bytes / word_bits];
    word = is_written ? word | mask : word & ~mask;
    offset += count;
  }
}

std::uint64_t WrittenBytes::word_from(std::uint64_t offset) const {
  const Chunk& chunk = chunks_[offset / chunk_bytes];
  if (!chunk.bits) return chunk.is_written ? all_ones : 0;
  return (*chunk.bits)[offset % chunk_bytes / word_bits] >> offset % word_bits;
}

std::uint64_t WrittenBytes::run_length(std::uint64_t offset, std::uint64_t most) const {
  const bool is_written = (word_from(offset) & 1) != 0;
  std::uint64_t at = offset;
  while (at - offset < most) {
    const std::uint64_t word = word_from(at);
    if (((word & 1) != 0) != is_written) break;
    const std::uint64_t alike = is_written ? std::countr_one(word) : std::countr_zero(word);
    at += chunks_[at / chunk_bytes].bits ? std::min(alike, word_bits - at % word_bits)
                                         : chunk_bytes - at % chunk_bytes;
  }
  return std::min(at - offset, most);
}

bool WrittenBytes::has_any(std::uint64_t offset, std::uint64_t bytes) const {
  return (word_from(offset) & 1) != 0 || run_length(offset, bytes) < bytes;
}

void WrittenBytes::copy(std::uint64_t offset, const WrittenBytes& source,
                        std::uint64_t source_offset, std::uint64_t bytes) {
  for (std::uint64_t done = 0; done < bytes;) {
    const std::uint64_t length = source.run_length(source_offset + done, bytes - done);
    set(offset + done, length, source.has_any(source_offset + done, 1));
    done += length;
  }
}

}  // namespace uvasim::inspect
