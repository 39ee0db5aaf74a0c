#include "models/frontends/trace/mapping_replay.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace uvasim::frontend {
namespace {

// What is larger is a guest's memory or the like, which no device reads through.
constexpr std::uint64_t largest_passed_over = 16 * MiB;

}  // namespace

Task<> MappingReplay::issue() {
  if (!recorded_) recorded_ = trace::read_ftrace(open_source(), reading_);
  const driver::Commands earlier = work_.last();
  co_await host_.wait_for(earlier);
  std::map<std::uint64_t, std::shared_ptr<Mapping>> open;
  std::optional<std::int64_t> first_ns;
  const Time start = events_.now();
  auto cursor = recorded_->cursor();
  while (const std::optional<trace::MappingEvent> event = cursor.next()) {
    if (fault_) break;
    if (!first_ns) first_ns = event->time_ns;
    const Time since = (event->time_ns - *first_ns) * 1ns;
    recorded_span_ = std::max(recorded_span_, since);
    if (step_.keeps_gaps && start + since > events_.now())
      co_await host_.pass_time(start + since - events_.now());
    co_await room_.acquire();
    (event->is_unmapping ? totals_.unmaps : totals_.maps) += event->pieces;
    const auto [entry, is_new] = open.try_emplace(event->mapping);
    if (is_new) entry->second = std::make_shared<Mapping>(events_);
    tasks_.spawn(follow(*event, entry->second, is_new));
    if (event->is_unmapping) open.erase(entry);
  }
  for (const auto& entry : cores_) co_await entry.second.is_free->wait();
  totals_.recorded_time += recorded_span_;
  if (const auto fault = std::exchange(fault_, std::nullopt)) throw MachineFault(*fault);
}

MappingReplay::Core& MappingReplay::core_for(std::uint32_t recorded) {
  constexpr std::uint32_t most_cores = 1024;
  recorded %= most_cores;
  if (Core* known = find_in(cores_, recorded)) return *known;
  if (cores_.empty()) return cores_.try_emplace(recorded, Core{host_}).first->second;
  const auto number = static_cast<std::uint32_t>(scenario_.threads.size()) + totals_.added_cores++;
  process_.provide_core(number);
  return cores_.try_emplace(recorded, Core{{process_, number}}).first->second;
}

// The first is the step's, and the platform's others of its kind follow.
driver::DeviceId MappingReplay::device_for(std::uint32_t recorded) {
  std::vector<driver::DeviceId> alike;
  const std::vector<scenario::NodeIndex> nodes = scenario_.platform.devices();
  for (driver::DeviceId device = 0; device < nodes.size(); ++device) {
    if (scenario_.platform.nodes[nodes[device]].type ==
        scenario_.platform.nodes[*step_.device].type)
      alike.push_back(device);
  }
  if (recorded >= alike.size())
    reading_.note(
        "The trace has more devices than the platform, so some of them share one, and its domain.");
  return alike[(std::ranges::find(alike, *device_) - alike.begin() + recorded) % alike.size()];
}

Task<> MappingReplay::follow(trace::MappingEvent event, std::shared_ptr<Mapping> mapping,
                             bool is_new) {
  Core& core = core_for(event.core);
  const auto is_over = std::make_shared<Latch>(events_);
  if (const auto before = std::exchange(core.is_free, is_over)) co_await before->wait();
  if (!is_new) co_await mapping->is_made.wait();
  try {
    if (is_new && !fault_) co_await map(core.thread, event, *mapping);
    if (event.is_unmapping && !fault_) co_await unmap(core.thread, *mapping);
  } catch (const MachineFault& error) {
    if (!fault_) fault_ = error.fault;
  }
  if (is_new) mapping->is_made.open();
  is_over->open();
  room_.release();
}

Task<> MappingReplay::map(driver::HostThread& thread, trace::MappingEvent event, Mapping& mapping) {
  co_await find_room(mapping, event.offset + event.bytes);
  const driver::Pointer start =
      driver::Place{mapping.pool->allocation, mapping.offset + event.offset}.pointer();
  mapping.request = {device_for(event.device), start, event.bytes, event.direction,
                     event.is_unmapping};
  const Time began = events_.now();
  co_await thread.map_for_dma(mapping.request);
  if (event.is_unmapping) co_return;
  ++maps_;
  mapping_time_ += events_.now() - began;
  totals_.mapping_time += events_.now() - began;
  if (event.bytes > largest_passed_over) co_return;

  const driver::DmaRequest pass{.device = mapping.request.device,
                                .start = start,
                                .is_write = event.direction == DmaDirection::from_device,
                                .size = event.bytes / ceil_div(event.bytes, base_page_size),
                                .count = ceil_div(event.bytes, base_page_size),
                                .window = event.bytes};
  // Two streams for each core and way, so that one's transfer starts while the other's ends.
  const std::string stream = fmt::format("{}.{}.{}", event.core, pass.is_write, maps_ % 2);
  driver::Queueing queueing = work_.queueing(stream);
  queueing.is_prepaid = true;
  Task call = thread.dma(pass, queueing);
  mapping.transfer = co_await call;
  work_.add(stream, mapping.transfer);
}

Task<> MappingReplay::unmap(driver::HostThread& thread, Mapping& mapping) {
  if (mapping.transfer) co_await mapping.transfer->done.wait();
  const Time began = events_.now();
  co_await thread.unmap_for_dma(mapping.request);
  ++unmaps_;
  unmapping_time_ += events_.now() - began;
  totals_.mapping_time += events_.now() - began;
  mapping.pool->free.release(mapping.offset, mapping.span);
}

Task<> MappingReplay::find_room(Mapping& mapping, std::uint64_t bytes) {
  mapping.span = round_up(bytes, base_page_size);
  for (;;) {
    for (Pool& pool : pools_) {
      const std::optional<std::uint64_t> offset = pool.free.allocate(mapping.span, base_page_size);
      if (!offset) continue;
      mapping.pool = &pool;
      mapping.offset = *offset;
      co_return;
    }
    driver::BufferRequest request{"the kernel's pages", std::max(mapping.span, largest_passed_over),
                                  driver::Memory::pageable};
    if (mapping.span > largest_passed_over) request.page_size = 2 * MiB;
    Task call = placement_.allocate_plain(request, driver::Charge::none);
    const driver::AllocationPtr allocation = co_await call;
    process_.declare_filled(*allocation);
    pools_.push_back({allocation, {0, request.bytes}});
  }
}

void MappingReplay::describe(Result& result, view::Section& section) const {
  if (result.functional) return;
  view::Table table{{{""}, {"count", true}, {"of the cores", true}, {"each", true}}};
  for (const auto& [name, count, time] : {std::tuple("mapping", maps_, mapping_time_),
                                          std::tuple("unmapping", unmaps_, unmapping_time_)}) {
    if (count > 0)
      table.rows.push_back({{name, std::to_string(count), format_time(time),
                             format_time(time / static_cast<std::int64_t>(count))}});
  }
  section.blocks.emplace_back(std::move(table));
  section.say(fmt::format(
      "It was recorded on {} in {}. {}", count_of(cores_.size(), "core"),
      format_time(recorded_span_),
      step_.keeps_gaps
          ? "Each event keeps its time unless its core is behind, so judge by trace.mapping_ns."
          : "The time between events was dropped."));
}

}  // namespace uvasim::frontend
