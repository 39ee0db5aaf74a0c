#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "models/hardware/pcie/packets.hpp"
#include "sim/base/units.hpp"
#include "sim/transport/fifo.hpp"

namespace uvasim::pcie {

/// A sender's count of the room in the receiver's buffer for one kind of request.
class Credits {
 public:
  Credits(std::uint64_t headers, std::uint64_t data_bytes)
      : headers_(headers), data_bytes_(data_bytes) {}

  /// When there is room, from `time` on; nothing if that depends on packets that are still in the
  /// buffer. A burst that is larger than the buffer may go once the buffer is empty.
  std::optional<Time> room_for(const Packets& packets, Time time) {
    for (; used_headers_ > 0 && (used_headers_ + packets.count > headers_ ||
                                 used_data_bytes_ + packets.data_bytes > data_bytes_);
         returning_.pop()) {
      if (returning_.empty()) return std::nullopt;
      known_from_ = std::max(known_from_, returning_.front().time);
      used_headers_ -= returning_.front().headers;
      used_data_bytes_ -= returning_.front().data_bytes;
    }
    return std::max(time, known_from_);
  }

  void spend(const Packets& packets) {
    used_headers_ += packets.count;
    used_data_bytes_ += packets.data_bytes;
  }
  /// The sender learns at `time` that these packets have left the buffer.
  void give_back(const Packets& packets, Time time) {
    returning_.add() = {time, packets.count, packets.data_bytes};
  }

 private:
  struct Update {
    Time time;
    std::uint64_t headers;
    std::uint64_t data_bytes;
  };

  std::uint64_t headers_;
  std::uint64_t data_bytes_;
  std::uint64_t used_headers_ = 0;
  std::uint64_t used_data_bytes_ = 0;
  Time known_from_{};  // when those counts hold
  Fifo<Update> returning_;
};

}  // namespace uvasim::pcie
