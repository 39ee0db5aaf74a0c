// The copies that keep mirrors up to date, and the halves that a workload's own copies use.

#include "models/driver/placement/operands.hpp"
#include "models/hardware/common/machine_fault.hpp"

namespace uvasim::driver {

Task<> Operands::bring(Buffer& buffer, Side side, Ranges needs) {
  Staleness& stale = buffer.halves.at(side).stale;
  for (auto& entry : buffer.halves) {
    needs &= stale.at_most();
    if (needs.empty()) break;
    Staleness part = stale.take(needs - entry.second.stale.at_most());
    if (part.is_empty()) continue;
    try {
      co_await copy_between_halves(buffer, entry.first, side, part);
    } catch (const MachineFault&) {
      stale.add(part);
      throw;
    }
  }
}

Task<> Operands::copy_between_halves(Buffer& buffer, Side from, Side to, Staleness part) {
  Half& source = buffer.halves.at(from);
  Half& target = buffer.halves.at(to);
  // What goes to the host waits for its writers alone, as the host would if it used that in place.
  Queueing queueing{.stream = to ? base_.stream : make_stream("mirrors", true),
                    .after = base_.after,
                    .device = to ? to : from,
                    .to_others = Queueing::ToOthers::nothing};
  source.uses.add_to(queueing.after, Uses::Which::writes);
  // The host has waited for earlier uses before it wrote, unless it knew that it need not.
  if (from) target.uses.add_to(queueing.after, Uses::Which::all);
  if (target.arrival) queueing.after.push_back(target.arrival);

  const Range span = hull(part.at_most());
  const auto copied = std::make_shared<std::uint64_t>(0);
  CopyRequest request{(source.start + span.lower()).pointer(),
                      (target.start + span.lower()).pointer(), length(span),
                      CopyRequest::Direction{!from, !to}};
  request.parts = [part, span, copied, held = buffer.whole() - source.stale.at_most()]() mutable {
    std::vector<CopyPart> parts;
    for (const Range& range : joined(part.at_most(), held)) {
      parts.push_back({range.lower() - span.lower(), length(range)});
      *copied += parts.back().bytes;
    }
    return parts;
  };
  target.arrival = co_await placement_.host().copy(request, queueing);
  source.uses.add({target.arrival, false, !queueing.stream});
  target.uses.add({target.arrival, true, !queueing.stream});
  on_copy_({buffer, to, target.arrival, copied});
}

Side Operands::side_to_read(const BufferOffset& from, std::uint64_t bytes, Side preferred) const {
  if (!is_own(from.buffer)) return std::nullopt;
  Buffer& buffer = *from.buffer;
  if (!buffer.has_choice()) return buffer.halves.begin()->first;
  if (buffer.variable) return process_.is_gpu(preferred) ? preferred : process_.gpus().at(0);
  return buffer.holder_of(ranges_of(from.offset, bytes), preferred).value_or(preferred);
}

// A mirrored buffer is written where it will be used. Only a device copies without the host.
Side Operands::side_to_write(const BufferPtr& target, Side source, Side by) const {
  if (!is_own(target)) return std::nullopt;
  if (!target->has_choice()) return target->halves.begin()->first;
  if (by && by != source) return by;
  if (target->is_mirrored && target->home) return target->home;
  const std::vector<DeviceId>& gpus = process_.gpus();
  return source || !queueing_.stream || gpus.empty() ? source : gpus.front();
}

Task<CopyRequest> Operands::add_copy(BufferOffset from, BufferOffset to, std::uint64_t bytes,
                                     Side by, std::optional<Side> onto) {
  const Side source_side =
      side_to_read(from, bytes, by ? by : onto.value_or(side_to_write(to.buffer, {}, {})));
  const Side target_side = onto.value_or(side_to_write(to.buffer, source_side, by));
  Use source{from.buffer, source_side, ranges_of(from.offset, bytes)};
  Use target{to.buffer, target_side, {}, ranges_of(to.offset, bytes)};
  const auto stands_in = [this](const BufferPtr& end) {
    return is_own(end) && !end->has_choice() && end->first().start.allocation->request.stands_in;
  };
  const Side near = stands_in(from.buffer) ? from.buffer->home
                    : stands_in(to.buffer) ? to.buffer->home
                                           : std::nullopt;
  // Whatever engine the design lets it have, the copy counts as a device's work.
  target.is_by_device = by || source_side || target_side ||
                        (to.buffer && to.buffer->request.memory == Memory::by_design);

  const std::size_t first = entries_.size();
  CopyRequest request{.bytes = bytes, .by = by, .near = near};
  const Pointer source_start = co_await add(source);
  const Pointer target_start = co_await add(target);
  request.from = source_start + from.offset;
  request.to = target_start + to.offset;
  is_awaited_by_all_ = !queueing_.stream && (stands_in(from.buffer) || stands_in(to.buffer));
  order_copy(request, std::span(entries_).subspan(first));
  co_return request;
}

void Operands::order_copy(const CopyRequest& request, std::span<Entry> ends) {
  // Its ends may have been used on any device, whose default stream it would have been in.
  if (is_awaited_by_all_) {
    for (Entry& end : ends) end.half->uses.add_to(queueing_.after, Uses::Which::in_default_streams);
  }
  // A stream is one device's, as in CUDA. On another, only work on these buffers is ordered with
  // the copy.
  const Side from = request.from.side;
  const Side to = request.to.side;
  if (!queueing_.stream || !from || !to || from == to) return;
  const Side latest = queueing_.stream->latest_device;
  queueing_.device = latest == from || latest == to ? latest : request.by ? request.by : from;
  queueing_.to_others = Queueing::ToOthers::counted;
  is_unordered_copy_ = true;
  for (Entry& end : ends) end.half->uses.add_to(queueing_.after, Uses::Which::in_default_streams);
}

Task<MemsetRequest> Operands::add_fill(BufferOffset target, std::uint64_t bytes,
                                       std::optional<Side> onto) {
  const std::vector<DeviceId>& gpus = process_.gpus();
  const Side home = is_own(target.buffer) ? target.buffer->home : std::nullopt;
  const Side side = onto.value_or(home || gpus.empty() ? home : gpus.front());
  Use use{target.buffer, side, {}, ranges_of(target.offset, bytes)};
  const Pointer start = co_await add(use);
  const bool is_designs =
      is_own(target.buffer) && target.buffer->request.memory == Memory::by_design;
  co_return MemsetRequest{
      .target = start + target.offset, .bytes = bytes, .near = is_designs ? home : std::nullopt};
}

}  // namespace uvasim::driver
