#pragma once

#include <string_view>

#include "models/driver/driver.hpp"

namespace uvasim::driver {

/// In an external device's BAR.
struct DeviceRegister {
  DeviceId device = 0;
  std::uint64_t offset = 0;
  std::uint32_t size = 4;
};

/// The one API below every front end: the calls that a thread of a process makes. Each takes the
/// thread's time, and throws a MachineFault for what CUDA would refuse. A call that queues work
/// returns its command, where a later fault shows.
class HostThread {
 public:
  /// `thread` says which of the CPU's cores it runs on.
  HostThread(Driver& driver, Process& process, std::uint32_t thread)
      : events_(driver.context.events()),
        settings_(driver.settings),
        driver_(driver),
        process_(process),
        thread_(thread),
        core_(driver.hardware.cpu.cores[thread]) {}

  Process& process() { return process_; }

  // memory_calls.cpp. Whatever takes a mapping away first waits for all devices.
  Task<Pointer> allocate(AllocationRequest request);
  /// Evicts managed memory for an allocation that is about to be made at no cost.
  Task<> make_room(DeviceId device, std::uint64_t bytes);
  Task<> free(Pointer pointer);
  /// As cudaMallocAsync and cudaFreeAsync: a pool has the pages ready, and nothing is waited for.
  Task<Pointer> allocate_from_pool(AllocationRequest request);
  Task<CommandPtr> free_in_stream(Pointer pointer, DeviceId device, Queueing queueing);
  /// Without a device, for all of them.
  Task<> set_registered(Pointer pointer, Side device, bool registered);
  Task<> set_peer_access(DeviceId device, DeviceId owner, bool enabled);
  /// Moves all of a buffer of the host to a memory node, or back. Does nothing if it is there.
  Task<> move_pages(Pointer pointer, std::optional<std::size_t> expander);
  /// These two do nothing for memory that is not managed, and the command is then null.
  Task<CommandPtr> prefetch(Pointer start, std::uint64_t bytes, Side to, Queueing queueing);
  Task<> advise(Pointer start, std::uint64_t bytes, Advice advice);

  // work_calls.cpp
  Task<CommandPtr> launch(LaunchRequest request, Queueing queueing);
  /// A kernel that is not PTX. Its shape must fit the GPU.
  Task<CommandPtr> launch(DeviceId device, std::shared_ptr<gpu::KernelSource> kernel,
                          Queueing queueing);
  /// As cudaMemcpyAsync: returns at once, except that the host does its part of a staged copy.
  Task<CommandPtr> copy(CopyRequest request, Queueing queueing);
  Task<CommandPtr> memset(MemsetRequest request, Queueing queueing);
  Task<CommandPtr> dma(DmaRequest request, Queueing queueing);
  /// The CPU first waits for the stream, if one is named.
  Task<CommandPtr> use_flag(FlagRequest request, Queueing queueing);
  /// Keeps a stream busy. With no time it records an event, or waits for `queueing.after`.
  Task<CommandPtr> delay(DeviceId device, Time time, Queueing queueing);

  /// Any other work, which starts when its turn has come. The call takes the thread `call_time`.
  Task<CommandPtr> enqueue(Time call_time, std::vector<DeviceId> devices, Queueing queueing,
                           Task<> work);

  // register_calls.cpp. Each also throws the fault of a transfer of the device's that has failed.
  Task<std::uint64_t> read_register(DeviceRegister at);
  Task<> write_register(DeviceRegister at, std::uint64_t value);
  /// Writes the device's address for a pointer. The rest of its buffer then counts as written.
  Task<> write_address(DeviceRegister at, Pointer pointer);
  Task<> poll_register(DeviceRegister at, std::uint64_t value, Time timeout);

  /// The thread waits; that costs nothing if the commands are done already.
  Task<> wait_for(Commands commands);
  Task<> execute(cpu::AccessStream& accesses);
  /// Takes the page fault, if any, of an access that a program makes itself.
  Task<> touch(VirtualAddress address, bool is_write);
  Task<> pass_time(Time time);
  /// For the next period of a repeat.
  Task<> idle_until(Time time);
  /// For a call that queues nothing.
  Task<> spend(Time time);

 private:
  Task<> access_register(DeviceRegister at, bool is_write, std::uint64_t& value);
  Task<> keep_busy(Time time);
  void note_work(Activity activity, Time start) const;
  Task<> release(AllocationPtr allocation);
  Task<CommandPtr> do_on_host(Queueing queueing, Task<> work);
  Task<CommandPtr> do_after(Commands earlier, Queueing queueing, Task<> work);
  Task<> fill_by_cpu(MemsetRequest request);
  Task<> wait_for_all_work();
  Task<> await_invalidations();
  AllocationPtr allocation_at(Pointer pointer, std::string_view call);
  Time mapping_time(const Allocation& allocation) const;

  EventQueue& events_;
  const DriverSettings& settings_;
  Driver& driver_;
  Process& process_;
  std::uint32_t thread_;
  cpu::Core& core_;
};

}  // namespace uvasim::driver
