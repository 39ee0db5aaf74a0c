#include "models/hardware/gpu/memory/remote_port.hpp"

namespace uvasim::gpu {

RemotePort::RemotePort(const Context& gpu, BusInterface& bus, Time lead,
                       std::function<void(Time)> deliver_by)
    : events_(gpu.events()),
      bus_(events_, bus),
      books_ahead_(gpu.functional() || (!gpu.exact() && gpu.journal() == nullptr)),
      lead_(lead),
      deliver_by_(std::move(deliver_by)),
      ways_(bus_.links.size()) {
  for (std::size_t link = 0; link < ways_.size(); ++link) {
    pcie::Requester& requester = *(ways_[link].requester = &bus_.links[link]);
    requester.terms.is_untimed = gpu.functional();
    requester.on_idle = [this, link] { send(ways_[link]); };
  }
}

void RemotePort::send() {
  for (Way& way : ways_) {
    if (way.next_try == Time::max()) send(way);
  }
}

void RemotePort::send(Way& way) {
  while (!way.queue.empty() && way.requester->is_idle() && send_first(way)) way.queue.pop_front();
  if (!answers_.empty()) deliver_by_(answers_.top().time);
}

void RemotePort::send_at(Way& way, Time time) {
  if (way.next_try <= time) return;
  way.next_try = time;
  events_.at(time, [this, &way] {
    if (way.next_try > events_.now()) return;  // an earlier call took this one's place
    way.next_try = Time::max();
    send(way);
  });
}

bool RemotePort::send_first(Way& way) {
  const Time now = events_.now();
  const Piece& piece = way.queue.front();
  if (constexpr std::size_t ahead = 4; way.queue.size() > ahead) {
    for (int offset = 0; offset < 256; offset += 64)
      __builtin_prefetch(way.queue[ahead].record + offset);
  }
  pcie::BusRequest request = piece.sender->request_of(piece.transfer, piece.part);
  bus_.route(request);
  const std::pair<const Sender*, std::uint64_t> line(piece.sender,
                                                     request.address.value / line_bytes);
  Sideband& terms = way.requester->terms;
  if (books_ahead_ && (!piece.is_signal || terms.is_untimed)) {
    terms.is_trial = way.slow_lines.contains(line);
    terms.latest_start = now + 2 * lead_;
    Time time = std::max(piece.ready, now);
    if (const auto status = way.requester->try_blocking(request, time)) {
      shortest_trip_ = std::min(shortest_trip_, time - piece.ready);
      answers_.push({time, piece.sender, piece.transfer, *status});
      return true;
    }
    if (terms.retry_at == Time::max() && !way.slow_lines.empty())
      return false;  // until their answers
    if (terms.retry_at != Time::max() && terms.retry_at != Time::zero()) {
      send_at(way, terms.retry_at - lead_);
      return false;
    }
  }
  if (piece.ready > now) {
    send_at(way, piece.ready);
    return false;
  }
  ++way.slow_lines[line];
  ++slow_requests_;
  way.requester->submit(request, [this, &way, line, piece](pcie::BusStatus status) {
    if (--way.slow_lines[line] == 0) way.slow_lines.erase(line);
    --slow_requests_;
    shortest_trip_ = std::min(shortest_trip_, events_.now() - piece.ready);
    piece.sender->take_answer(piece.transfer, status, events_.now());
    deliver_by_(events_.now());
    if (books_ahead_ && !way.queue.empty() && way.requester->is_idle()) send_at(way, events_.now());
  });
  return true;
}

Time RemotePort::deliver(Time time) {
  for (; !answers_.empty() && answers_.top().time <= time; answers_.pop()) {
    const Answer& answer = answers_.top();
    answer.sender->take_answer(answer.transfer, answer.status, answer.time);
  }
  return answers_.empty() ? Time::max() : answers_.top().time;
}

}  // namespace uvasim::gpu
