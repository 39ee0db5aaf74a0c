#include "models/frontends/cuda/runtime.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/frontends/cuda/api/identities.hpp"

namespace uvasim::runtime {
namespace {

Error sticky_error_for(FaultKind kind, bool has_asserted) {
  switch (kind) {
    case FaultKind::misaligned_address: return Error::misaligned_address;
    case FaultKind::trap: return has_asserted ? Error::assertion : Error::launch_failure;
    case FaultKind::watchdog:
    case FaultKind::deadlock: return Error::launch_timeout;
    case FaultKind::out_of_memory:
    case FaultKind::invalid_launch: return Error::launch_failure;
    default: return Error::illegal_address;
  }
}

Task<> close_when_done(Runtime& runtime, CommandPtr command, std::optional<std::size_t> place) {
  co_await command->done.wait();
  --runtime.unfinished_commands;
  if (place) runtime.recorder.close(*place, command->start, command->end);
  if (!command->fault || runtime.sticky_error != Error::success) co_return;

  Fault fault = *command->fault;
  if (place) {
    const StepResult& step = runtime.recorder.result().steps[*place];
    fault.step = step.name.empty() ? step.op + " of " + step.detail : step.name;
  }
  runtime.sticky_error = sticky_error_for(fault.kind, runtime.has_asserted);
  runtime.process.set_halted(true);
  runtime.recorder.add_fault(std::move(fault));
}

DeviceState fresh_state(Runtime& runtime, DeviceId device, Handle primary) {
  const Handle pool = runtime.pools.add({device});
  return {.id = device,
          .primary = primary,
          .legacy_stream = std::make_shared<Stream>(Stream{.device = device}),
          .default_pool = pool,
          .pool = pool};
}

}  // namespace

Runtime::Runtime(driver::HostProcess os, std::shared_ptr<RemoteProcess> client, Recorder& log,
                 Exports& offered, const std::string& program)
    : process(std::move(os)),
      events(process.events()),
      remote(std::move(client)),
      recorder(log),
      exports(offered),
      modules(program),
      memory(process, *remote, log.result(), log.buffers_made),
      host_functions(events),
      tasks(events) {
  const auto visible = visible_gpus(remote->chosen_devices(), process.gpus().size());
  if (!visible) without_devices = Error::invalid_device;
  for (const std::size_t place : visible.value_or(std::vector<std::size_t>())) {
    const Handle primary = contexts.add({static_cast<int>(devices.size())});
    devices.push_back(fresh_state(*this, process.gpus()[place], primary));
  }
  catches_touches = process.are_touches_watched();
  const auto output = [this](const std::string& text, bool is_error) {
    has_asserted = has_asserted || is_error;
    if (printed.empty() || printed.back().first != is_error) printed.emplace_back(is_error, "");
    printed.back().second += text;
  };
  process.attach({output,
                  [this](DeviceId gpu, VirtualAddress address, bool is_write) {
                    if (!memory.borrow_page(gpu, address, is_write)) return false;
                    const driver::DeviceFacts facts = process.facts_of(gpu);
                    if (facts.migrates_pageable) recorder.note_unmoved_pages(!facts.shares_tables);
                    return true;
                  },
                  [this](VirtualAddress start, const auto& readable, const auto& writable) {
                    memory.view().allow(start, readable, writable);
                  }});
}

DeviceState& Runtime::device_at(int ordinal) {
  require(!devices.empty(), without_devices);
  require(ordinal >= 0 && ordinal < std::ssize(devices), Error::invalid_device);
  return devices[static_cast<std::size_t>(ordinal)];
}

int Runtime::ordinal_of(DeviceId device) const {
  const auto found = std::ranges::find(devices, device, &DeviceState::id);
  return found != devices.end() ? static_cast<int>(found - devices.begin()) : no_ordinal;
}

unsigned Runtime::place_of(int ordinal) {
  const std::vector<DeviceId>& all = process.gpus();
  return static_cast<unsigned>(std::ranges::find(all, device_at(ordinal).id) - all.begin());
}

StreamPtr Runtime::make_stream(DeviceId device, unsigned flags, int priority) {
  ++streams_made;
  return std::make_shared<Stream>(Stream{driver::make_stream(fmt::format("stream {}", streams_made),
                                                             (flags & Stream::non_blocking) != 0),
                                         device, flags, priority, streams_made});
}

Handle Runtime::add_node(Graph& graph, Graph::Node node) {
  graph.nodes[last_node += 16] = std::move(node);
  return last_node;
}

void Runtime::follow(const CommandPtr& command, std::optional<StepResult> step) {
  ++unfinished_commands;
  if (catches_touches) memory.view().catch_touches();
  const auto place = step ? std::optional(recorder.open(std::move(*step))) : std::nullopt;
  tasks.spawn(close_when_done(*this, command, place));
}

Task<> Runtime::unmap(driver::HostThread& host, Address start, Size bytes) {
  const std::vector<VirtualMemory::Mapping> ending = virtual_memory.mappings_in(start, bytes);
  std::vector<driver::AllocationPtr> views;
  for (const VirtualMemory::Mapping& each : ending) {
    views.push_back(each.view);
    memory.forget({.allocation = each.view});
  }
  if (!views.empty()) co_await host.unmap_frames(views);
  for (const VirtualMemory::Mapping& each : ending) {
    if (virtual_memory.mappings.erase(each.view->address.value) == 1)
      co_await each.frames->let_go(host);
  }
}

Task<> Runtime::end(driver::HostThread& host) {
  for (const DeviceState& device : devices) co_await reset(host, device.id);
  co_await unmap(host, link::window_start, link::window_bytes);
  const auto held = std::exchange(virtual_memory.handles, {});
  for (const auto& entry : held) co_await entry.second->let_go(host);
  const auto reserved = std::exchange(virtual_memory.reservations, {});
  for (const auto& entry : reserved) {
    const VirtualAddress start{entry.first};
    co_await host.free_addresses(start, entry.second);
  }
}

Task<> Runtime::reset(driver::HostThread& host, DeviceId device) {
  const driver::Commands work = process.all_work();
  co_await host.wait_for(work);
  std::erase_if(opened,
                [device](const auto& view) { return view->owner().value_or(device) == device; });
  co_await memory.reset(host, device);
  for (DeviceState& other : devices) {
    const std::set<DeviceId> peers = other.peers;
    for (const DeviceId peer : peers) {
      if (other.id != device && peer != device) continue;
      other.peers.erase(peer);
      co_await host.set_peer_access(other.id, peer, false);
    }
  }
  process.unload(device);

  const auto is_its = [device](const auto& entry) { return entry.second->device == device; };
  std::erase_if(streams.objects,
                [device](const auto& entry) { return (*entry.second)->device == device; });
  std::erase_if(cuda_events.objects, is_its);
  std::erase_if(arrays.objects, is_its);
  std::erase_if(textures.objects, is_its);
  std::erase_if(pools.objects, is_its);
  DeviceState& state = device_at(ordinal_of(device));
  state = fresh_state(*this, device, state.primary);
  sticky_error = Error::success;
  has_asserted = false;
  process.set_halted(false);
}

}  // namespace uvasim::runtime
