// What processes share, and what the stand-ins ask on a process's behalf.

#include "models/frontends/cuda/call_table.hpp"

#include "sim/formats/cuda/stand_in.hpp"

namespace uvasim::runtime {
namespace {

Task<> export_buffer(Caller& caller, Out<link::IpcHandle> handle, Address address) {
  Runtime& runtime = caller.runtime;
  const auto found = runtime.memory.find(address, caller.device());
  if (!found || found->buffer.type != MemoryType::device || found->buffer.is_the_runtimes)
    throw Refusal{Error::invalid_value};
  const driver::AllocationPtr allocation = found->place.allocation;
  if (allocation->is(driver::MemoryKind::managed)) {
    runtime.recorder.leave_unjudged(
        "the program shares a buffer between processes, which managed memory cannot be");
    throw Refusal{Error::invalid_value};
  }
  if (allocation->is(driver::MemoryKind::pageable))
    co_await runtime.memory.show_to_program(caller.host(), allocation);
  runtime.exported.insert(allocation);
  caller.store(handle, runtime.exports.add(allocation));
}

Task<> open_buffer(Caller& caller, Out<Address> pointer, link::IpcHandle handle) {
  Runtime& runtime = caller.runtime;
  const auto theirs = runtime.exports.find<driver::Allocation>(handle);
  require(pointer.address != 0 && !theirs->is_freed);
  require(!runtime.exported.contains(theirs), Error::invalid_context);
  const DeviceId device = caller.device();
  const auto is_its_view = [&](const auto& view) {
    return view->request.view_of->frames == theirs;
  };
  const auto earlier = std::ranges::find_if(runtime.opened, is_its_view);
  driver::AllocationPtr view = earlier != runtime.opened.end() ? *earlier : nullptr;
  const Time start = runtime.events.now();
  if (!view) {
    Task<driver::AllocationPtr> mapping =
        caller.host().map_frames(theirs, runtime.memory.next_name("opened"), std::nullopt);
    view = co_await mapping;
    runtime.memory.adopt({MemoryType::device, view->owner().value_or(device), 0, true, view});
  }
  runtime.opened.push_back(view);
  const driver::Pointer whole = driver::Place{view}.pointer();
  if (view->owner() && view->owner() != device)
    co_await caller.host().set_shared(whole, device, true);
  caller.add_step("map", theirs->name() + " as " + view->name(), view->bytes(), start);
  caller.store(pointer, view->address_on(device).value);
}

Task<> close_buffer(Caller& caller, Address address) {
  Runtime& runtime = caller.runtime;
  const Buffer* buffer = runtime.memory.buffer_at(address, caller.device());
  require(buffer != nullptr && is_among(buffer->allocation, runtime.opened));
  const driver::AllocationPtr view = buffer->allocation;
  runtime.opened.erase(std::ranges::find(runtime.opened, view));
  if (is_among(view, runtime.opened)) co_return;
  const Time start = runtime.events.now();
  runtime.memory.forget(Buffer(*buffer));
  const std::vector views{view};
  co_await caller.host().unmap_frames(views);
  caller.add_step("unmap", view->name(), 0, start);
}

void export_event(Caller& caller, Out<link::IpcHandle> handle, Handle event) {
  const std::shared_ptr<Event>& found = caller.runtime.cuda_events.at(event);
  require(found->is_for_processes, Error::invalid_resource_handle);
  caller.store(handle, caller.runtime.exports.add(found));
}

void open_event(Caller& caller, Out<Handle> event, link::IpcHandle handle) {
  caller.store(event, caller.runtime.cuda_events.share(caller.runtime.exports.find<Event>(handle)));
}

// It wakes ever more seldom to see whether the devices are idle.
Task<> sleep(Caller& caller, std::int64_t nanoseconds) {
  constexpr Time shortest_step = 2us;
  constexpr std::chrono::nanoseconds longest_sleep = 1h;
  Runtime& runtime = caller.runtime;
  const Time start = runtime.events.now();
  const Time end = start + std::min(std::chrono::nanoseconds(nanoseconds), longest_sleep);
  while (runtime.has_work() && runtime.events.now() < end) {
    const Time step = std::max(shortest_step, (runtime.events.now() - start) / 64);
    co_await caller.host().pass_time(std::min(step, end - runtime.events.now()));
  }
}

void refuse_closed_library(Caller& caller, Address function) {
  const std::string name = caller.runtime.remote->read_string(function);
  const link::ClosedLibrary* library = link::closed_library_of(name);
  require(library != nullptr);
  throw InputError(
      {},
      "the program calls {} of {}, a closed library whose machine code cannot be simulated; "
      "replace the call with a kernel of your own, or with Thrust, CUB or CUTLASS",
      name, library->title);
}

void refuse_own_runtime(Caller& caller, Address file) {
  throw InputError({}, "'{}' {}", caller.runtime.remote->read_string(file),
                   cuda::objection_to_own_runtime);
}

const CallRegistration process_calls{
    {"cudaIpcGetMemHandle", export_buffer},
    {"cudaIpcOpenMemHandle", open_buffer},
    {"cudaIpcCloseMemHandle", close_buffer},
    {"cudaIpcGetEventHandle", export_event},
    {"cudaIpcOpenEventHandle", open_event},
    {link::sleep_call, sleep, ApiCall::ignores_faults},
    {link::closed_library_call, refuse_closed_library, ApiCall::ignores_faults},
    {link::own_runtime_call, refuse_own_runtime, ApiCall::ignores_faults},
};

}  // namespace
}  // namespace uvasim::runtime
