#include "models/hardware/pcie/link.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace uvasim::pcie {

Direction::Direction(const Context& link, const std::string& name, const LinkSettings& settings,
                     const LinkEnd& receiver, Direction& opposite)
    : in("in", link.events(),
         [this](Payload& offered) {
           if (sideband_of(offered).flow != Flow::kernel) ++bursts_under_way_;
           transmit();
         }),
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
      framing_bytes_(settings.framing_bytes()),
      request_interval_(settings.request_interval),
      wire_latency_(settings.latency),
      receiver_latency_(receiver.latency),
      posted_(settings.header_credits, settings.data_credits),
      non_posted_(settings.header_credits, settings.data_credits),
      keeps_order_(!settings.relaxed_ordering),
      witness_(link),
      receiver_(receiver.node.value_or(link)) {
  in.on_blocking_call = [this](auto&... call) { pass_blocking(call...); };
  in.way_on = [this](Payload& payload) { return BusTarget::Way{&out, payload.get_address()}; };
  link.add_statistic(name + "_bytes", payload_bytes_, "Payload carried");
  link.add_statistic(name + "_packets", packets_, "Requests and completions carried");
  link.add_statistic(name + "_busy_ns", busy_, "Time that packets took on the wire");
  const std::string member = link.name().substr(link.name().find('.') + 1);
  const std::string part =
      name + " link" + (settings.rate && member != "link" ? " of " + member : "");
  link.add_server(settings.rate ? Limit::direct_link : Limit::link, part, users,
                  [this] { return busy_; });
  if (settings.rate) return;
  if (request_interval_ > Time::zero()) {
    link.add_holdup(Limit::request_rate, "the rate of requests on " + link.own(part),
                    request_users_, [this] { return pacing_; });
  }
  link.add_holdup(Limit::credits, "the credits of " + link.own(part), credit_users_,
                  [this] { return short_of_credits_; });
}

void Direction::transmit() {
  if (events_.now() >= wire_free_) {
    const bool sent = turns_.comes_before(completions, requests)
                          ? send_completion() || send_request()
                          : send_request() || send_completion();
    if (!sent) return;
  }
  if (in.offered() != nullptr || !completions_.empty() || !stalled_reads_.empty())
    transmit_at(wire_free_);
}

bool Direction::send_request() {
  if (in.offered() == nullptr && stalled_reads_.empty()) return false;
  if (paced_from() > events_.now()) {
    transmit_at(paced_from());
    return false;
  }
  Payload* payload = nullptr;
  if (!stalled_reads_.empty() && may_leave(*stalled_reads_.front())) {
    payload = stalled_reads_.front();
    stalled_reads_.pop_front();
  } else if (payload = in.offered(); payload == nullptr) {
    return false;
  } else if ((payload->is_write() || stalled_reads_.empty()) && may_leave(*payload)) {
    in.accept();
  } else {
    if (payload->is_write()) return false;
    stalled_reads_.push_back(payload);
    in.accept();
    return false;
  }
  if (const auto wait = std::exchange(credit_wait_, std::nullopt)) {
    was_backed_up_ = wait->is_backed_up;
    note_credit_wait(events_.now() - wait->since, sideband_of(*payload).flow);
  }

  const Packets packets = request_packets(*payload);
  credits_for(payload->is_write()).spend(packets);
  if (payload->is_write()) ++writes_sent_;
  turns_.charge(requests, packets.count);
  request_users_.note(sideband_of(*payload).flow);
  pace(packets, events_.now());
  events_.at(occupy_wire(*payload, packets, false), [this, payload] {
    receive_buffer_.push_back({payload, request_packets(*payload), payload->is_write()});
    deliver();
  });
  return true;
}

bool Direction::may_leave(Payload& payload) {
  const std::optional<Time> room =
      credits_for(payload.is_write()).room_for(request_packets(payload), events_.now());
  if (room == events_.now()) return true;
  if (room) transmit_at(*room);
  if (!credit_wait_) credit_wait_ = {events_.now()};
  if (!receive_buffer_.empty()) credit_wait_->is_backed_up = true;
  return false;
}

inline void Direction::pace(const Packets& packets, Time start) {
  const Time time = request_interval_ * static_cast<std::int64_t>(packets.count);
  // Other requests would have left between the packets of a burst. Each packet is charged three
  // intervals, with which `fast` agrees with `exact` on copies beside kernels.
  if (packets.count > 1 && packets.data_bytes > 0)
    gaps_ = std::max(duration_of(packets) - 3 * time, Time::zero());
  const Time hidden = packets.data_bytes == 0 ? std::min(gaps_, time) : Time::zero();
  gaps_ -= hidden;
  paced_until_ = std::max(paced_until_, start) + time - hidden;
  pacing_ += time;
}

// Credits also pace the packets between two waits, unless those all but fill the wire.
void Direction::note_credit_wait(Time waited, Flow flow) {
  constexpr std::int64_t most_sent_for_each_wait = 7;
  const Time sent = busy_ - std::exchange(busy_at_last_wait_, busy_);
  if (was_backed_up_) return;
  credit_users_.note(flow);
  short_of_credits_ += waited + std::clamp(sent, Time::zero(), waited * most_sent_for_each_wait);
}

bool Direction::send_completion() {
  if (completions_.empty() || completions_.front().after_writes > writes_sent_) return false;
  Payload* payload = completions_.front().payload;
  completions_.pop_front();
  turns_.charge(completions, request_packets(*payload).count);
  const Packets packets = completion_packets(*payload, sideband_of(*payload));
  queued_time_ -= duration_of(packets);
  events_.at(occupy_wire(*payload, packets, true),
             [this, payload] { opposite_.respond(*payload); });
  return true;
}

Time Direction::occupy_wire(Payload& payload, const Packets& packets, bool is_completion) {
  Sideband& sideband = sideband_of(payload);
  const Time duration = duration_of(packets);
  const Time one_packet = duration / static_cast<std::int64_t>(packets.count);
  wire_free_ = events_.now() + duration;
  last_duration_ = one_packet;
  // A completion queues behind those that are booked, and a request takes turns with them.
  const Time booked = book(packets, events_.now(), duration, sideband.flow);
  const Time left = is_completion ? booked : wire_free_;

  const Time latency = wire_latency_ + receiver_latency_;
  sideband.tail = std::max(left, sideband.tail + one_packet) + latency;
  if (witness_) [[unlikely]]
    note(payload, packets, is_completion, one_packet + wire_latency_);
  return left - duration + one_packet + latency;
}

Time Direction::book(const Packets& packets, Time time, Time duration, Flow flow) {
  // A kernel may fill one direction with its loads, and then the other with its stores.
  constexpr std::uint64_t transfers_per_phase = 128;
  if (++transfers_ % transfers_per_phase == 0) context_.note_new_phase();
  count(packets);
  busy_ += duration;
  // A request for a read passes another's data soon enough.
  users.note(packets.data_bytes > 0 ? flow : Flow::passing);
  return wire_.take(time, duration, events_.now());
}

// Nothing is booked before the hops beyond have taken the request.
void Direction::pass_blocking(Payload& payload, sc_core::sc_time& delay) {
  Sideband& sideband = sideband_of(payload);
  const Packets request = request_packets(payload, sideband);
  if (sideband.is_untimed) {
    out.socket->b_transport(payload, delay);
    if (is_declined(payload)) return;
    count(request, sideband.repeats);
    if (!payload.is_write())
      opposite_.count(completion_packets(payload, sideband), sideband.repeats);
    return;
  }

  const Time now = events_.now();
  const Time ready = now + from_systemc(delay);
  if (sideband.may_decline && bursts_under_way_ + opposite_.bursts_under_way_ > 0) return;
  // It would take the credits for which others wait.
  if (in.offered() != nullptr || !stalled_reads_.empty()) sideband.is_trial = true;
  // Credits that non-blocking requests hold will be back soon, though it is not known when.
  Credits& credits = credits_for(payload.is_write());
  const Time room = credits.room_for(request, ready).value_or(ready);
  const Time own_turn = std::max({room, requests_free_, paced_from()});
  const Time start = std::min(wire_.free_from(own_turn), own_turn + last_duration_);
  const Time duration = duration_of(request);
  const Time arrival = start + duration + wire_latency_ + receiver_latency_;
  const std::size_t mark = witness_.mark();
  if (witness_) [[unlikely]]
    note(payload, request, false, start - ready + duration + wire_latency_);
  sideband.accepted = arrival;
  Time done = out.transport(payload, arrival);
  if (is_declined(payload)) {
    if (witness_) witness_.take_back(mark);
    return;
  }

  if (const Time free = std::max(ready, requests_free_); room > free)
    note_credit_wait(room - free, sideband.flow);
  requests_free_ = start + duration;
  request_users_.note(sideband.flow);
  pace(request, start);
  was_backed_up_ = sideband.accepted > arrival;
  book(request, start, duration, sideband.flow);
  credits.spend(request);
  credits.give_back(request, sideband.accepted + wire_latency_);
  if (!payload.is_write()) {
    const Packets answer = completion_packets(payload, sideband);
    const Time turn = opposite_.completions_.empty()
                          ? done
                          : std::max(done, opposite_.wire_free_ + opposite_.queued_time_);
    const Time crossed =
        opposite_.book(answer, turn, opposite_.last_duration_ = duration_of(answer),
                       sideband.flow) +
        wire_latency_;
    if (witness_) [[unlikely]]
      opposite_.note(payload, answer, true, crossed - done);
    done = crossed + opposite_.receiver_latency_;
  }
  sideband.accepted = start;
  delay = to_systemc(done - now);
}

void Direction::note(Payload& payload, const Packets& packets, bool is_completion,
                     Time time) const {
  constexpr std::array<std::string_view, 6> messages{
      "read", "translation request", "page request", "invalidation", "doorbell", "snoop"};
  const Message message = sideband_of(payload).message;
  const std::string_view kind = message == Message::none && payload.is_write()
                                    ? "write"
                                    : messages.at(static_cast<std::size_t>(message));
  const std::string what = is_completion ? fmt::format("answer to the {}", kind)
                                         : fmt::format("{} at {:#x}", kind, payload.get_address());
  witness_.note(time, "{}: {}, {} bytes on the wire", is_upstream_ ? "up" : "down", what,
                wire_bytes(packets));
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
  if (in.offered() != nullptr || !stalled_reads_.empty()) transmit_at(known_at);
}

void Direction::take_response(Payload& payload) {
  if (payload.is_write()) {
    respond(payload);
    return;
  }
  const Payload* waiting = opposite_.in.offered();
  const bool is_behind_write = keeps_order_ && waiting != nullptr && waiting->is_write();
  opposite_.completions_.push_back({&payload, opposite_.writes_sent_ + (is_behind_write ? 1 : 0)});
  opposite_.queued_time_ += duration_of(completion_packets(payload, sideband_of(payload)));
  // It might accept a request, which is no thing to do within the call that brings a response.
  waiting != nullptr ? opposite_.transmit_at(events_.now()) : opposite_.transmit();
}

void Direction::respond(Payload& payload) {
  if (sideband_of(payload).flow != Flow::kernel) --bursts_under_way_;
  in.respond(payload);
}

}  // namespace uvasim::pcie
