#pragma once

#include <array>
#include <bitset>
#include <cstring>

#include "models/hardware/gpu/memory/coalescer.hpp"
#include "sim/base/spread.hpp"
#include "sim/ptx/simt/outbox.hpp"
#include "sim/transport/memory_port.hpp"

namespace uvasim::gpu {

/// The bytes of the GPU's own memory, as one SM's plain accesses have them within a window.
class OwnLines {
 public:
  explicit OwnLines(MemoryPort& memory) : memory_(memory) {}

  bool is_full() const { return !outbox_.has_room(); }

  void move(simt::MemoryAccess& access, const LineAccess& part, PhysicalAddress line) {
    if (access.keeps_bytes) return;
    const std::uint32_t places = spread(line.value, filter_bits * filter_bits);
    const std::size_t one = places / filter_bits;
    const std::size_t other = places % filter_bits;
    if (access.kind == simt::AccessKind::store) {
      stored_[one] = stored_[other] = true;
      store_lanes(access, part, memory_.to_write(line), outbox_);
    } else if (access.kind == simt::AccessKind::load) {
      const std::byte* const bytes = memory_.find(line);
      if (outbox_.size() == 0 || !stored_[one] || !stored_[other])
        return load_lanes(access, part, bytes);
      std::array<std::byte, line_bytes> newest;
      std::memcpy(newest.data(), bytes, line_bytes);
      outbox_.overlay(bytes, newest.data(), line_bytes);
      load_lanes(access, part, newest.data());
    }
  }

  void commit() {
    if (outbox_.size() == 0) return;
    outbox_.commit();
    outbox_.clear();
    stored_.reset();
  }

 private:
  static constexpr std::uint32_t filter_bits = 512;

  MemoryPort& memory_;
  simt::Outbox outbox_;
  std::bitset<filter_bits> stored_;  // a Bloom filter of its lines
};

}  // namespace uvasim::gpu
