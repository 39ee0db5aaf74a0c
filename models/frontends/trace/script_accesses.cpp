#include <array>

#include "models/frontends/trace/script_replay.hpp"
#include "sim/formats/trace/accesses/warp_records.hpp"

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
  ScriptedAccesses(SingleAccesses accesses, const Regions& regions)
      : accesses_(std::move(accesses)), regions_(regions) {}

  bool next(cpu::Access& access) override {
    if (rest_.bytes == 0) {
      const trace::AccessRun* whole = accesses_.next();
      if (whole == nullptr) return false;
      rest_ = *whole;
    }
    if (rest_.address - start_ >= bytes_) {
      const driver::Place place = regions_.place_on(std::nullopt, rest_.address);
      start_ = rest_.address - place.offset;
      bytes_ = place.allocation->bytes();
      there_ = place.allocation->address;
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
  const Regions& regions_;
  trace::AccessRun rest_;
  std::uint64_t start_ = 0;  // these three are of the latest buffer
  std::uint64_t bytes_ = 0;
  VirtualAddress there_;
  std::array<std::byte, trace::page_bytes> zeros_{};
};

/// The whole pages that a phase's runs of adjacent writes cover.
driver::Ranges overwritten_by(const trace::Script& script, const trace::Phase& phase) {
  trace::ChunkCursor runs(script.spool);
  for (const trace::Chunk& chunk : script.spool.load(phase.chunks)) runs.add(chunk.bytes);
  driver::Ranges covered;
  for (trace::AccessRun run; phase.writes.count > 0 && runs.next(run);) {
    const std::uint64_t span = (run.count - 1) * run.stride + run.bytes;
    const bool is_dense = run.count == 1 || run.stride <= run.bytes;
    if (run.is_write && is_dense && span >= trace::page_bytes)
      covered += driver::ranges_of(run.address, span);
  }
  driver::Ranges pages;
  for (const driver::Range& range : covered) {
    pages += driver::Range(round_up(range.lower(), trace::page_bytes),
                           round_down(range.upper(), trace::page_bytes));
  }
  return pages;
}

}  // namespace

Task<> ScriptReplay::access_by_cpu(const trace::Phase& phase) {
  driver::Operands operands = operands_for(phase);
  Task<> adding = add_pages(operands, phase, overwritten_by(*script_, phase));
  co_await adding;
  driver::Commands earlier = operands.queueing().after;
  for (const driver::CommandPtr& last : work_.last_of(stream_)) earlier.push_back(last);
  co_await host_.wait_for(earlier);
  work_.throw_any_fault();
  ScriptedAccesses accesses({*script_, phase}, *regions_);
  co_await host_.execute(accesses);
  operands.finish();
}

// The rows of a stream are in order, so an unmapping follows its transfers.
Task<> ScriptReplay::change_mapping(const trace::Phase& phase) {
  const bool maps = phase.kind == trace::Phase::Kind::map;
  const driver::Place start =
      regions_->find(phase.address).buffer->first().start + regions_->find(phase.address).offset;
  if (start.allocation->owner() || start.allocation->is(driver::MemoryKind::managed) ||
      start.allocation->request.is_half) {
    throw MachineFault(FaultKind::illegal_address, process_.name_of(side_of(phase.processor)),
                       "only the host's plain memory can be mapped; make '" +
                           start.allocation->name() + "' pageable or pinned");
  }
  driver::Commands earlier = maps ? driver::Commands() : work_.last_of(stream_);
  const trace::Region* region = regions_->split(driver::ranges_of(phase.address, 1)).at(0).region;
  for (const auto& [stream, uses] : ended_) {
    if (!maps && uses.contains(region)) earlier.push_back(uses.at(region));
  }
  co_await host_.wait_for(earlier);
  ++(maps ? totals_.maps : totals_.unmaps);
  const driver::MappingRequest request{*side_of(phase.processor), start.pointer(), phase.bytes,
                                       phase.direction};
  const Time began = events_.now();
  Task<> call = maps ? host_.map_for_dma(request) : host_.unmap_for_dma(request);
  co_await call;
  totals_.mapping_time += events_.now() - began;
}

Task<> ScriptReplay::access_by_dma(const trace::Phase& phase) {
  const driver::DeviceId device = *side_of(phase.processor);
  driver::Operands operands = operands_for(phase);
  Task<> adding = add_pages(operands, phase, overwritten_by(*script_, phase));
  co_await adding;

  const auto next = [accesses = std::make_shared<SingleAccesses>(*script_, phase)] {
    const trace::AccessRun& access = *accesses->next();
    return TrafficJob::Transfer{{access.address}, access.bytes, access.is_write};
  };
  const auto find = [this, device](VirtualAddress address) {
    return regions_->place_on(device, address.value);
  };
  const driver::DmaRequest request{.device = device,
                                   .is_write = phase.reads.count == 0,
                                   .size = phase.bytes,
                                   .count = phase.count,
                                   .listed = driver::ListedTransfers{next, find}};
  const driver::CommandPtr command = co_await host_.dma(request, operands.queueing());
  operands.finish(command);
  work_.add(stream_, command);
}

}  // namespace uvasim::frontend
