#include "models/driver/copies/engines.hpp"

#include <algorithm>
#include <vector>

#include "models/hardware/common/machine_fault.hpp"

namespace uvasim::driver {
namespace {

// With the status word, they fill one page, which any device has at one bus address.
constexpr std::size_t descriptors_per_list = base_page_size / sizeof(fpga::Descriptor) - 1;

}  // namespace

Task<> Engines::run(Activity activity, Job job) {
  const ScopeGuard scope = log_.during(activity);
  const bool has_tables = hardware_.paging(job.device) != nullptr;
  DescriptorLists* lists = hardware_.devices[job.device]->descriptor_lists();
  if (!has_tables && lists == nullptr) {
    throw MachineFault(FaultKind::invalid_copy, hardware_.name_of(job.device),
                       "the driver cannot program an external device to copy");
  }
  try {
    Task<> work = has_tables ? run_by_addresses(job) : run_by_lists(job, *lists);
    co_await work;
  } catch (MachineFault& error) {
    error.fault.device = hardware_.name_of(job.device);
    if (has_tables) memory_.spaces().explain(job.device, error.fault);
    throw;
  }
}

Task<> Engines::run_by_addresses(const Job& job) {
  const bool from_own = !job.from || job.from->owner() == job.device;
  auto direction = CopyDirection::outward;
  if (job.to.owner() == job.device) {
    direction = from_own ? CopyDirection::within : CopyDirection::inward;
  }
  CopyJob rows{&memory_.tables().of(job.device)};
  for_each_row(job.from.value_or(job.to), job.to, job.bytes,
               [&](const Place& from, const Place& to, std::uint64_t bytes) {
                 rows.segments.push_back({std::nullopt, to.on(job.device).value, bytes, job.value});
                 if (job.from) rows.segments.back().from = from.on(job.device).value;
               });
  return hardware_.devices[job.device]->copy_engine(direction).run(std::move(rows));
}

Task<> Engines::run_by_lists(const Job& job, DescriptorLists& lists) {
  DescriptorLists::Queue& queue = lists.queue_for(job.to.owner() != job.device);
  const ScopeGuard guard = co_await queue.owner.hold();

  std::vector<fpga::Descriptor> list;
  for (std::uint64_t offset = 0; offset < job.bytes;) {
    fpga::Descriptor& next = list.emplace_back();
    next.bytes = std::min(job.bytes - offset, queue.descriptor_size);
    next.to = bus_address(job.device, job.to + offset, next.bytes).value;
    if (job.from) next.from = bus_address(job.device, *job.from + offset, next.bytes).value;
    next.fills = job.from ? 0 : 1;
    next.value = job.value.byte_at(0);
    next.is_through_stage = job.is_through_stage ? 1 : 0;
    offset += next.bytes;
    if (list.size() == descriptors_per_list || offset == job.bytes) {
      co_await run_list(job.device, queue, list);
      list.clear();
    }
  }
}

Task<> Engines::run_list(DeviceId device, DescriptorLists::Queue& queue,
                         std::span<const fpga::Descriptor> list) {
  AllocationPtr& page = lists_[{device, queue.channel}];
  if (!page) {
    page = memory_.allocate_low("the driver's descriptors", base_page_size,
                                system_.mapper(device).frame_limit());
  }
  memory_.write(*page, 0, std::as_bytes(list));
  std::uint64_t bytes = list.size_bytes();
  fpga::Doorbell doorbell{bus_address(device, Place{page}, bytes).value,
                          static_cast<std::uint32_t>(list.size()), queue.channel};

  Latch interrupted(events_);
  std::optional<Fault> fault;
  queue.interrupt = [&](std::optional<Fault> outcome) {
    fault = std::move(outcome);
    interrupted.open();
  };
  co_await hardware_.send(device, Message::doorbell,
                          std::as_writable_bytes(std::span(&doorbell, 1)));
  co_await interrupted.wait();
  co_await events_.sleep(settings_.interrupt_time);
  if (fault) throw MachineFault(*fault);
}

// Cuts `bytes` down to what is adjacent there.
PhysicalAddress Engines::bus_address(DeviceId device, const Region& region,
                                     std::uint64_t& bytes) const {
  const Place place = region.place();
  const auto extent = place.allocation->on_bus(device, place.offset);
  if (!extent) {
    throw MachineFault(
        FaultKind::invalid_copy, hardware_.name_of(device),
        "'" + place.allocation->name() + "' is freed, or lies beyond the device's address_bits");
  }
  bytes = std::min({bytes, extent->bytes, region.adjacent()});
  return extent->address;
}

}  // namespace uvasim::driver
