// A core's long passes in a sampled run. They go in slices, which are timed until their time is
// known.

#include <algorithm>
#include <cstring>

#include "models/hardware/cpu/access_streams.hpp"
#include "models/hardware/cpu/core.hpp"
#include "models/hardware/memory/physical_memory.hpp"

namespace uvasim::cpu {

namespace {

// What is skipped leaves nothing in the caches, which the next pass over a small buffer would feel.
constexpr std::uint64_t timed_in_a_streak = 16 * MiB;
constexpr double error_within_l3 = 0.25;

}  // namespace

Task<> Core::execute_sampled(Process& process, Pass pass) {
  const bool is_copy = pass.from && pass.to;
  for (std::uint64_t done = 0; done < pass.bytes;) {
    Pass slice = pass;
    slice.bytes = std::min(pass.bytes - done, MiB);
    unsigned page_bits = 0;
    for (const bool is_write : {false, true}) {
      std::optional<VirtualAddress>& start = is_write ? slice.to : slice.from;
      if (!start) continue;
      start = *start + done;
      for (VirtualAddress at = *start; at < *start + slice.bytes;) {
        const std::optional<Translation> page = process.table().look_up(at);
        if (allows(page, is_write)) {
          page_bits = page->page_bits;
          at = at + at.left_in(page->page_size());
        } else {
          co_await take_page_fault(process, at, is_write);
        }
      }
    }
    done += slice.bytes;
    // A staged copy comes in chunks, each of which goes on where the last has ended.
    const bool goes_on =
        (slice.from && slice.from == streak_.from) || (slice.to && slice.to == streak_.to);
    streak_.bytes = slice.bytes + (goes_on ? streak_.bytes : 0);
    streak_.from = slice.from ? std::optional(*slice.from + slice.bytes) : std::nullopt;
    streak_.to = slice.to ? std::optional(*slice.to + slice.bytes) : std::nullopt;
    if (streak_.bytes <= timed_in_a_streak) {
      co_await time_pass(process, slice);
      continue;
    }

    RepeatedTransfer& known = passes_[{slice.bytes, pass.from.has_value(), pass.to.has_value(),
                                       pass.source_use, pass.target_use, page_bits}];
    const Meter::Readings before = meter_.read();
    const Time start = events_.now();
    const Counter faults = page_faults_;
    if (known.is_known(context_.environment().sim.sampling.error) && parts_.busy_cores == 0 &&
        move_at_once(process.table(), slice)) {
      const bool is_download = pass.source_use == LastUse::by_device;  // which is read next
      const double doubt = is_download && streak_.bytes < cache_bytes_ ? error_within_l3 : 0;
      if (!is_copy) (pass.to ? stores_ : loads_) += ceil_div(slice.bytes, line_bytes);
      const ScopeGuard busy = count_among(parts_.busy_cores);
      const ScopeGuard executing = executing_.wait(events_);
      co_await events_.sleep(
          known.charge(slice.bytes, meter_, before, Flow::cpu, context_.sampling(), doubt));
      continue;
    }
    const bool was_alone = parts_.busy_cores == 0;
    co_await time_pass(process, slice);
    if (was_alone && parts_.busy_cores == 0 && page_faults_ == faults)
      known.add(events_.now() - start, slice.bytes,
                meter_.since(before, static_cast<double>(slice.bytes), Flow::cpu, false));
  }
}

Task<> Core::time_pass(Process& process, Pass pass) {
  if (pass.from && pass.to) {
    CopyStream copy(*pass.from, *pass.to, pass.bytes, {pass.source_use, pass.target_use});
    co_await execute_timed(process, copy);
    co_return;
  }
  const std::uint64_t lines = ceil_div(pass.bytes, line_bytes);
  PatternStream::Shape shape{pass.to.value_or(pass.from.value_or(VirtualAddress())), pass.bytes,
                             lines};
  if (pass.to) shape.stored_value = pass.value;
  PatternStream accesses(shape, AddressPattern(lines, line_bytes));
  co_await execute_timed(process, accesses);
}

// What was moved before a missing page is simply moved again. Only the host's own memory is taken.
bool Core::move_at_once(const PageTable& table, const Pass& pass) {
  for (std::uint64_t done = 0, bytes = 0; done < pass.bytes; done += bytes) {
    bytes = pass.bytes - done;
    const auto locate = [&](std::optional<VirtualAddress> start,
                            bool is_write) -> std::optional<PhysicalAddress> {
      const std::optional<Translation> page = table.look_up(*start + done);
      if (!allows(page, is_write) || !parts_.own_memory.contains(page->frame)) return std::nullopt;
      bytes = std::min(
          bytes, (*start + done).left_in(std::min(page->page_size(), PhysicalMemory::chunk_bytes)));
      return page->apply(*start + done);
    };
    const auto from = pass.from ? locate(pass.from, false) : PhysicalAddress();
    const auto to = pass.to ? locate(pass.to, true) : PhysicalAddress();
    if (!from || !to) return false;
    if (!pass.to) continue;
    const std::byte* source = pass.from ? parts_.memory.find(*from) : nullptr;
    const bool is_zeros = pass.from ? PhysicalMemory::are_unwritten(source) : pass.value == 0;
    if (is_zeros && PhysicalMemory::are_unwritten(parts_.memory.find(*to))) continue;
    std::byte* target = parts_.memory.to_write(*to);
    pass.from ? std::memmove(target, source, bytes) : std::memset(target, pass.value, bytes);
  }
  return true;
}

}  // namespace uvasim::cpu
