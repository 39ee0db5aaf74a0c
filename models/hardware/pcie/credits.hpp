#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "models/hardware/pcie/packets.hpp"
#include "sim/base/units.hpp"

namespace uvasim::pcie {

/// A sender's count of the room in the receiver's buffer for one kind of request.
class Credits {
 public:
  Credits(std::uint64_t headers, std::uint64_t data_bytes)
      : headers_(headers), data_bytes_(data_bytes) {}

  /// A burst that is larger than the buffer may go once the buffer is empty.
  bool suffice(const Packets& packets, Time now) {
    for (; !returning_.empty() && returning_.front().time <= now; returning_.pop_front()) {
      used_headers_ -= returning_.front().packets.count;
      used_data_bytes_ -= returning_.front().packets.data_bytes;
    }
    return used_headers_ == 0 || (used_headers_ + packets.count <= headers_ &&
                                  used_data_bytes_ + packets.data_bytes <= data_bytes_);
  }

  void spend(const Packets& packets) {
    used_headers_ += packets.count;
    used_data_bytes_ += packets.data_bytes;
  }
  /// The sender learns at `time` that these packets have left the buffer.
  void give_back(const Packets& packets, Time time) { returning_.push_back({time, packets}); }

  std::optional<Time> next_return() const {
    return returning_.empty() ? std::nullopt : std::optional(returning_.front().time);
  }

 private:
  struct Update {
    Time time;
    Packets packets;
  };

  std::uint64_t headers_;
  std::uint64_t data_bytes_;
  std::uint64_t used_headers_ = 0;
  std::uint64_t used_data_bytes_ = 0;
  std::deque<Update> returning_;
};

}  // namespace uvasim::pcie
