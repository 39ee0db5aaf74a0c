// The rows of uvasim's own traces that say only which pages are used.

#include <algorithm>

#include "models/frontends/trace/script_replay.hpp"

namespace uvasim::frontend {

double ScriptReplay::share_of_kin(const trace::Phase& phase) {
  const auto fetched_by = [this](const trace::Phase& launch) {
    double bytes = 1;
    for (const trace::FootprintRow& row : script_->spool.load(launch.footprint))
      bytes += static_cast<double>(row.bytes) * row.use.share * row.use.fetches;
    return bytes;
  };
  if (fetched_by_kernel_.empty()) {
    for (auto all = script_->phases.cursor();
         const std::optional<trace::Phase> each = all.next();) {
      if (each->is_footprint && each->kind == phase.kind)
        fetched_by_kernel_[script_->spool.load(each->name)] += fetched_by(*each);
    }
  }
  return fetched_by(phase) / fetched_by_kernel_.at(script_->spool.load(phase.name));
}

gpu::Footprint ScriptReplay::footprint_of(const trace::Phase& phase, const Relocation& relocation) {
  const std::vector<char> name = script_->spool.load(phase.name);
  gpu::Footprint footprint{.name = {name.begin(), name.end()},
                           .least_time = static_cast<std::int64_t>(phase.least_ns) * 1ns,
                           .share_of_kin = share_of_kin(phase)};
  std::optional<std::pair<trace::FootprintRow::Use, std::uint64_t>> last;
  for (const trace::FootprintRow& row : script_->spool.load(phase.footprint)) {
    for (std::uint64_t address = row.address, end = row.address + row.bytes; address < end;) {
      const auto after = relocation.upper_bound(address);
      const auto [buffer, shift] = *std::prev(after);
      const trace::FootprintRow::Use& use = row.use;
      if (std::exchange(last, std::pair(use, buffer)) != std::pair(use, buffer))
        footprint.parts.push_back(
            {{}, use.kind, use.is_random, use.share, use.fetches, use.request_bytes});
      const std::uint64_t next = after != relocation.end() ? std::min(end, after->first) : end;
      footprint.parts.back().ranges.push_back({{address + shift}, next - address});
      address = next;
    }
  }
  return footprint;
}

// As for a program's own accesses, only the page faults take time.
Task<> ScriptReplay::touch_by_cpu(const trace::Phase& phase) {
  driver::Ranges overwritten;
  const std::vector<trace::FootprintRow> rows = script_->spool.load(phase.footprint);
  for (const trace::FootprintRow& row : rows) {
    const trace::PageRange pages = trace::PageRange::around(row.address, row.bytes);
    if (row.use.kind == simt::AccessKind::store && row.bytes >= trace::page_bytes)
      overwritten += driver::ranges_of(pages.address(), pages.bytes());
  }
  driver::Operands operands = operands_for(phase);
  Task<> adding = add_pages(operands, phase, overwritten);
  co_await adding;
  driver::Commands earlier = operands.queueing().after;
  for (const driver::CommandPtr& last : work_.last_of(stream_)) earlier.push_back(last);
  co_await host_.wait_for(earlier);
  work_.throw_any_fault();
  for (const trace::FootprintRow& row : rows) {
    const std::vector<Regions::Part> parts =
        regions_->split(driver::ranges_of(row.address, row.bytes));
    for (const Regions::Part& part : parts) {
      const driver::Range range = hull(part.ranges);
      const driver::Place start =
          regions_->place_on(std::nullopt, part.region->pages.address() + range.lower());
      co_await host_.touch_pages(start, length(range), row.use.kind != simt::AccessKind::load);
    }
  }
  co_await host_.pass_time(static_cast<std::int64_t>(phase.least_ns) * 1ns);
  operands.finish();
}

Task<bool> ScriptReplay::leave_out_if_needless(const trace::Phase& phase, driver::BufferOffset from,
                                               driver::BufferOffset to, std::uint64_t bytes) {
  const auto is_on_host = [](const driver::BufferOffset& end) {
    const driver::Memory memory = end.buffer->request.memory;
    return memory == driver::Memory::host_of_pair || memory == driver::Memory::pageable ||
           memory == driver::Memory::pinned;
  };
  const bool is_upload = is_on_host(from);
  const driver::BufferOffset& on_device = is_upload ? to : from;
  if (!process_.uses_memory_in_place() || is_upload == is_on_host(to) ||
      on_device.buffer->request.memory != driver::Memory::device_of_pair)
    co_return false;
  ++needless_copies_;
  const driver::InPlaceAccess access{on_device.buffer->first().start + on_device.offset, bytes,
                                     is_upload, true};
  const driver::Queueing queueing = operands_for(phase).queueing();
  const driver::CommandPtr command = co_await host_.access_in_place(access, queueing);
  work_.add(stream_, command);
  co_return true;
}

}  // namespace uvasim::frontend
