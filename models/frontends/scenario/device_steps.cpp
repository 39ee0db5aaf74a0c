#include <fmt/format.h>

#include <cstring>
#include <filesystem>
#include <utility>

#include "models/frontends/scenario/thread_runner.hpp"
#include "sim/ptx/inspect/plain_names.hpp"

namespace uvasim::frontend {
namespace {

using scenario::CopyKind;

bool is_placed_by_user(const Buffer& buffer) {
  return !buffer.is_mirrored && !buffer.is_symbol() &&
         buffer.declared->memory != scenario::Memory::by_design;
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
  Operands operands;
  for (const scenario::PointerArgument& argument : launch.pointers) {
    const Operand operand =
        co_await bring(argument.pointer.buffer, device, launch.stream,
                       launch.kernel->pointer_uses.may_write_through(argument.offset));
    // The pointer itself may lie outside its buffer.
    const VirtualAddress start =
        host_.process().memory.spaces().address_for(device, operand.instance->pointer());
    const std::uint64_t address = start.value + static_cast<std::uint64_t>(argument.pointer.offset);
    request.pointers.push_back(operand.instance->pointer());
    std::memcpy(&request.parameters[argument.offset], &address, sizeof address);
    operands.push_back(operand);
  }
  // A kernel names its module's variables without an argument.
  for (Buffer* symbol : buffers_.symbols_of(launch.module, process_)) {
    operands.push_back({symbol, &buffers_.instance_for(*symbol, device), true});
  }

  open(fmt::format("{} on {}", ptx::plain_name(launch.kernel->name), buffers_.name_of(device)));
  Task call = host_.launch(std::move(request), queueing_for(launch.stream, operands));
  follow(co_await call, launch.stream, operands);
}

Task<> ThreadRunner::perform(const scenario::Copy& copy) {
  Buffer& from = buffers_[copy.from.buffer];
  Buffer& to = buffers_[copy.to.buffer];
  const Side by = buffers_.side_of(copy.by);

  // Where a buffer has a choice of halves, the copy stays on one side.
  const bool target_leads = from.is_symbol() || (from.is_mirrored && !to.is_mirrored);
  if (Buffer& leader = target_leads ? to : from; leader.is_blank) co_await make_half(leader, by);
  Side side = use_in_place((target_leads ? copy.to : copy.from).buffer, by, false).instance->side;
  if (!side) side = by;
  if (from.is_blank) co_await make_half(from, side);
  if (to.is_blank) co_await make_half(to, side);
  const Operands operands{use_in_place(copy.from.buffer, side, false),
                          use_in_place(copy.to.buffer, side, true)};

  driver::CopyRequest request{operands[0].at(copy.from), operands[1].at(copy.to), copy.bytes};
  request.by = by;
  request.is_through_stage = copy.is_through_stage;
  if (!is_placed_by_user(from) || !is_placed_by_user(to)) {
    request.direction = {!request.from.side, !request.to.side};
  } else if (copy.kind != CopyKind::inferred) {
    request.direction = {starts_on_host(copy.kind), ends_on_host(copy.kind)};
  }
  open(fmt::format("{} to {}", from.declared->name, to.declared->name), copy.bytes);
  Task call = host_.copy(request, queueing_for(copy.stream, operands));
  follow(co_await call, copy.stream, operands);
}

Task<> ThreadRunner::perform(const scenario::Memset& memset) {
  Buffer& buffer = buffers_[memset.target.buffer];
  const Side gpu = workload_.driver.hardware.first_gpu();
  if (buffer.is_blank) co_await make_half(buffer, gpu);
  Side side = use_in_place(memset.target.buffer, gpu, false).instance->side;
  if (!side) side = gpu;
  const Operand target = co_await bring(memset.target.buffer, side, memset.stream, true);
  const Operands operands{target};

  open(buffer.declared->name, memset.bytes);
  Task call = host_.memset({target.at(memset.target), memset.value, memset.bytes},
                           queueing_for(memset.stream, operands));
  follow(co_await call, memset.stream, operands);
}

Task<> ThreadRunner::perform(const scenario::Dma& dma) {
  const driver::DeviceId device = buffers_.device_of(dma.device);
  const Operand target = co_await bring(dma.at.buffer, device, dma.stream, dma.write);
  const Operands operands{target};
  driver::DmaRequest request{device,   target.at(dma.at), dma.write, dma.value,
                             dma.size, dma.count,         dma.window};
  request.outstanding = dma.outstanding;
  if (dma.rate) request.interval = dma.rate->time_of(static_cast<double>(dma.size));
  if (!step_->name.empty()) request.on_transfer = workload_.latencies.for_transfers_of(step_->name);
  request.chases = dma.pattern == scenario::Pattern::chase;
  if (dma.pattern == scenario::Pattern::random) request.random_seed = seeds_.next();

  open(fmt::format("{} {} {}", buffers_.name_of(device), dma.write ? "writes" : "reads",
                   target.buffer->declared->name),
       dma.size * dma.count);
  Task call = host_.dma(request, queueing_for(dma.stream, operands));
  follow(co_await call, dma.stream, operands);
}

Task<> ThreadRunner::perform(const scenario::Prefetch& prefetch) {
  const Operands operands{use_in_place(prefetch.at.buffer, std::nullopt, false)};
  const Side to = buffers_.side_of(prefetch.to);
  const std::optional<std::size_t> expander = buffers_.expander_of(prefetch.to);
  open(fmt::format(
      "{} to {}", operands[0].buffer->declared->name,
      expander ? workload_.scenario.platform.nodes[*prefetch.to].name : buffers_.name_of(to)));
  if (!to) co_await host_.move_pages(operands[0].instance->pointer(), expander);
  if (expander) co_return;
  Task call = host_.prefetch(operands[0].at(prefetch.at), prefetch.bytes, to, {prefetch.stream});
  const driver::CommandPtr command = co_await call;
  if (command) follow(command, prefetch.stream, operands);
}

Task<> ThreadRunner::perform(const scenario::Record& record) {
  open(record.event);
  Task call = host_.delay(buffers_.device_of(record.device), Time::zero(), {record.stream});
  const driver::CommandPtr command = co_await call;
  workload_.events[{process_, record.event}] = command;
  follow(command, record.stream, {});
}

Task<> ThreadRunner::perform(const scenario::Wait& wait) {
  open(wait.event);
  driver::Queueing queueing{wait.stream};
  // As in CUDA, an event that has not been recorded holds nothing up.
  if (const auto event = workload_.events.find({process_, wait.event});
      event != workload_.events.end()) {
    queueing.after.push_back(event->second);
  }
  const driver::CommandPtr command =
      co_await host_.delay(buffers_.device_of(wait.device), Time::zero(), queueing);
  follow(command, wait.stream, {});
}

Task<> ThreadRunner::perform(const scenario::Delay& delay) {
  const Side side = buffers_.side_of(delay.device);
  open("on " + buffers_.name_of(side));
  if (!side) {
    co_await host_.pass_time(delay.time);
    co_return;
  }
  Task call = host_.delay(*side, delay.time, {delay.stream});
  const driver::CommandPtr command = co_await call;
  follow(command, delay.stream, {});
}

Task<> ThreadRunner::perform(const scenario::Trace& trace) {
  open(std::filesystem::path(trace.source->name()).filename().string());
  ticket_->start = events_.now();
  const driver::CommandPtr last = co_await workload_.traces.replay(trace, host_);
  if (last) follow(last, trace.stream, {});
}

}  // namespace uvasim::frontend
