#include "models/driver/placement/operands.hpp"

#include <algorithm>
#include <set>

#include "models/driver/driver.hpp"
#include "models/driver/launches/written_pages.hpp"

namespace uvasim::driver {

Task<Pointer> Operands::add(Use use) {
  // To another process a buffer is just a number: it has no half there, and no write reaches it.
  if (!is_own(use.buffer)) {
    co_return use.buffer && !use.buffer->halves.empty() ? use.buffer->first().start.pointer()
                                                        : Pointer{};
  }
  Buffer& buffer = *use.buffer;
  Half& half = *co_await placement_.half_on(use.buffer, use.side);
  if (buffer.is_mirrored && !buffer.is_freed) {
    use.writes &= buffer.whole();
    if (may_fault_ || use.is_unsure) use.needs += use.writes;
    const ScopeGuard guard = co_await buffer.turn.hold();
    if (!half.stale.is_empty()) co_await bring(buffer, use.side, use.needs);
    // At once, or another thread's copy might arrive on top of what is written here.
    if (!use.is_unsure) buffer.note_write(half, use.writes);
  }
  // A mirror would order these by its copies. But kernels may be waiting for each other, or for
  // another's write, so only a plain read waits for one.
  if (!buffer.is_mirrored && buffer.request.memory == Memory::by_design && use.side &&
      !queueing_.stream && process_.device_count() > 1) {
    half.uses.add_writers_to(queueing_.after, use.needs + use.writes,
                             !use.is_unsure && use.writes.empty());
  }
  if (half.arrival) queueing_.after.push_back(half.arrival);
  if (!queueing_.stream) half.unordered_copies.add_to(queueing_.after, Uses::Which::all);
  entries_.push_back({std::move(use), &half});
  co_return half.start.pointer();
}

Task<Pointer> Operands::add_argument(BufferPtr buffer, DeviceId gpu, const ptx::PointerUses& kernel,
                                     std::uint32_t parameter_offset) {
  const Ranges whole = buffer ? buffer->whole() : Ranges();
  Use use{buffer, gpu, whole, kernel.may_write_through(parameter_offset) ? whole : Ranges(), true};
  const Pointer start = co_await add(use);
  if (!is_own(buffer)) co_return start;
  buffer->home = gpu;
  if (kernel.may_keep(parameter_offset)) {
    Placement::expose(process_, buffer, *entries_.back().half);
  }
  co_return start;
}

Task<> Operands::add_exposed(Side side, bool may_write) {
  const std::vector<BufferPtr> exposed = process_.process_->exposed;
  for (const BufferPtr& buffer : exposed) {
    std::vector<Side> reached;
    for (const auto& [place, half] : buffer->halves) {
      const Allocation& memory = *half.start.allocation;
      const bool is_reached = side ? memory.is_reachable_by(*side) : !memory.owner();
      if (half.is_exposed && is_reached) reached.push_back(place);
    }
    for (const Side place : reached) {
      Use use{buffer, place, buffer->whole(), may_write ? buffer->whole() : Ranges(), true};
      co_await add(use);
    }
  }
}

Task<Pointer> Operands::add_series(BufferPtr buffer, Side side, AccessSeries series,
                                   bool is_write) {
  Use use{std::move(buffer), side};
  if (is_own(use.buffer) && side) use.buffer->home = side;
  // Nothing but a mirror needs to know exactly.
  const bool is_exact = is_write && use.buffer && use.buffer->is_mirrored;
  (is_write ? use.writes : use.needs) = is_exact ? series.footprint() : series.extent();
  if (is_write && !series.is_dense()) use.needs = use.writes;
  return add(std::move(use));
}

Task<Pointer> Operands::add_prefetched(BufferPtr buffer, Side to) {
  if (is_own(buffer) && to && !buffer->is_mirrored) buffer->home = to;
  if (is_own(buffer) && !to) {
    const Side latest = queueing_.stream ? queueing_.stream->latest_device : std::nullopt;
    queueing_.device = latest ? latest : buffer->home;
    if (!process_.is_gpu(queueing_.device)) queueing_.device.reset();
  }
  return add({std::move(buffer), std::nullopt});
}

std::vector<std::shared_ptr<WrittenPages>> Operands::watch_writes_of(DeviceId gpu) {
  std::vector<std::shared_ptr<WrittenPages>> all;
  std::set<const Half*> watched;
  for (Entry& entry : entries_) {
    const Buffer& buffer = *entry.use.buffer;
    const bool is_wanted =
        buffer.is_mirrored || (buffer.request.watches_writes && !*buffer.is_written_by_device);
    if (!entry.use.is_unsure || entry.use.writes.empty() || !is_wanted ||
        !watched.insert(entry.half).second) {
      continue;
    }
    entry.is_contested = std::ranges::any_of(entries_, [&](const Entry& other) {
      return other.use.buffer == entry.use.buffer && other.half != entry.half && buffer.is_mirrored;
    });
    entry.written = std::make_shared<WrittenPages>(
        entry.half->start.on(gpu), buffer.request.bytes, entry.is_contested,
        [is_written = buffer.is_written_by_device] { *is_written = true; });
    all.push_back(entry.written);
  }
  return all;
}

Commands Operands::arrivals() const {
  Commands copies;
  for (const Entry& entry : entries_) {
    if (entry.half->arrival) copies.push_back(entry.half->arrival);
  }
  return copies;
}

Commands Operands::earlier_work() const {
  Commands earlier = queueing_.after;
  for (const Entry& entry : entries_) {
    for (const CommandPtr& command : entry.use.buffer->work()) earlier.push_back(command);
  }
  return earlier;
}

void Operands::finish(const CommandPtr& command) {
  for (const Entry& entry : entries_) {
    Buffer& buffer = *entry.use.buffer;
    Half& half = *entry.half;
    const bool writes = !entry.use.writes.empty();
    if (entry.written && !entry.is_contested)
      buffer.note_write(half, entry.use.writes, command, entry.written);
    // Again, since another thread may have copied these bytes before they were written.
    if (!entry.use.is_unsure) buffer.note_write(half, entry.use.writes);
    if (writes && !entry.use.is_unsure && entry.use.is_by_device)
      *buffer.is_written_by_device = true;
    if (!command) continue;
    half.uses.add({command, writes, !queueing_.stream, entry.use.is_unsure, entry.use.writes});
    if (is_unordered_copy_) half.unordered_copies.add({command, writes});
    if (is_awaited_by_all_) half.arrival = command;
  }
}

Task<> Operands::finish_contests(CommandPtr kernel) {
  const Commands awaited{std::move(kernel)};
  for (const Entry& entry : entries_) {
    if (!entry.is_contested) continue;
    co_await placement_.host().wait_for(awaited);
    Buffer& buffer = *entry.use.buffer;
    buffer.note_write(*entry.half, ranges_of(*entry.written) & buffer.whole());
  }
}

}  // namespace uvasim::driver
