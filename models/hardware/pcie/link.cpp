#include "models/hardware/pcie/link.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace uvasim::pcie {

Direction::Direction(const Context& link, const std::string& name, const LinkSettings& settings,
                     const LinkEnd& receiver, Direction& opposite)
    : in("in", link.events(), [this](Payload& /*offered*/) { transmit(); }),
      out("out", link.events(),
          {.on_ready =
               [this] {
                 free_buffer();
                 deliver();
               },
           .on_response = [this](Payload& payload) { take_response(payload); }}),
      context_(link),
      events_(link.events()),
      opposite_(opposite),
      is_upstream_(name == "upstream"),
      rate_(settings.packet_rate()),
      wire_latency_(settings.latency),
      receiver_latency_(receiver.latency),
      posted_(settings.header_credits, settings.data_credits),
      non_posted_(settings.header_credits, settings.data_credits),
      keeps_order_(!settings.relaxed_ordering),
      witness_(link),
      receiver_(receiver.node.value_or(link)) {
  link.add_statistic(name + "_bytes", payload_bytes_, "Payload carried");
  link.add_statistic(name + "_packets", packets_, "Requests and completions carried");
  link.add_statistic(name + "_busy_ns", busy_, "Time that packets took on the wire");
  const std::string member = link.name().substr(link.name().find('.') + 1);
  const std::string part = name + " link" + (settings.rate ? " of " + member : "");
  link.add_server(settings.rate ? Limit::direct_link : Limit::link, part, users,
                  [this] { return busy_; });
  if (settings.rate) return;
  link.add_holdup(Limit::credits, "the credits of " + link.own(part), credit_users_,
                  [this] { return short_of_credits_; });
}

void Direction::transmit() {
  if (events_.now() >= wire_free_) {
    const bool sent = completions_first_ ? send_completion() || send_request()
                                         : send_request() || send_completion();
    if (!sent) {
      if (in.offered() == nullptr) return;
      if (const auto time = credits_for(in.offered()->is_write()).next_return()) transmit_at(*time);
      return;
    }
  }
  if (in.offered() != nullptr || !completions_.empty()) transmit_at(wire_free_);
}

bool Direction::send_request() {
  Payload* payload = in.offered();
  if (payload == nullptr) return false;
  const Buffered request{payload, request_packets(*payload), payload->is_write()};
  Credits& credits = credits_for(request.is_write);
  if (!credits.suffice(request.packets, events_.now())) {
    if (!credit_wait_) credit_wait_ = {events_.now()};
    if (!receive_buffer_.empty()) credit_wait_->is_backed_up = true;
    return false;
  }
  if (credit_wait_) end_credit_wait(sideband_of(*payload).flow);

  credits.spend(request.packets);
  in.accept();
  if (request.is_write) ++writes_sent_;
  completions_first_ = true;
  events_.at(occupy_wire(*payload, request.packets, false), [this, payload] {
    receive_buffer_.push_back({payload, request_packets(*payload), payload->is_write()});
    deliver();
  });
  return true;
}

// Credits also pace the packets between two waits, unless those all but fill the wire.
void Direction::end_credit_wait(Flow flow) {
  constexpr std::int64_t most_sent_for_each_wait = 7;
  const CreditWait wait = std::exchange(credit_wait_, std::nullopt).value_or(CreditWait{});
  const Time sent = busy_ - std::exchange(busy_at_last_wait_, busy_);
  if (wait.is_backed_up) return;
  credit_users_.note(flow);
  const Time waited = events_.now() - wait.since;
  short_of_credits_ += waited + std::clamp(sent, Time::zero(), waited * most_sent_for_each_wait);
}

bool Direction::send_completion() {
  if (completions_.empty() || completions_.front().after_writes > writes_sent_) return false;
  Payload* payload = completions_.front().payload;
  completions_.pop_front();
  completions_first_ = false;
  events_.at(occupy_wire(*payload, completion_packets(*payload), true),
             [this, payload] { opposite_.in.respond(*payload); });
  return true;
}

Time Direction::occupy_wire(Payload& payload, const Packets& packets, bool is_completion) {
  // A kernel may fill one direction with its loads, and then the other with its stores.
  constexpr std::uint64_t transfers_per_phase = 128;
  if (++transfers_ % transfers_per_phase == 0) context_.note_new_phase();
  const Time now = events_.now();
  const Time duration = rate_.time_of(static_cast<double>(packets.wire_bytes()));
  const Time one_packet = duration / static_cast<std::int64_t>(packets.count);
  wire_free_ = now + duration;
  busy_ += duration;
  payload_bytes_ += packets.data_bytes;
  packets_ += packets.count;

  const Time latency = wire_latency_ + receiver_latency_;
  Sideband& sideband = sideband_of(payload);
  // A request for a read passes another's data soon enough.
  users.note(packets.data_bytes > 0 ? sideband.flow : Flow::passing);
  Time& tail = sideband.tail;
  tail = std::max(wire_free_, tail + one_packet) + latency;
  if (witness_) [[unlikely]]
    note(payload, packets, is_completion, one_packet + wire_latency_);
  return now + one_packet + latency;
}

Time Direction::carry(std::uint64_t data_bytes, Time time) {
  const Packets packets{1, data_bytes, framing_bytes + short_header_bytes};
  const Time duration = rate_.time_of(static_cast<double>(packets.wire_bytes()));
  lines_free_ = std::max({time, lines_free_, wire_free_}) + duration;
  wire_free_ = std::max(wire_free_, events_.now()) + duration;
  busy_ += duration;
  payload_bytes_ += data_bytes;
  ++packets_;
  if (witness_) [[unlikely]] {
    witness_.note(lines_free_ - time + wire_latency_, "{}: {}, {} bytes on the wire",
                  is_upstream_ ? "up" : "down",
                  data_bytes > 0 ? "a cache line" : "a request for a line", packets.wire_bytes());
    if (receiver_latency_ > Time::zero()) receiver_.note(receiver_latency_, "passes it on");
  }
  return lines_free_ + wire_latency_ + receiver_latency_;
}

void Direction::note(Payload& payload, const Packets& packets, bool is_completion,
                     Time time) const {
  constexpr std::array<std::string_view, 5> messages{"read", "translation request", "page request",
                                                     "invalidation", "doorbell"};
  const Message message = sideband_of(payload).message;
  const std::string_view kind = message == Message::none && payload.is_write()
                                    ? "write"
                                    : messages.at(static_cast<std::size_t>(message));
  const std::string what = is_completion ? fmt::format("answer to the {}", kind)
                                         : fmt::format("{} at {:#x}", kind, payload.get_address());
  witness_.note(time, "{}: {}, {} bytes on the wire", is_upstream_ ? "up" : "down", what,
                packets.wire_bytes());
  if (receiver_latency_ > Time::zero()) receiver_.note(receiver_latency_, "passes it on");
}

void Direction::transmit_at(Time time) {
  if (next_wake_ <= time) return;
  next_wake_ = time;
  events_.at(time, [this] {
    if (next_wake_ > events_.now()) return;  // an earlier call took this one's place
    next_wake_ = Time::max();
    transmit();
  });
}

void Direction::deliver() {
  while (out.ready() && !receive_buffer_.empty()) {
    out.send(*receive_buffer_.front().payload);
    if (out.ready()) free_buffer();
  }
}

void Direction::free_buffer() {
  const Buffered& request = receive_buffer_.front();
  const Time known_at = events_.now() + wire_latency_;
  credits_for(request.is_write).give_back(request.packets, known_at);
  receive_buffer_.pop_front();
  if (in.offered() != nullptr) transmit_at(known_at);
}

void Direction::take_response(Payload& payload) {
  if (payload.is_write()) {
    in.respond(payload);
    return;
  }
  const Payload* waiting = opposite_.in.offered();
  const bool is_behind_write = keeps_order_ && waiting != nullptr && waiting->is_write();
  opposite_.completions_.push_back({&payload, opposite_.writes_sent_ + (is_behind_write ? 1 : 0)});
  opposite_.transmit();
}

}  // namespace uvasim::pcie
