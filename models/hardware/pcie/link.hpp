#pragma once

#include <deque>
#include <optional>
#include <string>

#include "models/hardware/common/journal.hpp"
#include "models/hardware/pcie/credits.hpp"
#include "models/hardware/pcie/link_settings.hpp"
#include "sim/transport/bus_socket.hpp"

namespace uvasim::pcie {

/// The switch or root complex at one end of a link, if there is one.
struct LinkEnd {
  template <class Rep, class Period>
  LinkEnd(std::chrono::duration<Rep, Period> crossing, std::optional<Context> part = std::nullopt)
      : latency(crossing), node(std::move(part)) {}

  Time latency;  // to cross it
  std::optional<Context> node;
};

/// One direction of a link. It carries requests from `in` to `out`, as the receiver's credits
/// allow, in turn with the completions of reads that went the other way. Writes are posted: their
/// responses take no time and only tell the simulator that the data has landed.
class Direction {
 public:
  Direction(const Context& link, const std::string& name, const LinkSettings& settings,
            const LinkEnd& receiver, Direction& opposite);

  Counter payload_bytes() const { return payload_bytes_; }
  Time busy() const { return busy_; }

  /// For a cache's traffic, which is timed at once and so is no payload: when a packet with so much
  /// data, ready at `time`, has crossed. It takes its share of the wire, but no credits.
  Time carry(std::uint64_t data_bytes, Time time);

  BusTarget in;
  BusInitiator out;
  Users users;

 private:
  void transmit();
  bool send_request();
  void end_credit_wait(Flow flow);
  bool send_completion();
  /// Returns when the first packet reaches the far end.
  Time occupy_wire(Payload& payload, const Packets& packets, bool is_completion);
  void note(Payload& payload, const Packets& packets, bool is_completion, Time time) const;
  void transmit_at(Time time);
  void deliver();
  void free_buffer();
  void take_response(Payload& payload);
  Credits& credits_for(bool is_write) { return is_write ? posted_ : non_posted_; }

  Context context_;
  EventQueue& events_;
  Direction& opposite_;
  bool is_upstream_;
  Bandwidth rate_;
  Time wire_latency_;
  Time receiver_latency_;
  Credits posted_;
  Credits non_posted_;

  struct Completion {
    Payload* payload;
    std::uint64_t after_writes;  // it may leave once so many have
  };
  std::deque<Completion> completions_;
  bool keeps_order_;
  std::uint64_t writes_sent_ = 0;
  bool completions_first_ = false;
  Time wire_free_{};
  Time lines_free_{};
  Time next_wake_ = Time::max();

  struct Buffered {
    Payload* payload;
    Packets packets;
    bool is_write;
  };
  std::deque<Buffered> receive_buffer_;  // the first has been offered unless out.ready()

  Witness witness_;
  Witness receiver_;
  Counter payload_bytes_ = 0;
  Counter packets_ = 0;
  Time busy_{};

  struct CreditWait {
    Time since{};
    bool is_backed_up = false;  // the receiver was held up itself, so more room would not help
  };
  std::optional<CreditWait> credit_wait_;
  Users credit_users_;
  Time busy_at_last_wait_{};
  Time short_of_credits_{};
  std::uint64_t transfers_ = 0;
};

/// The link from a switch or device to its parent.
class Link : public sc_core::sc_module {
 public:
  Link(const sc_core::sc_module_name& name, const Context& context, const LinkSettings& settings,
       const LinkEnd& parent, const LinkEnd& child)
      : sc_module(name),
        upstream(context, "upstream", settings, parent, downstream),
        downstream(context, "downstream", settings, child, upstream) {}

  Direction upstream;
  Direction downstream;
};

}  // namespace uvasim::pcie
