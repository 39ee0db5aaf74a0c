#pragma once

#include <cstdint>
#include <deque>
#include <string_view>
#include <vector>

#include "models/hardware/common/context.hpp"
#include "models/hardware/common/wait_clock.hpp"
#include "models/hardware/pcie/fair_turns.hpp"
#include "models/hardware/pcie/link_settings.hpp"
#include "models/hardware/pcie/requester.hpp"
#include "sim/transport/time_line.hpp"

namespace uvasim::pcie {

/// A node's end of a link. Its clients take turns, and a read waits for a tag for each of its
/// packets.
class BusMaster : public sc_core::sc_module {
 public:
  /// `link` is the device's, limited by those above it. Without an `id`, requests keep their own.
  BusMaster(const sc_core::sc_module_name& name, const Context& device,
            std::optional<RequesterId> id, const LinkSettings& link,
            std::string_view link_name = "PCIe");

  /// For a module that is being built.
  BusTarget& add_client();
  /// The most that one request should move. Beside a kernel's lines, which would wait for a whole
  /// burst at each hop, that is a packet.
  std::uint64_t burst_bytes(bool is_write) const;
  /// The same for what is read and then written through a buffer of this size.
  std::uint64_t piece_bytes(std::uint64_t buffer_bytes) const;
  std::uint32_t tags() const { return link_.tags; }

  /// Requests that have left, and have no answer yet.
  std::uint64_t under_way() const { return under_way_; }
  /// For a client that keeps as many requests under way as there are tags, and so waits for them.
  WaitClock& tag_waits() { return tag_waits_; }

  BusInitiator out;

 private:
  using Client = std::uint16_t;

  void sign(Sideband& sideband) const;
  std::uint64_t tags_for(const Payload& payload, const Sideband& sideband) const;
  void send_at(Time time);
  void send();
  /// The client whose request may go now, if any.
  std::optional<Client> next_client();
  void take_response(Payload& payload);
  void pass_blocking(Payload& payload, sc_core::sc_time& delay);

  EventQueue& events_;
  std::optional<RequesterId> id_;
  LinkSettings link_;
  std::uint64_t read_burst_;
  std::uint64_t write_burst_;
  std::uint64_t free_tags_;
  std::deque<BusTarget> clients_;
  std::vector<Client> waiting_;
  FairTurns turns_;
  Time next_send_ = Time::max();
  std::uint32_t under_way_ = 0;
  Time lines_until_{};  // a kernel counts as using it
  bool lacks_tags_ = false;

  // Of blocking calls, which are booked ahead of their time.
  TimeLine<Time> tags_returning_;
  Time booked_until_{};
  Time answered_until_{};
  std::uint32_t booked_under_way_ = 1;

  Users users_;
  Time tags_held_{};
  WaitClock tag_waits_;
  WaitClock round_trips_;
};

}  // namespace uvasim::pcie
