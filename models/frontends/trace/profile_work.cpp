#include <fmt/format.h>

#include <algorithm>

#include "models/frontends/trace/profile_replay.hpp"
#include "sim/formats/trace/input/text.hpp"
#include "sim/ptx/inspect/plain_names.hpp"

namespace uvasim::frontend {

using trace::Event;

Task<driver::CommandPtr> ProfileReplay::issue_work(const Event& event, driver::Commands after) {
  Work work = Work::kernels;
  if (event.is_collective && has_gpus_for(event)) work = Work::collectives;
  if (event.kind == Event::Kind::fill) work = Work::fills;
  if (event.kind == Event::Kind::migration) work = Work::migrations;
  if (event.kind == Event::Kind::copy) {
    work = event.to == Event::Memory::device ? Work::to_device : Work::to_host;
    if ((event.from == Event::Memory::device) == (work == Work::to_device))
      work = Work::other_copies;
  }
  const Time recorded = (event.end - event.start) * 1ns;
  const std::uint64_t bytes =
      work == Work::collectives ? event.sent_bytes : event.bytes.value_or(0);
  const bool is_copy = event.kind == Event::Kind::copy;
  Tally& tally = tallies_.at(static_cast<std::size_t>(work));
  tally = {tally.count + 1, tally.bytes + bytes, tally.recorded + recorded, tally.simulated};
  if (event.kind == Event::Kind::kernel) ++totals_.kernels;
  totals_.migrated_bytes += event.migrated_bytes;
  if (work == Work::migrations) totals_.migrated_bytes += bytes;
  if (is_copy) ++totals_.copies;
  if (is_copy) totals_.copy_bytes += bytes;

  Stream& stream = stream_of(event);
  after.insert(after.end(), stream.awaited.begin(), stream.awaited.end());
  driver::Queueing queueing = work_.queueing(stream.name, std::move(after));
  queueing.is_prepaid = event.shares_call || !profile_->has_calls;
  stream.awaited.clear();

  const auto keep_recorded_time = [&] {
    const driver::DeviceId gpu = gpu_for(*event.device);
    const auto activity = work == Work::to_host     ? Activity::copy_to_host
                          : work == Work::to_device ? Activity::copy_to_device
                                                    : Activity::copy_within_device;
    return host_.enqueue(process_.times().launch, {gpu}, queueing,
                         work == Work::kernels ? run_kernel(gpu, event.name, recorded)
                                               : host_.opaque_work(activity, recorded));
  };
  Task call = work == Work::collectives ? send_round_ring(event, queueing)
              : event.faulted.count > 0 ? run_footprint(event, queueing)
              : event.address           ? prefetch(event, queueing)
              : event.bytes             ? transfer(event, queueing)
                                        : keep_recorded_time();
  const driver::CommandPtr command = co_await call;
  note_issued(event, command, [this, &tally, is_copy](Time duration) {
    tally.simulated += duration;
    if (is_copy) totals_.copy_time += duration;
  });
  co_return command;
}

Task<driver::CommandPtr> ProfileReplay::transfer(const Event& event, driver::Queueing queueing) {
  const driver::DeviceId gpu = gpu_for(*event.device);
  return copy_between(gpu, gpu_for(event.peer.value_or(*event.device)), event, std::move(queueing));
}

Task<driver::CommandPtr> ProfileReplay::copy_between(driver::DeviceId gpu, driver::DeviceId peer,
                                                     const Event& event,
                                                     driver::Queueing queueing) {
  const std::uint64_t bytes = event.bytes.value_or(event.sent_bytes);
  const driver::Pointer to = co_await stand_in(kind_of(event, event.to), peer, bytes);
  if (event.kind == Event::Kind::fill) {
    const driver::MemsetRequest request{to, {}, bytes};
    co_return co_await host_.memset(request, queueing);
  }
  const driver::Pointer from = co_await stand_in(kind_of(event, event.from), gpu, bytes);
  if (gpu != peer && peers_.emplace(gpu, peer).second)
    co_await host_.set_peer_access(gpu, peer, true);
  const driver::CopyRequest request{from, to, bytes,
                                    driver::CopyRequest::Direction{!from.side, !to.side}};
  co_return co_await host_.copy(request, queueing);
}

// A profile's copies have no addresses. Each takes the next bytes of a ring, so that it does not
// find the last one's in a cache or a TLB.
Task<driver::Pointer> ProfileReplay::stand_in(driver::Memory kind, driver::DeviceId device,
                                              std::uint64_t bytes) {
  constexpr std::uint64_t beyond_caches = 256 * MiB;
  constexpr std::uint64_t share_of_memory = 8;
  const bool is_device = kind == driver::Memory::device;
  driver::Place& next = rings_[{kind, is_device ? device : 0}];
  if (!next.allocation) {
    const std::uint64_t memory_bytes =
        is_device ? process_.facts_of(device).memory_bytes : process_.host_memory_bytes();
    const std::uint64_t enough =
        std::min({2 * profile_->transferred, beyond_caches, memory_bytes / share_of_memory});
    const std::uint64_t size =
        round_up(std::max(profile_->largest_transfer, enough) + 1, base_page_size);
    Task call = placement_.allocate_plain({"the profile's copies", size, kind, device},
                                          driver::Charge::none);
    next.allocation = co_await call;
    process_.declare_filled(*next.allocation);
  }
  if (next.offset + bytes > next.allocation->bytes()) next.offset = 0;
  const driver::Pointer start = next.pointer();
  next.offset += round_up(bytes, base_page_size);
  co_return start;
}

std::string ProfileReplay::kernel_name(trace::KernelNames::Number name) const {
  constexpr std::size_t longest_name = 200;  // templates make some that fill a page
  const std::string plain = ptx::plain_name(profile_->kernel_names[name]);
  return plain.empty() ? "kernel" : trace::shortened(plain, longest_name);
}

Task<> ProfileReplay::run_kernel(driver::DeviceId gpu, trace::KernelNames::Number name, Time time) {
  return host_.opaque_kernel(
      gpu, [this, name] { return kernel_name(name); }, time);
}

// The first GPU in the profile is the step's, and the others follow it.
driver::DeviceId ProfileReplay::gpu_for(std::uint32_t recorded) {
  if (const auto known = gpus_.find(recorded); known != gpus_.end()) return known->second;
  std::vector<driver::DeviceId> all = process_.gpus();
  std::rotate(all.begin(), std::ranges::lower_bound(all, *device_), all.end());
  if (gpus_.size() == all.size()) {
    reading_.note(
        "The profile has more GPUs than the platform, so some of them share one, and its link.");
  }
  const driver::DeviceId device = all[gpus_.size() % all.size()];
  return gpus_[recorded] = device;
}

driver::Memory ProfileReplay::kind_of(const Event& event, Event::Memory memory) {
  using scenario::ProfiledMemory;
  if (memory == Event::Memory::device) return driver::Memory::device;
  if (event.kind == Event::Kind::migration) {
    reading_.note(
        "A migration is replayed as its transfer over the link; the wait for it stays in its "
        "kernel's recorded time.");
    return driver::Memory::pinned;
  }
  const bool design_pins = process_.pins_copied_memory();
  const ProfiledMemory chosen =
      step_.host_memory.value_or(design_pins ? ProfiledMemory::pinned : ProfiledMemory::recorded);
  if (chosen == ProfiledMemory::recorded && memory == Event::Memory::unknown_host) {
    reading_.note("Where the profile does not say, the host's memory was taken to be pageable.");
  }
  const bool is_pinned = chosen == ProfiledMemory::recorded ? memory == Event::Memory::pinned
                                                            : chosen == ProfiledMemory::pinned;
  return is_pinned ? driver::Memory::pinned : driver::Memory::pageable;
}

void ProfileReplay::describe(Result& result, view::Section& section) const {
  const auto count = [this](Work work) {
    return tallies_.at(static_cast<std::size_t>(work)).count;
  };
  const bool is_all_managed =
      !managed_.empty() && count(Work::to_device) + count(Work::to_host) == 0;
  if (process_.uses_memory_in_place() && !is_all_managed) {
    result.inconclusive = "a profile has no addresses";
    section.say(fmt::format(
        "The design {} cannot be judged from a profile, which does not say what the kernels "
        "touched. The copies were replayed as they were recorded.",
        result.design));
  }
  if (!profile_ || result.functional) return;

  constexpr std::array names{"kernels", "copies to devices", "copies to the host", "other copies",
                             "fills",   "migrations",        "collectives"};
  view::Table table{{{""},
                     {"count", true},
                     {"bytes", true},
                     {"recorded", true},
                     {"simulated", true},
                     {"ratio", true}}};
  for (std::size_t row = 0; row < names.size(); ++row) {
    const Tally& tally = tallies_.at(row);
    if (tally.count == 0) continue;
    table.rows.push_back(compare_times({names.at(row), std::to_string(tally.count),
                                        tally.bytes > 0 ? format_bytes(tally.bytes) : ""},
                                       tally.recorded, tally.simulated));
  }
  const Time span = (profile_->end - profile_->start) * 1ns;
  table.rows.push_back(
      compare_times({"the whole", "", ""}, span * static_cast<std::int64_t>(runs_), simulated_));
  section.blocks.emplace_back(std::move(table));

  if (!step_.keeps_gaps) {
    section.say("The host's time between calls was dropped.");
  } else if (simulated_ > Time::zero()) {
    section.say(fmt::format(
        "{} ({:.1f}%) is the host's own time with the GPU idle, which no design changes.",
        format_time(host_time_), 100 * to_nanoseconds(host_time_) / to_nanoseconds(simulated_)));
  }
}

}  // namespace uvasim::frontend
