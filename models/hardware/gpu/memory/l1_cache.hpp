#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "models/hardware/gpu/settings/gpu_settings.hpp"
#include "models/hardware/memory/cache_tags.hpp"
#include "sim/base/fetch_early.hpp"

namespace uvasim::gpu {

/// An SM's sectored, write-through cache. It is not coherent. For the GPU's own memory it holds
/// tags alone; a line from another device has its bytes here.
class L1Cache {
 public:
  struct Line {
    Cycle filled_at;
    std::uint16_t open_fills;  // while there are any, `filled_at` is not final
    std::uint8_t sectors;
    std::uint32_t fetch;  // from another device: its latest transfer plus one, or zero
  };
  using Slot = CacheTags<Line>::Slot;
  using Bytes = std::array<std::byte, line_bytes>;

  explicit L1Cache(const CacheSettings& settings)
      : size_(settings.size), tags_(settings.size / line_bytes, settings.ways, true) {}

  /// Empties the cache, and gives some of it up.
  void reserve_for_shared_memory(std::uint64_t bytes) {
    tags_.limit((size_ - bytes) / line_bytes);
    invalidate();
  }
  void invalidate() {
    epoch_ += epoch_step;
    if (epoch_ != last_epoch) return;
    epoch_ = 0;
    for (Slot slot = 0; slot < tags_.slots(); ++slot) tags_.drop(slot);
  }

  std::optional<Slot> find(PhysicalAddress line) { return tags_.find(key_of(line)); }
  /// Finds the line, or makes room for it with no sectors.
  Slot place(PhysicalAddress line) {
    const auto placement = tags_.place(key_of(line));
    if (!placement.hit) tags_.state(placement.slot) = {};
    return placement.slot;
  }
  bool holds(Slot slot, PhysicalAddress line) const { return tags_.holds(slot, key_of(line)); }
  Line& operator[](Slot slot) { return tags_.state(slot); }

  bool has_held_bytes() const { return !bytes_.empty(); }
  /// As place(), for a line that will have its bytes here.
  Slot place_with_bytes(PhysicalAddress line) {
    if (bytes_.empty()) bytes_.resize(tags_.slots());
    return place(line);
  }
  /// Has the host fetch what a fill of these bytes will touch.
  void warm(Slot slot, std::size_t offset) {
    fetch_early(&tags_.state(slot));
    fetch_early(&bytes_[slot][offset]);
  }
  void warm(Slot slot) const { tags_.warm_slot(slot); }
  void warm(PhysicalAddress line) const { tags_.warm(key_of(line)); }
  Bytes& bytes(Slot slot) { return bytes_[slot]; }

 private:
  // Tags include an epoch, so that invalidating is one addition.
  static constexpr std::uint64_t epoch_step = std::uint64_t{1} << 50;
  static constexpr std::uint64_t last_epoch = std::uint64_t{1} << 63;

  std::uint64_t key_of(PhysicalAddress line) const { return epoch_ | line.value / line_bytes; }

  std::uint64_t size_;
  CacheTags<Line> tags_;
  std::uint64_t epoch_ = 0;
  std::vector<Bytes> bytes_;
};

}  // namespace uvasim::gpu
