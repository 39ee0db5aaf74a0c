#include "models/frontends/trace/script_replay.hpp"

#include <fmt/format.h>

#include "models/frontends/trace/trace_kernel.hpp"
#include "models/hardware/gpu/kernels/footprint_kernel.hpp"
#include "sim/base/text.hpp"
#include "sim/formats/scenario/traces.hpp"
#include "sim/formats/trace/accesses/readers.hpp"

namespace uvasim::frontend {

using driver::Ranges;
using trace::Phase;

Task<> ScriptReplay::issue() {
  if (!script_) {
    script_ = trace::read_script(open_source(), step_.format,
                                 scenario::processors_for(step_, scenario_.platform), reading_);
  }
  if (!regions_) {
    Regions made(*script_, placement_);
    co_await made.allocate(scenario_.lifetime == scenario::Lifetime::one_shot);
    regions_.emplace(std::move(made));
  }
  totals_.progress.clear();
  totals_.unknown_instructions += script_->unknown_instructions;
  totals_.recorded_time += script_->recorded_ns.value_or(0) * 1ns;

  auto phases = script_->phases.cursor();
  while (const std::optional<Phase> phase = phases.next()) {
    work_.throw_any_fault();
    stream_ = std::to_string(phase->stream);
    co_await perform(*phase);
    for (const driver::CommandPtr& last : work_.last_of(stream_)) {
      for (const Regions::Part& part : parts_of(*phase)) issued_[stream_][part.region] = last;
    }
  }
}

Task<> ScriptReplay::perform(const Phase& phase) {
  switch (phase.kind) {
    case Phase::Kind::kernel: return launch(phase);
    case Phase::Kind::accesses:
      if (phase.is_footprint) return touch_by_cpu(phase);

      return side_of(phase.processor) ? access_by_dma(phase) : access_by_cpu(phase);
    case Phase::Kind::upload: return upload(phase);
    case Phase::Kind::map:
    case Phase::Kind::unmap: return change_mapping(phase);
    case Phase::Kind::ended: note_ended(); return host_.wait_for({});
    case Phase::Kind::sync: return host_.wait_for(work_.last());
    default: return copy_or_fill(phase);
  }
}

Task<> ScriptReplay::end_lifetime() {
  if (!regions_) co_return;
  Task<> ending = regions_->release(mirror_follower());
  co_await ending;
  work_.throw_any_fault();
}

std::vector<Regions::Part> ScriptReplay::parts_of(const Phase& phase) const {
  return regions_->split(addresses_of(*script_, phase.reads) +
                         addresses_of(*script_, phase.writes));
}

void ScriptReplay::note_ended() {
  for (const auto& [region, command] : std::exchange(issued_[stream_], {}))
    ended_[stream_][region] = command;
}

driver::Operands ScriptReplay::operands_for(const Phase& phase) {
  driver::Queueing queueing = work_.queueing(stream_);
  for (const Regions::Part& part : parts_of(phase)) {
    for (const auto& [stream, uses] : ended_) {
      if (stream != stream_ && uses.contains(part.region))
        queueing.after.push_back(uses.at(part.region));
    }
  }
  return {placement_, std::move(queueing), mirror_follower()};
}

// What needs the copy waits for it, so it holds up no stream of the trace's by itself.
driver::Operands::OnCopy ScriptReplay::mirror_follower(IssuedWork::OnEnd on_end) {
  return [this, on_end](const auto& copy) { work_.add("mirrors", copy.command, on_end); };
}

// A page that is written may be so only in part. A kernel gets all of a declared buffer, as it does
// in a scenario.
Task<> ScriptReplay::add_pages(driver::Operands& operands, const Phase& phase, Ranges overwritten) {
  const Side side = side_of(phase.processor);
  const Ranges reads = addresses_of(*script_, phase.reads);
  const Ranges writes = addresses_of(*script_, phase.writes);
  std::map<const trace::Region*, driver::Use> uses;
  for (const Regions::Part& part : regions_->split(reads + (writes - overwritten))) {
    const bool is_whole = part.region->is_declared && phase.kind == Phase::Kind::kernel;
    uses[part.region].needs = is_whole ? part.buffer->whole() : part.ranges;
  }
  for (const Regions::Part& part : regions_->split(writes)) uses[part.region].writes = part.ranges;

  for (const Regions::Part& part : parts_of(phase)) {
    const driver::Use use{part.buffer, side, uses[part.region].needs, uses[part.region].writes};
    co_await operands.add(use);
    if (!side) continue;
    part.buffer->home = side;
    co_await make_reachable(part, *side);
  }
}

// A buffer whose memory the trace names was made reachable by the program that used it.
Task<> ScriptReplay::make_reachable(const Regions::Part& part, driver::DeviceId device) {
  const driver::Place start = part.buffer->first().start;
  if (part.region->memory.empty() || part.region->is_mapped || part.buffer->is_mirrored ||
      start.allocation->is_reachable_by(device))
    co_return;
  if (start.allocation->owner() && process_.is_gpu(device)) {
    co_await host_.set_peer_access(device, *start.allocation->owner(), true);
  } else {
    co_await host_.set_registered(start.pointer(), device, true);
  }
}

Task<> ScriptReplay::launch(const Phase& phase) {
  ++totals_.kernels;
  if (phase.blocks == 0 && !phase.is_footprint) co_return;
  const driver::DeviceId device = *side_of(phase.processor);
  driver::Operands operands = operands_for(phase);
  Task<> adding = add_pages(operands, phase);
  co_await adding;

  Relocation relocation;
  std::vector<driver::NamedRange> named;
  for (const Regions::Part& part : parts_of(phase)) {
    const std::uint64_t first = part.region->pages.address();
    const driver::Pointer start = regions_->place_on(device, first).pointer();
    relocation[first] = process_.address_for(device, start).value - first;
    const Ranges whole = part.buffer->whole();
    for (const driver::Range& range :
         part.region->is_declared ? whole : driver::joined(part.ranges, whole)) {
      named.push_back({start + range.lower(), range.upper() - range.lower()});
    }
  }
  std::shared_ptr<gpu::KernelSource> kernel;
  if (phase.is_footprint) {
    kernel = std::make_shared<gpu::FootprintKernel>(footprint_of(phase, relocation));
  } else {
    kernel = std::make_shared<TraceKernel>(*script_, phase, std::move(relocation));
  }
  const driver::CommandPtr command =
      co_await host_.launch(device, kernel, named, operands.queueing());
  operands.finish(command);
  work_.add(stream_, command);
}

// The host has written these bytes. Where memory is used in place, it would have made no copy.
Task<> ScriptReplay::upload(const Phase& phase) {
  ++totals_.copies;
  totals_.copy_bytes += phase.bytes;
  if (phase.bytes == 0) co_return;
  const driver::BufferOffset start = regions_->find(phase.address);
  if (!start.buffer->is_mirrored) {
    ++needless_copies_;
    const driver::InPlaceAccess writing{start.buffer->first().start + start.offset, phase.bytes,
                                        true};
    const driver::Queueing queueing = work_.queueing(stream_);
    co_await host_.access_in_place(writing, queueing);
    co_return;
  }
  const Ranges bytes = driver::ranges_of(start.offset, phase.bytes);
  start.buffer->note_write(start.buffer->first(), bytes);
  const auto count_time = [this](Time duration) { totals_.copy_time += duration; };
  driver::Operands operands(placement_, work_.queueing(stream_), mirror_follower(count_time));
  const driver::Use use{start.buffer, side_of(phase.processor), bytes};
  co_await operands.add(use);
}

Task<> ScriptReplay::copy_or_fill(const Phase& phase) {
  const Side side = side_of(phase.processor);
  const bool is_copy = phase.kind == Phase::Kind::copy;
  if (is_copy) {
    ++totals_.copies;
    totals_.copy_bytes += phase.bytes;
  }
  const auto room_at = [](const driver::BufferOffset& start) {
    return start.buffer->request.bytes - start.offset;
  };
  for (std::uint64_t done = 0, bytes = 0; done < phase.bytes; done += bytes) {
    const driver::BufferOffset to = regions_->find(phase.address + done);
    bytes = std::min(phase.bytes - done, room_at(to));
    driver::Operands operands = operands_for(phase);
    driver::CommandPtr command;
    if (is_copy) {
      const driver::BufferOffset from = regions_->find(phase.source + done);
      bytes = std::min(bytes, room_at(from));
      const bool is_left_out = co_await leave_out_if_needless(phase, from, to, bytes);
      if (is_left_out) continue;
      driver::CopyRequest request =
          co_await operands.add_copy(from, to, bytes, {}, std::make_optional(side));
      request.direction = {!request.from.side, !request.to.side};
      command = co_await host_.copy(request, operands.queueing());
    } else {
      const driver::MemsetRequest request =
          co_await operands.add_fill(to, bytes, std::make_optional(side));
      command = co_await host_.memset(request, operands.queueing());
    }
    operands.finish(command);
    work_.add(stream_, command, [this, is_copy](Time duration) {
      if (is_copy) totals_.copy_time += duration;
    });
  }
}

void ScriptReplay::describe(Result& result, view::Section& section) const {
  if (!regions_) return;
  if (script_->recorded_ns && !result.functional) {
    const Time recorded = static_cast<std::int64_t>(*script_->recorded_ns * runs_) * 1ns;
    section.blocks.emplace_back(
        view::Table{{{""}, {"recorded", true}, {"simulated", true}, {"ratio", true}},
                    {compare_times({"the whole"}, recorded, simulated_)}});
  }
  if (regions_->assumed_bytes() > 0 && !process_.uses_memory_in_place()) {
    section.say(
        fmt::format("{} is read before any record writes it, and was copied from the host first.",
                    format_bytes(regions_->assumed_bytes())));
  }
  if (needless_copies_ > 0) {
    section.say(fmt::format("This design uses the host's memory in place, and so leaves out {}.",
                            count_of(needless_copies_, "recorded copy")));
  }
}

}  // namespace uvasim::frontend
