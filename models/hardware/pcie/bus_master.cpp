#include "models/hardware/pcie/bus_master.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "models/hardware/pcie/packets.hpp"

namespace uvasim::pcie {
namespace {

// A burst takes its tags and credits all at once, so it is kept to a small part of them.
constexpr std::uint64_t bursts_per_window = 8;

std::uint64_t burst_of(std::uint64_t packet_bytes, std::uint64_t packets_allowed, bool exact) {
  const std::uint64_t packets = exact ? 0 : std::bit_floor(packets_allowed / bursts_per_window);
  return std::clamp(packets * packet_bytes, packet_bytes, request_boundary);
}

}  // namespace

BusMaster::BusMaster(const sc_core::sc_module_name& module_name, const Context& device,
                     std::optional<RequesterId> id, const LinkSettings& link,
                     std::string_view link_name)
    : sc_module(module_name),
      out("out", device.events(),
          {.on_ready = [this] { send(); },
           .on_response = [this](Payload& payload) { take_response(payload); }}),
      events_(device.events()),
      id_(id),
      link_(link),
      read_burst_(burst_of(link.max_read_request, std::min(link.tags, link.header_credits),
                           device.exact())),
      write_burst_(burst_of(link.max_payload,
                            std::min(link.header_credits, link.data_credits / link.max_payload),
                            device.exact())),
      free_tags_(link.tags) {
  const std::string name(link_name);
  const std::string pool = "pool of " + name + " tags";
  device.add_resource(pool, [this] { return tags_held_ / link_.tags; });
  device.add_wait(Limit::tags, device.own(pool), users_, tag_waits_);
  device.add_wait(Limit::round_trips, "the latency of " + device.own("requests over " + name),
                  users_, round_trips_);
}

BusTarget& BusMaster::add_client() {
  turns_.add_sender();
  BusTarget& client = clients_.emplace_back(
      "client", events_, [this, own = static_cast<Client>(clients_.size())](Payload& payload) {
        sign(sideband_of(payload));
        users_.note(sideband_of(payload).flow);
        waiting_.push_back(own);
        send();
      });
  client.on_blocking_call = [this](auto&... call) { pass_blocking(call...); };
  client.way_on = [this](Payload& payload) {
    sign(sideband_of(payload));
    return BusTarget::Way{&out, payload.get_address()};
  };
  return client;
}

std::uint64_t BusMaster::burst_bytes(bool is_write) const {
  if (events_.now() < lines_until_) return is_write ? link_.max_payload : link_.max_read_request;
  return is_write ? write_burst_ : read_burst_;
}

// A piece holds its part of the buffer until its last packet is through, so it is a small part.
std::uint64_t BusMaster::piece_bytes(std::uint64_t buffer_bytes) const {
  constexpr std::uint64_t least_pieces = 32;
  return std::clamp<std::uint64_t>(std::bit_floor(buffer_bytes / least_pieces),
                                   std::max(link_.max_payload, link_.max_read_request),
                                   std::max(read_burst_, write_burst_));
}

void BusMaster::sign(Sideband& sideband) const {
  if (id_) sideband.requester = *id_;
  sideband.max_payload = link_.max_payload;
  sideband.max_read_request = link_.max_read_request;
}

std::uint64_t BusMaster::tags_for(const Payload& payload, const Sideband& sideband) const {
  if (payload.is_write() || sideband.message == Message::page_request) return 0;
  return std::min<std::uint64_t>(packets_for(payload.get_data_length(), link_.max_read_request),
                                 tags());
}

void BusMaster::send_at(Time time) {
  if (next_send_ <= time) return;
  next_send_ = time;
  events_.at(time, [this] {
    if (next_send_ <= events_.now()) next_send_ = Time::max();
    send();
  });
}

void BusMaster::send() {
  const Time now = events_.now();
  if (now < booked_until_) return send_at(booked_until_);
  for (; !tags_returning_.empty() && tags_returning_.top() <= now; tags_returning_.pop())
    ++free_tags_;
  while (out.ready()) {
    const std::optional<Client> client = next_client();
    const bool lacks_tags = !client && !waiting_.empty();
    if (std::exchange(lacks_tags_, lacks_tags) != lacks_tags)
      lacks_tags ? tag_waits_.begin(now) : tag_waits_.end(now);
    if (lacks_tags && !tags_returning_.empty()) send_at(tags_returning_.top());
    if (!client) return;

    std::erase(waiting_, *client);
    Payload& payload = *clients_[*client].offered();
    Sideband& sideband = sideband_of(payload);
    turns_.charge(*client, request_packets(payload, sideband).count);
    free_tags_ -= tags_for(payload, sideband);
    sideband.return_path.push_back(*client);
    sideband.under_way = ++under_way_;
    round_trips_.begin(sideband.sent = now);
    clients_[*client].accept();
    out.send(payload);
  }
}

// The tags are promised to the first read that waits, or small reads would starve it.
std::optional<BusMaster::Client> BusMaster::next_client() {
  std::ranges::sort(waiting_,
                    [this](Client one, Client other) { return turns_.comes_before(one, other); });
  std::uint64_t tags_left = free_tags_;
  for (const Client client : waiting_) {
    Payload& payload = *clients_[client].offered();
    if (tags_for(payload, sideband_of(payload)) <= std::exchange(tags_left, 0)) return client;
  }
  return std::nullopt;
}

// A burst's tags were taken with its first request, so they return with its first completion.
void BusMaster::take_response(Payload& payload) {
  const Time now = events_.now();
  Sideband& sideband = sideband_of(payload);
  const std::uint64_t tags = tags_for(payload, sideband);
  free_tags_ += tags;
  if (sideband.flow == Flow::kernel) lines_until_ = now + 2 * (now - sideband.sent);
  tags_held_ += (now - sideband.sent) * static_cast<std::int64_t>(tags);
  if (tags > 0 && !waiting_.empty() && out.ready()) send_at(now);

  const auto finish = [this, &payload, &path = sideband.return_path] {
    const Client client = path.back();
    path.pop_back();
    --under_way_;
    round_trips_.end(events_.now());
    clients_[client].respond(payload);
  };
  if (sideband.tail <= now) return finish();
  events_.at(sideband.tail, finish);
}

void BusMaster::pass_blocking(Payload& payload, sc_core::sc_time& delay) {
  Sideband& sideband = sideband_of(payload);
  sign(sideband);
  if (sideband.is_untimed) return out.socket->b_transport(payload, delay);

  const Time now = events_.now();
  Time ready = now + from_systemc(delay);
  const bool takes_tag = tags_for(payload, sideband) > 0;
  const bool awaits_tag = takes_tag && free_tags_ == 0;
  if (sideband.may_decline) {
    sideband.is_trial |= !waiting_.empty();
    ready = std::max(ready, booked_until_);
  }
  const Time start =
      awaits_tag && !tags_returning_.empty() ? std::max(ready, tags_returning_.top()) : ready;
  if (sideband.may_decline && start > sideband.latest_start) {
    sideband.retry_at = start;
    return;
  }
  if (sideband.may_decline && awaits_tag && tags_returning_.empty()) sideband.is_trial = true;
  sideband.sent = start;
  sideband.under_way = booked_under_way_;
  const Time done = out.transport(payload, start);
  if (is_declined(payload)) return;

  users_.note(sideband.flow);
  tag_waits_.total += start - ready;
  round_trips_.total += std::max(done - std::max(start, answered_until_), Time::zero());
  answered_until_ = std::max(answered_until_, done);
  if (sideband.may_decline) {
    // As many are under way as leave during one's round trip.
    const Time interval =
        std::max(sideband.accepted - std::exchange(booked_until_, sideband.accepted), Time{1});
    booked_under_way_ = static_cast<std::uint32_t>(std::clamp<std::int64_t>(
        (done - start) / interval, booked_under_way_ - booked_under_way_ / 16, tags()));
  }
  if (takes_tag && (!awaits_tag || !tags_returning_.empty())) {
    awaits_tag ? tags_returning_.pop() : void(--free_tags_);
    tags_returning_.push(done);
    tags_held_ += done - start;
  }
  delay = to_systemc(done - now);
}

}  // namespace uvasim::pcie
