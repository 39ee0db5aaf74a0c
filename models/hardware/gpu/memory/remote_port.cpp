#include "models/hardware/gpu/memory/remote_port.hpp"
#include "sim/base/fetch_early.hpp"
#include "sim/base/lookup.hpp"

namespace uvasim::gpu {
namespace {

// A change to blocking calls lets the way run empty once, which only a longer run hides.
constexpr Time time_before_booking = 25us;
// How many places ahead in a queue the host fetches a piece's record, and then what that names.
constexpr std::size_t far_ahead = 8;
constexpr std::size_t near_ahead = 4;
constexpr std::size_t record_bytes = 256;

}  // namespace

RemotePort::RemotePort(const Context& gpu, const RemoteSettings& settings, BusInterface& bus,
                       DirectPort& direct, Time lead, std::function<void(Time)> deliver_by)
    : events_(gpu.events()),
      direct_(direct),
      settings_(settings),
      attachment_(bus.attachment),
      for_reads_(events_, bus),
      for_writes_(events_, bus),
      books_ahead_(!gpu.exact() && gpu.journal() == nullptr),
      lead_(lead),
      deliver_by_(std::move(deliver_by)),
      ways_(attachment_.links.size()) {
  for (std::size_t link = 0; link < ways_.size(); ++link) {
    for (pcie::Requester* requester : {ways_[link].reads.requester = &for_reads_.links[link],
                                      ways_[link].writes.requester = &for_writes_.links[link]}) {
      requester->on_idle = [this, link] { send(ways_[link]); };
    }
  }
}

void RemotePort::send() {
  for (Way& way : ways_) send(way);
}

// The queues take turns. A read that books a tag ahead would keep the writes behind it waiting.
void RemotePort::send(Way& way) {
  const Time horizon = events_.now() + 2 * lead_;
  Time retry = Time::max();
  for (bool writes_go = true, reads_go = true; writes_go || reads_go;) {
    writes_go = writes_go && way.writes.may_send() && send_first(way, way.writes, horizon, retry);
    const bool gives_way = writes_go && way.writes.may_send();
    const Time latest_start =
        gives_way ? std::min(way.writes.requester->terms.accepted, horizon) : horizon;
    Time ignored = Time::max();
    reads_go = way.reads.may_send() &&
               send_first(way, way.reads, latest_start, gives_way ? ignored : retry);
  }
  send_at(way, retry);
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

bool RemotePort::send_first(Way& way, Queue& queue, Time latest_start, Time& retry) {
  const Time now = events_.now();
  const Piece& piece = queue.pieces.front();
  if (queue.pieces.size() > 2 * far_ahead) fetch_early(&queue.pieces[2 * far_ahead].hash);
  if (queue.pieces.size() > far_ahead) {
    const Piece& later = queue.pieces[far_ahead];
    if (later.record != nullptr) fetch_early(later.record, record_bytes);
    fetch_early(&(*way.open)[later.hash]);
    if (later.moves_bytes) direct_.warm(later.line + later.part.offset, later.part.bytes);
  }
  pcie::BusRequest request = piece.sender->request_of(piece.transfer, piece.part);
  for_reads_.route(request);
  const SlowRequests* slow =
      queue.slow_lines.empty()
          ? nullptr
          : find_in(queue.slow_lines, std::pair(piece.sm, request.address.value / line_bytes));
  if (slow != nullptr && slow->reads > 0 && (request.is_write || request.atomic))
    return false;  // it would pass them on the way
  Sideband& terms = queue.requester->terms;
  const bool may_book = books_ahead_ && !piece.is_signal && now >= books_from_;
  if (may_book) {
    terms.is_trial = slow != nullptr;
    terms.latest_start = latest_start;
    Time time = std::max(piece.ready, now);
    if (const auto status = queue.requester->try_blocking(request, time)) {
      shortest_trip_ = std::min(shortest_trip_, time - piece.ready);
      answers_.push({time, piece.sender, piece.record, piece.transfer, *status});
      (*way.open)[piece.hash] -= queue.sign;
      queue.pieces.pop();
      return true;
    }
    if (terms.retry_at == Time::max() &&
        !(way.reads.slow_lines.empty() && way.writes.slow_lines.empty()))
      return false;  // until their answers
    if (terms.retry_at != Time::max() && terms.retry_at != Time::zero()) {
      retry = std::min(retry, terms.retry_at - lead_);
      return false;
    }
  }
  if (piece.ready > now) {
    retry = std::min(retry, piece.ready);
    return false;
  }
  send_slowly(way, queue, request);
  return true;
}

void RemotePort::send_slowly(Way& way, Queue& queue, const pcie::BusRequest& request) {
  const Piece& piece = queue.pieces.front();
  auto& line = *queue.slow_lines.try_emplace({piece.sm, request.address.value / line_bytes}).first;
  ++line.second.all;
  if (!piece.is_write) ++line.second.reads;
  const auto index = slow_pieces_.take();
  slow_pieces_[index] = {piece, &way, &queue, &line};
  queue.pieces.pop();
  books_from_ = std::min(books_from_, events_.now() + time_before_booking);
  queue.requester->submit(
      request, [this, index](pcie::BusStatus status) { take_slow_answer(index, status); });
}

void RemotePort::take_slow_answer(Pool<SlowPiece>::Index index, pcie::BusStatus status) {
  const auto [piece, way, queue, line] = slow_pieces_[index];
  slow_pieces_.give_back(index);
  if (piece.record != nullptr) fetch_early(piece.record, record_bytes);
  fetch_early(&(*way->open)[piece.hash]);
  if (!piece.is_write) --line->second.reads;
  if (--line->second.all == 0) queue->slow_lines.erase(LineOfSm(line->first));
  (*way->open)[piece.hash] -= queue->sign;
  shortest_trip_ = std::min(shortest_trip_, events_.now() - piece.ready);
  piece.sender->take_answer(piece.transfer, status, events_.now());
  deliver_by_(events_.now());
  if (way->reads.may_send() || way->writes.may_send()) send_at(*way, events_.now());
}

void RemotePort::deliver(Time time) {
  while (!answers_.empty() && answers_.top().time <= time) {
    const Answer answer = answers_.top();
    answers_.pop();
    if (answers_.size() > far_ahead && answers_[far_ahead].record != nullptr)
      fetch_early(answers_[far_ahead].record, record_bytes);
    if (answers_.size() > near_ahead)
      answers_[near_ahead].sender->foresee_answer(answers_[near_ahead].transfer);
    answer.sender->take_answer(answer.transfer, answer.status, answer.time);
  }
}

}  // namespace uvasim::gpu
