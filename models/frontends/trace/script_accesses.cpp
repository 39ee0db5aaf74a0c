#include <fmt/format.h>

#include <array>

#include "models/common/machine_fault.hpp"
#include "models/frontends/trace/script_replay.hpp"
#include "sim/trace/accesses/warp_records.hpp"

// The rows of the CPU and of FPGAs in uvasim's own traces.
namespace uvasim::frontend {
namespace {

/// A phase's accesses, one by one.
class SingleAccesses {
 public:
  SingleAccesses(const trace::Script& script, const trace::Phase& phase) : runs_(script.spool) {
    for (const trace::Chunk& chunk : script.spool.load(phase.chunks)) runs_.add(chunk.bytes);
  }

  /// Its count means nothing. Null at the end.
  const trace::AccessRun* next() {
    if (run_.count <= 1) return runs_.next(run_) ? &run_ : nullptr;
    --run_.count;
    run_.address += run_.stride;
    return &run_;
  }

 private:
  trace::ChunkCursor runs_;
  trace::AccessRun run_;
};

/// An access of more than a page, or one across two buffers, becomes several.
class ScriptedAccesses final : public cpu::AccessStream {
 public:
  ScriptedAccesses(SingleAccesses accesses, Placement& placement)
      : accesses_(std::move(accesses)), placement_(placement) {}

  bool next(cpu::Access& access) override {
    if (rest_.bytes == 0) {
      const trace::AccessRun* whole = accesses_.next();
      if (whole == nullptr) return false;
      rest_ = *whole;
    }
    if (rest_.address - start_ >= bytes_) {
      const Placement::Spot spot = placement_.locate(std::nullopt, rest_.address);
      start_ = rest_.address - spot.place.offset;
      bytes_ = spot.place.offset + spot.bytes;
      there_ = spot.place.allocation->address;
    }
    const std::uint64_t offset = rest_.address - start_;
    const std::uint64_t bytes = std::min({rest_.bytes, bytes_ - offset, zeros_.size()});
    access = {there_ + offset, static_cast<std::uint32_t>(bytes), rest_.is_write, false,
              rest_.is_write ? zeros_.data() : nullptr};
    rest_.address += bytes;
    rest_.bytes -= bytes;
    return true;
  }

 private:
  SingleAccesses accesses_;
  Placement& placement_;
  trace::AccessRun rest_;
  std::uint64_t start_ = 0;  // these three are of the latest buffer
  std::uint64_t bytes_ = 0;
  VirtualAddress there_;
  std::array<std::byte, trace::page_bytes> zeros_{};
};

}  // namespace

Task<> ScriptReplay::access_by_cpu(const trace::Phase& phase) {
  driver::Queueing queueing = co_await prepare(phase);
  for (const driver::CommandPtr& last : work_.last_of(stream_)) queueing.after.push_back(last);
  co_await host_.wait_for(queueing.after);
  work_.throw_any_fault();
  ScriptedAccesses accesses({*script_, phase}, *placement_);
  co_await host_.execute(accesses);
}

Task<> ScriptReplay::access_by_dma(const trace::Phase& phase) {
  const driver::Queueing queueing = co_await prepare(phase);
  Task call = host_.enqueue(driver_.settings.call_time, {*side_of(phase.processor)}, queueing,
                            run_transfers(phase));
  work_.add(stream_, co_await call);
}

Task<> ScriptReplay::run_transfers(trace::Phase phase) {
  const driver::ActivityLog::Scope scope(driver_.log, driver::Activity::dma);
  const driver::DeviceId id = *side_of(phase.processor);
  Device& device = *driver_.hardware.devices[id];
  SingleAccesses accesses(*script_, phase);

  const auto locate = [&](VirtualAddress address) {
    const Placement::Spot spot = placement_->locate(id, address.value);
    if (const auto extent = spot.place.allocation->on_bus(id, spot.place.offset)) {
      return Extent{extent->address, std::min(extent->bytes, spot.bytes)};
    }
    throw MachineFault(
        driver_.hardware.iommu.translates() ? FaultKind::iommu_fault : FaultKind::illegal_address,
        device.node_name,
        fmt::format("a DMA transfer at the trace's {:#x}, which is not mapped for the device",
                    address.value),
        address.value);
  };
  const auto next = [&] {
    const trace::AccessRun& access = *accesses.next();
    if (!driver_.observers.empty()) {
      const driver::Pointer start = placement_->locate(id, access.address).place.pointer();
      driver_.observers.notify(
          &driver::Observer::on_dma, host_.process().memory.tables().pasid(),
          driver::DmaRequest{id, start, access.is_write, 0, access.bytes, 1, access.bytes});
    }
    return TrafficJob::Transfer{{access.address}, access.bytes, access.is_write};
  };
  TrafficJob job{.locate = locate,
                 .offsets = {1, 0, false, 0},
                 .count = phase.count,
                 .size = phase.bytes,
                 .outstanding = device.bus.tags(),
                 .listed = next};
  Task<> traffic = device.traffic_engine(phase.reads.count == 0).run(job);
  try {
    co_await traffic;
  } catch (MachineFault& error) {
    error.fault.device = device.node_name;
    throw;
  }
}

}  // namespace uvasim::frontend
