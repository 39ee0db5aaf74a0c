#include "models/hardware/pcie/bus_master.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace uvasim::pcie {
namespace {

// A burst takes its tags and credits all at once, so it is kept to a small part of them.
constexpr std::uint64_t bursts_per_window = 8;

std::uint64_t burst_of(std::uint64_t packet_bytes, std::uint64_t packets_allowed, bool exact) {
  const std::uint64_t packets = exact ? 0 : std::bit_floor(packets_allowed / bursts_per_window);
  return std::clamp(packets * packet_bytes, packet_bytes, request_boundary);
}

}  // namespace

BusMaster::BusMaster(const Context& device, RequesterId id, const LinkSettings& link,
                     std::string_view link_name)
    : out("bus_master", device.events(),
          {.on_ready = [this] { send(); },
           .on_response =
               [this](Payload& payload) { take_response(static_cast<Transaction&>(payload)); }}),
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
  device.add_holdup(Limit::tags, device.own(pool), users_,
                    [this] { return tag_waits_.until(events_.now()); });
  device.add_holdup(Limit::round_trips, "the latency of " + device.own("requests over " + name),
                    users_, [this] { return round_trips_.until(events_.now()); });
}

BusMaster::Client BusMaster::add_client() {
  queues_.emplace_back();
  return queues_.size() - 1;
}

void BusMaster::submit(Client client, const BusRequest& request, Done done) {
  const bool is_posted = request.is_write || request.message == Message::page_request;
  const std::uint64_t packets = ceil_div(request.data.size(), link_.max_read_request);
  queues_[client].push_back(
      {request, std::move(done), is_posted ? 0 : std::min<std::uint64_t>(packets, tags())});
  ++queued_;
  users_.note(request.flow);
  send_soon();
}

BusMaster::Transaction& BusMaster::prepare(Queued& queued) {
  const BusRequest& request = queued.request;
  Transaction& transaction = transactions_.acquire();
  const auto length = static_cast<unsigned>(request.data.size());
  transaction.set_command(request.is_write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
  transaction.set_address(request.address.value);
  transaction.set_data_ptr(reinterpret_cast<unsigned char*>(request.data.data()));
  transaction.set_data_length(length);
  transaction.set_streaming_width(length);
  transaction.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);

  Sideband& sideband = sideband_of(transaction);
  sideband.requester = id_;
  sideband.max_payload = link_.max_payload;
  sideband.max_read_request = link_.max_read_request;
  sideband.atomic = request.atomic;
  sideband.pasid = request.pasid;
  sideband.is_translated = request.is_translated;
  sideband.message = request.message;
  sideband.flow = request.flow;
  sideband.under_way = ++under_way_;
  sideband.tail = {};

  transaction.done = std::move(queued.done);
  transaction.tags = queued.tags;
  transaction.sent = events_.now();
  round_trips_.begin(transaction.sent);
  return transaction;
}

// Through the queue, because a caller may be within a backward call on our socket.
void BusMaster::send_soon() {
  if (send_pending_ || queued_ == 0 || !out.ready()) return;
  send_pending_ = true;
  events_.soon([this] {
    send_pending_ = false;
    send();
  });
}

void BusMaster::send() {
  while (out.ready()) {
    std::deque<Queued>* queue = next_queue();
    note_tags(queue == nullptr && queued_ > 0);
    if (queue == nullptr) return;
    Transaction& transaction = prepare(queue->front());
    queue->pop_front();
    --queued_;
    free_tags_ -= transaction.tags;
    out.send(transaction);
  }
}

void BusMaster::note_tags(bool are_lacking) {
  if (std::exchange(lacks_tags_, are_lacking) == are_lacking) return;
  are_lacking ? tag_waits_.begin(events_.now()) : tag_waits_.end(events_.now());
}

std::deque<BusMaster::Queued>* BusMaster::next_queue() {
  bool tags_are_promised = false;  // to the first read that waits, or small reads would starve it
  for (std::size_t turn = 0; queued_ > 0 && turn < queues_.size(); ++turn) {
    const Client client = (next_client_ + turn) % queues_.size();
    if (queues_[client].empty()) continue;
    if (queues_[client].front().tags > (tags_are_promised ? 0 : free_tags_)) {
      tags_are_promised = true;
      continue;
    }
    if (!tags_are_promised) next_client_ = client + 1;
    return &queues_[client];
  }
  return nullptr;
}

// A burst's tags were taken with its first request, so they return with its first completion.
void BusMaster::take_response(Transaction& transaction) {
  const Time now = events_.now();
  free_tags_ += transaction.tags;
  tags_held_ += (now - transaction.sent) * static_cast<std::int64_t>(transaction.tags);
  if (transaction.tags > 0) send_soon();

  const Time tail = sideband_of(transaction).tail;
  if (tail > now) {
    events_.at(tail, [this, &transaction] { finish(transaction); });
  } else {
    finish(transaction);
  }
}

void BusMaster::finish(Transaction& transaction) {
  BusStatus status = BusStatus::nothing_there;
  if (transaction.is_response_ok()) {
    status = BusStatus::done;
  } else if (transaction.get_response_status() == tlm::TLM_GENERIC_ERROR_RESPONSE) {
    status = BusStatus::refused_by_iommu;
  }
  --under_way_;
  round_trips_.end(events_.now());
  const Done done = std::move(transaction.done);
  transaction.release();
  done(status);
}

}  // namespace uvasim::pcie
