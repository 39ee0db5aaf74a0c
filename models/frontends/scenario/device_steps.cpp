#include <fmt/format.h>

#include <cstring>
#include <filesystem>
#include <utility>

#include "models/frontends/scenario/series.hpp"
#include "models/frontends/scenario/thread_runner.hpp"
#include "models/hardware/gpu/kernels/footprint_kernel.hpp"
#include "sim/ptx/inspect/plain_names.hpp"

namespace uvasim::frontend {
namespace {

using scenario::CopyKind;

bool is_placed_by_user(const scenario::Buffer& buffer) {
  using enum scenario::Memory;
  return buffer.memory != by_design && buffer.memory != mirrored && buffer.memory != symbol;
}

bool starts_on_host(CopyKind kind) {
  return kind == CopyKind::host_to_device || kind == CopyKind::host_to_host;
}
bool ends_on_host(CopyKind kind) {
  return kind == CopyKind::device_to_host || kind == CopyKind::host_to_host;
}

}  // namespace

Task<> ThreadRunner::perform(const scenario::Launch& launch) {
  const driver::DeviceId device = buffers_.device_of(launch.device);
  driver::LaunchRequest request{device,
                                workload_.scenario.modules[launch.module].get(),
                                launch.kernel,
                                launch.grid,
                                launch.block,
                                launch.parameters,
                                launch.dynamic_shared,
                                launch.registers};
  request.cluster = launch.cluster;
  const ptx::PointerUses& uses = launch.kernel->pointer_uses;
  driver::Operands operands = operands_in(launch.stream);
  for (const scenario::PointerArgument& argument : launch.pointers) {
    const driver::Pointer start = co_await operands.add_argument(buffers_[argument.pointer.buffer],
                                                                 device, uses, argument.offset);
    // The pointer itself may lie outside its buffer.
    const std::uint64_t address =
        host_.process().address_for(device, start).value + offset_of(argument.pointer);
    request.named.push_back({start});
    std::memcpy(&request.parameters[argument.offset], &address, sizeof address);
  }
  // A kernel names its module's variables without an argument.
  for (const driver::BufferPtr& variable : buffers_.variables_of(launch.module, process_)) {
    const driver::Use use{variable, device, {}, variable->whole()};
    co_await operands.add(use);
  }
  if (uses.may_follow_pointers()) co_await operands.add_exposed(device, uses.may_write_elsewhere());
  request.watched = operands.watch_writes_of(device);

  open(fmt::format("{} on {}", ptx::plain_name(launch.kernel->name), buffers_.name_of(device)));
  Task call = host_.launch(std::move(request), operands.queueing());
  const driver::CommandPtr command = co_await call;
  operands.finish(command);
  follow(command);
  co_await operands.finish_contests(command);
}

// What it writes must be up to date too, since it changes nothing.
Task<> ThreadRunner::perform(const scenario::Touch& touch) {
  const driver::DeviceId device = buffers_.device_of(touch.device);
  driver::Operands operands = operands_in(touch.stream);
  gpu::Footprint footprint{.name = "touch", .least_time = touch.time};
  std::vector<driver::NamedRange> named;
  std::vector<std::string> names;
  std::uint64_t bytes = 0;
  for (const scenario::Touch::Part& part : touch.parts) {
    const driver::Ranges range = driver::ranges_of(offset_of(part.at), part.bytes);
    const driver::Use use{buffers_[part.at.buffer], device, range,
                          part.write ? range : driver::Ranges()};
    const driver::Pointer start = co_await operands.add(use) + offset_of(part.at);
    footprint.parts.push_back({{{host_.process().address_for(device, start), part.bytes}},
                               part.write ? simt::AccessKind::store : simt::AccessKind::load,
                               touch.pattern == scenario::Pattern::random,
                               touch.share,
                               touch.fetches,
                               touch.size});
    named.push_back({start, part.bytes});
    if (!is_among(buffers_.name(part.at.buffer), names))
      names.push_back(buffers_.name(part.at.buffer));
    bytes += part.bytes;
  }
  open(fmt::format("{} on {}", fmt::join(names, ", "), buffers_.name_of(device)), bytes);
  Task call = host_.launch(device, std::make_shared<gpu::FootprintKernel>(footprint),
                           std::move(named), operands.queueing());
  const driver::CommandPtr command = co_await call;
  operands.finish(command);
  follow(command);
}

Task<> ThreadRunner::perform(const scenario::Copy& copy) {
  driver::Operands operands = operands_in(copy.stream);
  Task choice = operands.add_copy({buffers_[copy.from.buffer], offset_of(copy.from)},
                                  {buffers_[copy.to.buffer], offset_of(copy.to)}, copy.bytes,
                                  buffers_.side_of(copy.by));
  driver::CopyRequest request = co_await choice;
  request.is_through_stage = copy.is_through_stage;
  if (!is_placed_by_user(buffers_.declared(copy.from.buffer)) ||
      !is_placed_by_user(buffers_.declared(copy.to.buffer))) {
    request.direction = {!request.from.side, !request.to.side};
  } else if (copy.kind != CopyKind::inferred) {
    request.direction = {starts_on_host(copy.kind), ends_on_host(copy.kind)};
  }

  open(fmt::format("{} to {}", buffers_.name(copy.from.buffer), buffers_.name(copy.to.buffer)),
       copy.bytes);
  const driver::CommandPtr command = co_await host_.copy(request, operands.queueing());
  operands.finish(command);
  follow(command);
}

Task<> ThreadRunner::perform(const scenario::Memset& memset) {
  driver::Operands operands = operands_in(memset.stream);
  Task choice =
      operands.add_fill({buffers_[memset.target.buffer], offset_of(memset.target)}, memset.bytes);
  driver::MemsetRequest request = co_await choice;
  request.value = FillPattern::of(memset.value);
  open(buffers_.name(memset.target.buffer), memset.bytes);
  const driver::CommandPtr command = co_await host_.memset(request, operands.queueing());
  operands.finish(command);
  follow(command);
}

Task<> ThreadRunner::perform(const scenario::Dma& dma) {
  const driver::DeviceId device = buffers_.device_of(dma.device);
  const driver::AccessSeries series =
      series_of(dma, dma.pattern == scenario::Pattern::random ? seeds_.next() : 0);
  driver::Operands operands = operands_in(dma.stream);
  const driver::Pointer start =
      co_await operands.add_series(buffers_[dma.at.buffer], device, series, dma.write);

  driver::DmaRequest request{
      device,     start + offset_of(dma.at), dma.write, dma.value, dma.size, dma.count,
      dma.window, series.random_seed};
  request.outstanding = dma.outstanding;
  if (dma.rate) request.interval = dma.rate->time_of(static_cast<double>(dma.size));
  if (!step_->name.empty()) request.on_transfer = workload_.latencies.for_transfers_of(step_->name);
  request.chases = dma.pattern == scenario::Pattern::chase;
  if (request.chases) co_await operands.add_exposed(device, false);

  open(fmt::format("{} {} {}", buffers_.name_of(device), dma.write ? "writes" : "reads",
                   buffers_.name(dma.at.buffer)),
       dma.size * dma.count);
  const driver::CommandPtr command = co_await host_.dma(request, operands.queueing());
  operands.finish(command);
  follow(command);
}

Task<> ThreadRunner::perform(const scenario::Prefetch& prefetch) {
  const Side to = buffers_.side_of(prefetch.to);
  const std::optional<std::size_t> expander = buffers_.expander_of(prefetch.to);
  driver::Operands operands = operands_in(prefetch.stream);
  const driver::Pointer start = co_await operands.add_prefetched(buffers_[prefetch.at.buffer], to);
  open(fmt::format(
      "{} to {}", buffers_.name(prefetch.at.buffer),
      expander ? workload_.scenario.platform.nodes[*prefetch.to].name : buffers_.name_of(to)));
  if (!to) co_await host_.move_pages(start, expander);
  if (expander) co_return;
  const driver::CommandPtr command = co_await host_.prefetch(
      start + offset_of(prefetch.at), prefetch.bytes, to, operands.queueing());
  if (!command) co_return;
  operands.finish(command);
  follow(command);
}

Task<> ThreadRunner::perform(const scenario::Record& record) {
  open(record.event);
  Task call =
      host_.delay(buffers_.device_of(record.device), Time::zero(), {stream_named(record.stream)});
  const driver::CommandPtr command = co_await call;
  workload_.events[{process_, record.event}] = {command};
  follow(command);
}

Task<> ThreadRunner::perform(const scenario::Wait& wait) {
  open(wait.event);
  // As in CUDA, an event that has not been recorded holds nothing up.
  Task call = host_.delay(buffers_.device_of(wait.device), Time::zero(),
                          {stream_named(wait.stream), workload_.events[{process_, wait.event}]});
  follow(co_await call);
}

Task<> ThreadRunner::perform(const scenario::Delay& delay) {
  const Side side = buffers_.side_of(delay.device);
  open("on " + buffers_.name_of(side));
  if (!side) {
    co_await host_.pass_time(delay.time);
    co_return;
  }
  Task call = host_.delay(*side, delay.time, {stream_named(delay.stream)});
  follow(co_await call);
}

Task<> ThreadRunner::perform(const scenario::Trace& trace) {
  open(std::filesystem::path(trace.source->name()).filename().string());
  ticket_->start = events_.now();
  Task replay = workload_.traces.replay(trace, host_, stream_named(trace.stream));
  const driver::CommandPtr last = co_await replay;
  if (last) follow(last);
}

}  // namespace uvasim::frontend
