#pragma once

#include <string_view>

#include "models/driver/allocation/call_costs.hpp"
#include "models/driver/host_process.hpp"
#include "models/hardware/cpu/core.hpp"
#include "models/hardware/gpu/kernels/kernel_source.hpp"
#include "sim/base/result/activity.hpp"
#include "sim/base/result/limit.hpp"

namespace uvasim::driver {

struct CopyPlan;
struct DriverSettings;

/// What an allocation costs, besides the evictions that it takes.
enum class Charge : std::uint8_t {
  full,
  pooled,  // one call, since a pool has the pages ready
  none,    // it has been there, and touched, all along
};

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
  HostThread(HostProcess process, std::uint32_t thread);

  const HostProcess& process() const { return own_; }

  // memory_calls.cpp. Whatever takes a mapping away first waits for the devices that have it.
  Task<> free(Pointer pointer);
  /// As cudaFreeAsync: nothing is waited for.
  Task<CommandPtr> free_in_stream(Pointer pointer, Queueing queueing);
  /// The variables of a module on a GPU.
  Task<AllocationPtr> image_of(const ptx::Module& module, DeviceId gpu);
  /// Without a device, for all of them.
  Task<> set_registered(Pointer pointer, Side device, bool registered);
  Task<> set_peer_access(DeviceId device, DeviceId owner, bool enabled);
  /// The same for one buffer of a pool, at no cost but that of taking a mapping away.
  Task<> set_shared(Pointer pointer, DeviceId device, bool is_shared);
  /// A pool takes more of a GPU's memory, or gives some back. Only the time is modelled.
  Task<> resize_pool(DeviceId gpu, std::uint64_t from_bytes, std::uint64_t to_bytes);
  /// Moves all of a buffer of the host to a memory node, or back. Does nothing if it is there.
  Task<> move_pages(Pointer pointer, std::optional<std::size_t> expander);
  /// Pageable memory that migrates comes back to the host, and stays there.
  Task<> anchor(AllocationPtr allocation);
  /// These two do nothing for memory that does not migrate, and the command is then null. Pages
  /// come to the host in the stream's own device, or else the first GPU.
  Task<CommandPtr> prefetch(Pointer start, std::uint64_t bytes, Side to, Queueing queueing);
  Task<> advise(Pointer start, std::uint64_t bytes, Advice advice);

  // mapping_calls.cpp. Whatever takes a right away first waits for the devices that have it.

  Task<VirtualAddress> reserve_addresses(std::uint64_t bytes, std::uint64_t alignment,
                                         VirtualAddress wanted);
  Task<> free_addresses(VirtualAddress start, std::uint64_t bytes);
  Task<AllocationPtr> create_frames(std::string name, std::uint64_t bytes, Side side);
  Task<> release_frames(const HostProcess& maker, AllocationPtr frames);
  /// A view of any process's allocation that has all its frames and does not migrate. Without an
  /// address it is reached as a buffer of its kind is.
  Task<AllocationPtr> map_frames(AllocationPtr frames, std::string name,
                                 std::optional<VirtualAddress> at);
  Task<> set_rights(std::vector<AllocationPtr> views, Side side, Right right);
  Task<> unmap_frames(std::vector<AllocationPtr> views);

  // dma_api_calls.cpp. Neither waits for any work, nor does anything where the device shares the
  // process's table.
  Task<> map_for_dma(MappingRequest request);
  Task<> unmap_for_dma(MappingRequest request);

  // work_calls.cpp
  Task<CommandPtr> launch(LaunchRequest request, Queueing queueing);
  /// A kernel that is not PTX.
  Task<CommandPtr> launch(DeviceId device, std::shared_ptr<gpu::KernelSource> kernel,
                          std::vector<NamedRange> named, Queueing queueing);
  /// As cudaMemcpyAsync: returns at once, except that the host does its part of a staged copy.
  Task<CommandPtr> copy(CopyRequest request, Queueing queueing);
  Task<CommandPtr> memset(MemsetRequest request, Queueing queueing);
  Task<CommandPtr> dma(DmaRequest request, Queueing queueing);
  /// The CPU first waits for the stream, if one is named.
  Task<CommandPtr> use_flag(FlagRequest request, Queueing queueing);
  /// Keeps a stream busy. With no time it records an event, or waits for `queueing.after`.
  Task<CommandPtr> delay(DeviceId device, Time time, Queueing queueing);

  /// To be queued or awaited: work of which only the time is known, and a kernel's name.
  Task<> opaque_work(Activity activity, Time time);
  Task<> opaque_kernel(DeviceId gpu, std::function<std::string()> name, Time time);
  /// Any other work, which starts when its turn has come. The call takes the thread `call_time`.
  Task<CommandPtr> enqueue(Time call_time, std::vector<DeviceId> devices, Queueing queueing,
                           Task<> work);

  // register_calls.cpp. Each also throws the fault of a transfer of the device's that has failed.
  Task<std::uint64_t> read_register(DeviceRegister at);
  Task<> write_register(DeviceRegister at, std::uint64_t value);
  /// Writes the device's address for a pointer. The rest of its buffer then counts as written.
  Task<> write_address(DeviceRegister at, Pointer pointer);
  Task<> poll_register(DeviceRegister at, std::uint64_t value, Time timeout);
  Task<> await_interrupt(DeviceId device, std::uint32_t vector, Time timeout);

  // touch_calls.cpp
  Task<CommandPtr> access_in_place(InPlaceAccess access, Queueing queueing);
  /// Takes the page fault, if any, of an access that a program makes itself.
  Task<> touch(VirtualAddress address, bool is_write);
  /// The same for each page of a range.
  Task<> touch_pages(Place start, std::uint64_t bytes, bool is_write = true);
  /// For observers: the program is about to make such an access.
  void announce_touch(VirtualAddress address, bool is_write) const;

  /// The thread waits; that costs nothing if the commands are done already.
  Task<> wait_for(Commands commands);
  Task<> execute(cpu::AccessStream& accesses);
  Task<> pass_time(Time time);
  /// For the next period of a repeat.
  Task<> idle_until(Time time);
  /// For a call that queues nothing.
  Task<> spend(Time time, Limit limit = Limit::calls);

 private:
  friend class Pairs;
  friend class Placement;

  Task<AllocationPtr> allocate(AllocationRequest request, Charge charge);
  Task<CommandPtr> queue_kernel(DeviceId gpu, std::vector<NamedRange> named, Queueing queueing,
                                Task<> kernel);
  Task<> carry_if_small(CopyPlan& plan);
  Task<> access_register(DeviceRegister at, bool is_write, std::uint64_t& value);
  void note_work(Activity activity, Time start) const;
  Task<CommandPtr> do_on_host(std::vector<DeviceId> devices, Queueing queueing, Task<> work);
  Task<CommandPtr> do_after(Commands earlier, Queueing queueing, Task<> work);
  Task<> fill_by_cpu(MemsetRequest request);
  Task<> end_mapping(AllocationPtr allocation, Allocation::Mappings::iterator entry);
  /// Before its frames go.
  Task<> end_mappings(AllocationPtr allocation);
  Task<> copy_for_bounce(Place from, Place to, std::uint64_t bytes);
  Task<> unmap(std::function<void()> change);
  AllocationPtr allocation_at(Pointer pointer, std::string_view call);
  Task<> pay(CallCosts::Cost cost);

  HostProcess own_;
  EventQueue& events_;
  const DriverSettings& settings_;
  Driver& driver_;
  Process& process_;
  std::uint32_t thread_;
  cpu::Core& core_;
  Time* credit_ = nullptr;  // if set, the time of calls is added to this instead of passing
};

}  // namespace uvasim::driver
