// The managed memory of a profile whose migrations have addresses.

#include <fmt/format.h>

#include "models/frontends/trace/profile_replay.hpp"
#include "models/hardware/gpu/kernels/footprint_kernel.hpp"
#include "sim/formats/trace/accesses/script.hpp"

namespace uvasim::frontend {

// As in a program, managed memory stays so under a design that copies.
Task<> ProfileReplay::place_managed() {
  constexpr std::uint64_t block_pages = 2 * MiB / trace::page_bytes;
  const driver::Memory memory =
      process_.uses_memory_in_place() ? driver::Memory::by_design : driver::Memory::managed;
  for (trace::PageRange pages : profile_->managed.ranges(2 * block_pages)) {
    pages.first = round_down(pages.first, block_pages);
    const driver::BufferRequest request{
        fmt::format("{}{:#x}", trace::region_prefix, pages.address()), pages.bytes(), memory,
        device_};
    const driver::AllocationPtr allocation =
        co_await placement_.allocate_plain(request, driver::Charge::none);
    process_.declare_filled(*allocation);
    managed_[pages.address()] = allocation;
  }
}

driver::Place ProfileReplay::managed_place(std::uint64_t address) const {
  const auto& [start, allocation] = *std::prev(managed_.upper_bound(address));
  return {allocation, address - start};
}

Task<> ProfileReplay::follow_host_fault(const trace::Event& event) {
  // The driver had started on the fault well before it copied.
  constexpr std::int64_t service_ns = 20'000;
  co_await reach(event.start - service_ns);
  const driver::Commands earlier = ended_by(event.start);
  co_await host_.wait_for(earlier);
  const Time start = events_.now();
  const driver::Place place = managed_place(*event.address);
  co_await host_.touch_pages(place, *event.bytes, false);
  clock_ = std::max(clock_, event.end);
  totals_.migrated_bytes += *event.bytes;
  Tally& tally = tallies_.at(static_cast<std::size_t>(Work::migrations));
  tally = {tally.count + 1, tally.bytes + *event.bytes,
           tally.recorded + (event.end - event.start) * 1ns,
           tally.simulated + events_.now() - start};
}

Task<driver::CommandPtr> ProfileReplay::prefetch(const trace::Event& event,
                                                 driver::Queueing queueing) {
  const driver::DeviceId gpu = gpu_for(*event.device);
  const driver::Side to =
      event.to == trace::Event::Memory::device ? driver::Side(gpu) : std::nullopt;
  const driver::Pointer start = managed_place(*event.address).pointer();
  const driver::CommandPtr command = co_await host_.prefetch(start, *event.bytes, to, queueing);
  if (command) co_return command;
  co_return co_await host_.delay(gpu, Time::zero(), queueing);
}

Task<driver::CommandPtr> ProfileReplay::run_footprint(const trace::Event& event,
                                                      driver::Queueing queueing) {
  const driver::DeviceId gpu = gpu_for(*event.device);
  gpu::Footprint footprint{.name = kernel_name(event.name), .least_time = event.unfaulted_ns * 1ns};
  gpu::Footprint::Part& part = footprint.parts.emplace_back();
  std::vector<driver::NamedRange> named;
  for (const trace::PageRange pages : profile_->spool.load(event.faulted)) {
    const driver::Pointer start = managed_place(pages.address()).pointer();
    part.ranges.push_back({process_.address_for(gpu, start), pages.bytes()});
    named.push_back({start, pages.bytes()});
  }
  return host_.launch(gpu, std::make_shared<gpu::FootprintKernel>(footprint), std::move(named),
                      std::move(queueing));
}

}  // namespace uvasim::frontend
