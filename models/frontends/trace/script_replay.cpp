#include "models/frontends/trace/script_replay.hpp"

#include <fmt/format.h>

#include "models/common/machine_fault.hpp"
#include "models/frontends/trace/trace_kernel.hpp"
#include "models/gpu/gpu_settings.hpp"
#include "models/gpu/sm/occupancy.hpp"
#include "sim/scenario/traces.hpp"
#include "sim/trace/accesses/readers.hpp"
#include "sim/trace/input/text.hpp"

namespace uvasim::frontend {
namespace {

using trace::PageRange;
using trace::Phase;

void require_room(const gpu::KernelShape& shape, Device& gpu) {
  const gpu::SmSettings& sm = gpu.kernels()->gpu_settings().sm;
  if (gpu::SmResources::of_sm(sm).room_for(gpu::SmResources::of_block(sm, shape)) > 0) return;
  throw MachineFault(
      FaultKind::invalid_launch, gpu.node_name,
      fmt::format("kernel {}: a block of {} threads, with {} registers each and {} of shared "
                  "memory, does not fit an SM; the trace is of a larger GPU",
                  shape.name, shape.block_threads, shape.thread_registers,
                  format_bytes(shape.shared_bytes)));
}

}  // namespace

Task<> ScriptReplay::issue() {
  if (!script_) {
    script_ = trace::read_script(open_source(), step_.format,
                                 scenario::processors_for(step_, platform_), reading_);
    placement_.emplace(script_->regions, driver_, host_, work_);
  }
  totals_.progress.clear();
  totals_.unknown_instructions += script_->unknown_instructions;
  totals_.recorded_time += script_->recorded_ns.value_or(0) * 1ns;
  co_await placement_->allocate();

  auto phases = script_->phases.cursor();
  for (std::optional<Phase> phase = phases.next(); phase; phase = phases.next()) {
    work_.throw_any_fault();
    stream_ = std::to_string(phase->stream);
    co_await perform(*phase);
  }
}

Task<> ScriptReplay::perform(const Phase& phase) {
  switch (phase.kind) {
    case Phase::Kind::kernel: return launch(phase);
    case Phase::Kind::accesses:
      return side_of(phase.processor) ? access_by_dma(phase) : access_by_cpu(phase);
    case Phase::Kind::upload: return upload(phase);
    case Phase::Kind::sync: return host_.wait_for(work_.last());
    default: return copy_or_fill(phase);
  }
}

Task<driver::Queueing> ScriptReplay::prepare(const Phase& phase) {
  const Side side = side_of(phase.processor);
  const std::vector<PageRange> reads = script_->spool.load(phase.reads);
  const std::vector<PageRange> writes = script_->spool.load(phase.writes);
  co_await placement_->prepare(side, reads, writes, stream_);
  driver::Queueing queueing = work_.queueing(stream_);
  for (const PageRange range : reads) placement_->add_arrivals(side, range, queueing.after);
  for (const PageRange range : writes) placement_->add_arrivals(side, range, queueing.after);
  co_return queueing;
}

Task<> ScriptReplay::launch(const Phase& phase) {
  ++totals_.kernels;
  if (phase.blocks == 0) co_return;
  const driver::DeviceId device = *side_of(phase.processor);
  const driver::Queueing queueing = co_await prepare(phase);

  Relocation relocation;
  for (const trace::Stored<PageRange> ranges : {phase.reads, phase.writes}) {
    for (const PageRange range : script_->spool.load(ranges)) {
      for (const PageRange part : placement_->split(range)) {
        const Placement::Spot spot = placement_->locate(device, part.address());
        const VirtualAddress there =
            host_.process().memory.spaces().address_for(device, spot.place.pointer());
        relocation[part.address() - spot.place.offset] = there.value - part.address();
      }
    }
  }
  const auto kernel = std::make_shared<TraceKernel>(*script_, phase, std::move(relocation));
  require_room(kernel->shape(), *driver_.hardware.devices[device]);
  Task call = host_.launch(device, kernel, queueing);
  work_.add(stream_, co_await call);
}

// Where memory is used in place the program would have written it there, and made no copy.
Task<> ScriptReplay::upload(const Phase& phase) {
  ++totals_.copies;
  totals_.copy_bytes += phase.bytes;
  if (phase.bytes == 0) co_return;
  const Side device = side_of(phase.processor);
  const PageRange pages = PageRange::around(phase.address, phase.bytes);
  const Placement::Spot on_host = placement_->locate(std::nullopt, phase.address);
  if (placement_->is_mirrored(phase.address)) {
    co_await placement_->make_halves(device, pages);
    const Placement::Spot target = placement_->locate(device, phase.address);
    Task<> call = copy(on_host, target, phase.bytes, work_.queueing(stream_));
    co_await call;
  } else {
    ++needless_copies_;
  }
  if (on_host.place.allocation->is(driver::MemoryKind::managed) &&
      placement_->has_been_used(pages)) {
    const driver::Commands earlier = work_.last();
    co_await host_.wait_for(earlier);
    const VirtualAddress first = on_host.place.pointer().address.page_start(trace::page_bytes);
    for (std::uint64_t offset = 0; offset < pages.bytes(); offset += trace::page_bytes) {
      co_await host_.touch(first + offset, true);
    }
  }
  placement_->note_write(device, pages);
}

Task<> ScriptReplay::copy_or_fill(const Phase& phase) {
  const Side side = side_of(phase.processor);
  const PageRange target = PageRange::around(phase.address, phase.bytes);
  const PageRange source = PageRange::around(phase.source, phase.bytes);
  const bool is_copy = phase.kind == Phase::Kind::copy;
  co_await placement_->make_halves(side, target);
  Side from;
  if (is_copy) {
    ++totals_.copies;
    totals_.copy_bytes += phase.bytes;
    from = placement_->holder_of(source, side).value_or(Side());
    const std::vector<PageRange> reads{source};
    const std::vector<PageRange> writes;
    if (!from) co_await placement_->prepare(from, reads, writes, stream_);
  }

  for (std::uint64_t done = 0; done < phase.bytes;) {
    const Placement::Spot to = placement_->locate(side, phase.address + done);
    std::uint64_t bytes = std::min(phase.bytes - done, to.bytes);
    driver::Queueing queueing = work_.queueing(stream_);
    if (is_copy) {
      const Placement::Spot origin = placement_->locate(from, phase.source + done);
      bytes = std::min(bytes, origin.bytes);
      placement_->add_arrivals(from, source, queueing.after);
      co_await copy(origin, to, bytes, queueing);
    } else {
      const driver::MemsetRequest request{to.place.pointer(), 0, bytes};
      work_.add(stream_, co_await host_.memset(request, queueing));
    }
    done += bytes;
  }
  placement_->note_write(side, target);
}

Task<> ScriptReplay::copy(const Placement::Spot& from, const Placement::Spot& to,
                          std::uint64_t bytes, driver::Queueing queueing) {
  driver::CopyRequest request{from.place.pointer(), to.place.pointer(), bytes};
  request.direction = {!request.from.side, !request.to.side};
  const driver::CommandPtr command = co_await host_.copy(request, queueing);
  work_.add(stream_, command, [this](Time duration) { totals_.copy_time += duration; });
}

void ScriptReplay::describe(Result& result, view::Section& section) const {
  if (!script_) return;
  if (script_->recorded_ns && !result.functional) {
    const Time recorded = static_cast<std::int64_t>(*script_->recorded_ns * runs_) * 1ns;
    section.blocks.emplace_back(
        view::Table{{{""}, {"recorded", true}, {"simulated", true}, {"ratio", true}},
                    {compare_times({"the whole"}, recorded, simulated_)}});
  }
  if (placement_->assumed_bytes() > 0) {
    section.blocks.emplace_back(view::Paragraph{
        fmt::format("{} is read before any record writes it, and was copied from the host first.",
                    format_bytes(placement_->assumed_bytes()))});
  }
  if (needless_copies_ > 0) {
    section.blocks.emplace_back(view::Paragraph{
        fmt::format("This design uses the host's memory in place, and so leaves out {}.",
                    trace::counted(needless_copies_, "recorded copy"))});
  }
}

}  // namespace uvasim::frontend
