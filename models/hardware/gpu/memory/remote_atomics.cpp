#include "models/hardware/gpu/memory/remote_atomics.hpp"

#include "sim/base/lookup.hpp"
#include "sim/base/spread.hpp"
#include "sim/transport/scope_guard.hpp"

namespace uvasim::gpu {

RemoteAtomics::RemoteAtomics(const GpuSettings& settings, RemotePort& port, TranslationUses& uses)
    : port_(port),
      uses_(uses),
      slice_count_(settings.l2_cache.slices),
      slice_span_(std::max(settings.l2_cache.slice_span, line_bytes)),
      latency_(settings.remote.atomic_latency.time(settings.clock)) {}

RemoteAtomics::Slice& RemoteAtomics::slice_of(PhysicalAddress line) {
  if (slices_.empty()) slices_.resize(slice_count_);
  return slices_[spread(line.value / slice_span_, slice_count_)];
}

void RemoteAtomics::enqueue(const Request& request) {
  Slice& slice = slice_of(request.line);
  slice.waiting.push_back(request);
  ++open_;
  if (slice.waiting.size() == 1) advance(slice, Time::zero());
}

void RemoteAtomics::advance(Slice& slice, Time time) {
  for (; !slice.waiting.empty() && !is_among(slice.waiting.front().line, slice.fetching);
       slice.waiting.pop_front()) {
    Request& request = slice.waiting.front();
    RemotePort::Piece& piece = request.piece;
    piece.ready = std::max(piece.ready, time);
    if (request.passes == 0) {
      --open_;
      port_.add(request.line, piece);
      continue;
    }
    slice.fetching.push_back(request.line);
    start({request, piece.sender->request_of(piece.transfer, piece.part)}, piece.ready);
  }
}

// The first read has all of the effect, so that no other node's update is lost.
void RemoteAtomics::start(Step step, Time time) {
  step.on_bus.data = std::span(unused_data_).first(step.on_bus.data.size());
  step.on_bus.is_write = step.kind == Step::Kind::write;
  if (step.kind != Step::Kind::first_read) step.on_bus.atomic->lanes = 0;
  step.ticket = uses_.begin();
  RemotePort::Piece piece = step.request.piece;
  piece.sender = this;
  piece.ready = time;
  piece.is_write = step.on_bus.is_write;
  steps_[piece.transfer = steps_.take()] = step;
  port_.add(step.request.line, piece);
}

pcie::BusRequest RemoteAtomics::request_of(std::uint32_t step, LinePiece /*part*/) {
  return steps_[step].on_bus;
}

void RemoteAtomics::take_answer(std::uint32_t step, pcie::BusStatus status, Time time) {
  Step next = steps_[step];
  steps_.give_back(step);
  const ScopeGuard used([this, ticket = next.ticket] { uses_.end(ticket); });
  if (next.kind == Step::Kind::write) return;

  if (status == pcie::BusStatus::done) {
    port_.cut(next.request.line, next.request.bytes, time + latency_,
              [&](LinePiece part, Time ready) {
                Step write{next.request, next.on_bus, Step::Kind::write};
                write.on_bus.address = next.request.line + part.offset;
                write.on_bus.data = std::span(unused_data_).first(part.bytes);
                start(write, ready);
              });
    next.kind = Step::Kind::later_read;
    if (--next.request.passes > 0) return start(next, time + latency_);
  }
  const RemotePort::Piece& piece = next.request.piece;
  piece.sender->take_answer(piece.transfer, status, time);
  Slice& slice = slice_of(next.request.line);
  std::erase(slice.fetching, next.request.line);
  --open_;
  advance(slice, time + latency_);
}

}  // namespace uvasim::gpu
