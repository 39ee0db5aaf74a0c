#include <fmt/format.h>

#include "models/frontends/cuda/call_table.hpp"

namespace uvasim::runtime {
namespace {

void report_bad_access(Runtime& runtime, Address address, bool is_write, Side device) {
  Fault fault{FaultKind::host_segfault, runtime.process.name_of(std::nullopt), address,
              fmt::format("the program {} {:#x} on the host, {}",
                          is_write ? "wrote to" : "read from", address,
                          device ? "but that is a device pointer: copy the data with cudaMemcpy, "
                                   "or allocate it with cudaMallocManaged"
                                 : "where nothing is allocated")};
  runtime.process.explain(device, fault);
  runtime.recorder.add_fault(std::move(fault));
}

/// The program has had a SIGSEGV, which may have nothing to do with CUDA.
Task<> touch(Caller& caller, Address address, bool is_write) {
  Runtime& runtime = caller.runtime;
  const auto found = runtime.memory.find(address, caller.device());
  const Side owner = found ? found->place.allocation->owner() : std::nullopt;
  if (owner || (!found && link::is_in_window(address)))
    report_bad_access(runtime, address, is_write, owner);
  require(found && !owner && link::is_in_window(address), Error::illegal_address);
#if !defined(__x86_64__)
  is_write = runtime.memory.view().is_readable({address});  // the signal does not tell
#endif
  if (found->place.allocation->right_of(std::nullopt) <
      (is_write ? driver::Right::write : driver::Right::read)) {
    runtime.recorder.add_fault(
        {FaultKind::host_segfault, runtime.process.name_of(std::nullopt), address,
         fmt::format("the program used {:#x} on the host, without that right from cuMemSetAccess",
                     address)});
    throw Refusal{Error::illegal_address};
  }
  driver::HostThread& host = caller.host();
  if (found->place.allocation->is(driver::MemoryKind::pageable)) {
    co_await runtime.memory.show_to_program(host, found->place.allocation);
  }
  // The streams of host functions put their touches in order.
  if (!caller.thread.runs_host_functions) host.announce_touch({address}, is_write);
  if (!runtime.process.is_mapped(std::nullopt, {address}, is_write))
    co_await host.touch({address}, is_write);
  runtime.memory.view().note_touch({address}, is_write);
}

const CallRegistration touch_calls{{link::touch_call, touch, ApiCall::ignores_faults}};

}  // namespace
}  // namespace uvasim::runtime
