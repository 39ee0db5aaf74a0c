#include "models/hardware/device/host_way.hpp"

#include <utility>

#include "sim/base/fetch_early.hpp"

namespace uvasim {

HostWay::HostWay(Shared& shared, BusTarget& master)
    : in("in", shared.events, [this](Payload& payload) { take_request(payload); }),
      shared_(shared),
      out_("out", shared.events,
           {.on_ready = [this] { send(); },
            .on_response = [this](Payload& payload) { in.respond(payload); }}) {
  out_.bind(master);
  in.on_blocking_call = [this](auto&... call) { pass_blocking(call...); };
  in.way_on = [this](Payload& payload) { return BusTarget::Way{&out_, payload.get_address()}; };
}

void HostWay::take_request(Payload& payload) {
  in.accept();
  if (shared_.atc == nullptr) return pass_on(payload);
  Waiting& waiting = waiting_.emplace_back(Waiting{&payload});
  ++shared_.untranslated;
  shared_.events.after(shared_.atc->latency(), [this, &waiting] { translate(waiting); });
}

void HostWay::translate(Waiting& waiting) {
  const Sideband& sideband = sideband_of(*waiting.payload);
  const VirtualAddress address{waiting.payload->get_address()};
  const bool is_write = modifies_memory(*waiting.payload);
  if (const auto hit = shared_.atc->look_up(sideband.pasid, address, is_write)) {
    shared_.atc->count_hits(1);
    return settle(waiting, hit);
  }
  shared_.atc->fetch(sideband.pasid, address, is_write, sideband.flow,
                     [this, &waiting](auto target) { settle(waiting, target); });
  send();
}

void HostWay::settle(Waiting& waiting, std::optional<PhysicalAddress> address) {
  waiting.is_settled = true;
  waiting.target = address;
  for (; !waiting_.empty() && waiting_.front().is_settled; waiting_.pop_front()) {
    // A GPU's queue is far too long for the host's caches.
    if (constexpr std::size_t ahead = 8; waiting_.size() > 2 * ahead) {
      fetch_early(waiting_[2 * ahead].payload, sizeof(Payload));
      fetch_early(&sideband_of(*waiting_[ahead].payload), sizeof(Sideband));
    }
    Payload& first = *waiting_.front().payload;
    const std::optional<PhysicalAddress> target = waiting_.front().target;
    sideband_of(first).is_translated = target.has_value();
    if (target) first.set_address(target->value);
    --shared_.untranslated;
    target ? pass_on(first) : answer_at({}, first, tlm::TLM_GENERIC_ERROR_RESPONSE);
  }
}

// Through the queue of events, because a translation arrives within a backward call.
void HostWay::pass_on(Payload& payload) {
  if (shared_.cache != nullptr && shared_.cache->serves(payload)) {
    answer_at(shared_.cache->access(payload), payload, tlm::TLM_OK_RESPONSE);
  } else {
    outgoing_.push_back(&payload);
    ++shared_.outgoing;
  }
  if (std::exchange(send_pending_, true)) return;
  shared_.events.soon([this] {
    send_pending_ = false;
    send();
  });
}

void HostWay::answer_at(Time time, Payload& payload, tlm::tlm_response_status status) {
  payload.set_response_status(status);
  shared_.events.at(time, [this, &payload] { in.respond(payload); });
}

void HostWay::send() {
  for (; out_.ready() && !outgoing_.empty(); --shared_.outgoing) {
    Payload& payload = *outgoing_.front();
    outgoing_.pop_front();
    out_.send(payload);
  }
  shared_.missing.set(
      shared_.atc != nullptr && shared_.atc->has_misses() ? shared_.untranslated : 0,
      shared_.untranslated + shared_.outgoing + shared_.master.under_way(), shared_.events.now());
}

// Where misses are common, requests must come here early, so that theirs overlap. That holds for
// every client, or one that only hits would wait for all of another's answers, again and again.
void HostWay::pass_blocking(Payload& payload, sc_core::sc_time& delay) {
  Sideband& sideband = sideband_of(payload);
  if (!sideband.may_decline) return out_.socket->b_transport(payload, delay);  // untranslated
  if (shared_.cache != nullptr) return;
  const bool is_behind_others =
      !waiting_.empty() || !outgoing_.empty() || !out_.ready() ||
      (!sideband.is_untimed && shared_.untranslated + shared_.outgoing > 0);
  if (is_behind_others && !shared_.atc->seldom_misses()) return;
  sideband.is_trial |= is_behind_others;
  const VirtualAddress address{payload.get_address()};
  const bool is_write = modifies_memory(payload);
  const std::optional<PhysicalAddress> hit =
      shared_.atc->look_up(sideband.pasid, address, is_write);
  const auto target = hit || !sideband.is_untimed
                          ? hit
                          : shared_.atc->fetch_at_once(sideband.pasid, address, is_write);
  if (!target) return;
  payload.set_address(target->value);
  sideband.is_translated = true;
  sideband.latest_start += shared_.atc->latency();
  delay += to_systemc(shared_.atc->latency());
  out_.socket->b_transport(payload, delay);
  payload.set_address(address.value);
  sideband.is_translated = false;
  if (!is_declined(payload)) shared_.atc->count_hits(sideband.repeats - (hit ? 0 : 1));
}

}  // namespace uvasim
