#include "models/hardware/fpga/fpga.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "models/hardware/common/machine_fault.hpp"
#include "models/hardware/device/device_kinds.hpp"

namespace uvasim::fpga {

const bool fpga_is_registered = add_device_kind<Fpga, FpgaSettings>("fpga", NodeType::fpga);

Fpga::Fpga(const sc_core::sc_module_name& name, const Context& context,
           const FpgaSettings& fpga_settings, const Attachment& place)
    : Device(name, context, fpga_settings, place,
             {.memory = fpga_settings.memory, .clock = fpga_settings.clock}),
      settings(fpga_settings),
      events_(context.events()),
      stage_(context / "stage", settings.stage, settings.clock),
      tasks_(context.events()) {
  const DmaSettings& dma = settings.dma;
  const EngineTiming timing{dma.read_interval.time(settings.clock),
                            dma.write_interval.time(settings.clock), dma.channel_bandwidth,
                            dma.latency.time(settings.clock), dma.buffer_bandwidth};
  DmaEngine::Parts parts{memory, bus, direct, recent, nullptr, dma.buffer, Time::zero(), timing};
  for (std::uint32_t number = 0; number < dma.channels; ++number) {
    parts.timing.for_reads = parts.timing.for_writes = &starters_.at(number);
    channels_.emplace_back(context, parts, number, dma.descriptor_size);
  }
  parts.timing.for_reads = &starters_.front();
  while (queues_.size() < std::size_t{2} * dma.queues)
    queues_.emplace_back(sc_core::sc_gen_unique_name("dma_queue"), context, parts);

  context.add_statistic("doorbells", doorbells_, "Lists of descriptors started");
  context.add_statistic("descriptors", descriptors_, "Fetched from the host's memory");
  context.add_statistic("interrupts", interrupts_, "Lists ended");
  context.add_holdup(Limit::descriptors, context.own("doorbells, descriptors and interrupts"),
                     users_, [this] { return events_.now() - first_doorbell_; });
}

DmaEngine& Fpga::traffic_engine(bool is_write, std::uint64_t stream) {
  const std::size_t next = queue_of_.size() % settings.dma.queues;
  return queues_[2 * queue_of_.try_emplace(stream, next).first->second + (is_write ? 1 : 0)];
}

void Fpga::on_doorbell(Payload& payload) {
  ++doorbells_;
  if (users_.flows() == Flow::none) first_doorbell_ = events_.now();
  users_.note(engine_flows);
  Doorbell doorbell;
  std::memcpy(&doorbell, payload.get_data_ptr(), sizeof doorbell);
  tasks_.spawn(run_list(doorbell));
}

Task<> Fpga::run_list(Doorbell doorbell) {
  Channel& own = channels_[doorbell.channel];
  std::optional<Fault> fault;
  try {
    co_await carry_out(own, doorbell);
  } catch (const MachineFault& error) {
    fault = error.fault;
  }
  std::uint32_t status = fault ? 2 : 1;
  const PhysicalAddress behind_list{doorbell.list + doorbell.descriptors * sizeof(Descriptor)};
  co_await own.control.transfer(true, behind_list, std::as_writable_bytes(std::span(&status, 1)));
  ++interrupts_;
  std::exchange(own.interrupt, nullptr)(fault);
}

// The next batch is fetched while the one before it is carried out.
Task<> Fpga::carry_out(Channel& channel, Doorbell doorbell) {
  CopyJob batch;
  co_await fetch_batch(channel, doorbell, 0, batch);
  for (std::uint32_t next = 0; !batch.segments.empty();) {
    next += static_cast<std::uint32_t>(batch.segments.size());

    std::vector<Task<>> both;
    both.push_back(channel.engine.run(std::exchange(batch, {})));
    both.push_back(fetch_batch(channel, doorbell, next, batch));
    Task<> all = when_all(std::move(both));
    co_await all;
  }
}

Task<> Fpga::fetch_batch(Channel& channel, Doorbell doorbell, std::uint32_t first, CopyJob& job) {
  std::vector<Descriptor> batch(
      std::min(settings.dma.descriptor_batch, doorbell.descriptors - first));
  if (batch.empty()) co_return;

  const PhysicalAddress address{doorbell.list + first * sizeof(Descriptor)};
  const pcie::BusStatus status =
      co_await channel.control.transfer(false, address, std::as_writable_bytes(std::span(batch)));
  if (status != pcie::BusStatus::done) {
    throw MachineFault(pcie::fault_kind_of(status), node_name,
                       fmt::format("a fetch of descriptors, but {}", pcie::reason_for(status)));
  }
  descriptors_ += batch.size();
  for (const Descriptor& each : batch) {
    job.segments.push_back({each.fills != 0 ? std::nullopt : std::optional(each.from), each.to,
                            each.bytes, FillPattern::of(each.value),
                            each.is_through_stage != 0 ? &stage_ : nullptr});
  }
}

}  // namespace uvasim::fpga
