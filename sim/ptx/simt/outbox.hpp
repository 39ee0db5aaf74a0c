#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

namespace uvasim::simt {

/// Stores that memory is to get later, so that host threads can read it meanwhile. Their owner
/// sees them at once. Places are the host's, in lines that are aligned as the GPU's are.
class Outbox {
 public:
  static constexpr std::size_t line_bytes = 128;
  static constexpr std::size_t most_lines = 1 << 14;

  std::size_t size() const { return size_; }
  /// For any one access of a warp.
  bool has_room() const { return size_ + 32 <= most_lines; }

  /// Within one line.
  void add(std::byte* to, const std::byte* from, std::size_t bytes) {
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(to) % line_bytes;
    if (size_ == 0 || lines_[size_ - 1].home != to - offset) open(to - offset);
    Line& line = lines_[size_ - 1];
    line.stored |= ~Mask{0} >> (line_bytes - bytes) << offset;
    std::memcpy(&line.bytes[offset], from, bytes);
  }
  bool has_line(const std::byte* place) { return find(place) != nullptr; }
  /// Brings `copy`, of bytes within one line, up to date.
  void overlay(const std::byte* place, std::byte* copy, std::size_t bytes);

  /// Writes those lines that are the part's. Threads may commit different parts side by side.
  void commit(unsigned part = 0, unsigned parts = 1) const;
  void clear();

 private:
  using Mask = unsigned __int128;
  struct Line {
    Mask stored;
    std::byte* home;
    std::array<std::byte, line_bytes> bytes;
  };

  void open(std::byte* home) {
    if (size_ == lines_.size()) lines_.resize(2 * size_ + 8);
    lines_[size_].stored = 0;
    lines_[size_++].home = home;
  }
  /// The line's latest entry, which has taken in the earlier ones.
  const Line* find(const std::byte* place);
  std::uint16_t& slot_of(const std::byte* home);

  std::vector<Line> lines_;
  std::size_t size_ = 0;
  // Few kernels read what they have just written, so lines are indexed only when one does.
  std::vector<std::uint16_t> index_;  // a line's place plus one, by hash
  std::vector<std::uint16_t*> taken_;
  std::size_t indexed_ = 0;
};

}  // namespace uvasim::simt
