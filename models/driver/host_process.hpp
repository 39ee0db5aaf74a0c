#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/driver/launches/kernel_services.hpp"
#include "models/driver/terms/command.hpp"
#include "models/driver/terms/program_hooks.hpp"
#include "models/driver/terms/requests.hpp"
#include "models/hardware/gpu/settings/gpu_settings.hpp"
#include "models/hardware/memory/physical_memory.hpp"
#include "sim/base/result/result.hpp"

namespace uvasim::driver {

struct Driver;
struct Process;

/// What a process can learn of a device.
struct DeviceFacts {
  bool is_integrated = false;
  bool is_coherent = false;
  bool is_separate = false;       // it has pointers of its own
  bool reaches_pageable = false;  // as it is
  bool shares_tables = false;     // and does so through the process's own table
  bool migrates_pageable = false;
  std::uint64_t memory_bytes = 0;
};

struct CallTimes {
  Time call{};
  Time launch{};
  Time completion{};
};

/// The driver as a front end holds it: the calls of a process that take no simulated time. All
/// others go through a HostThread.
class HostProcess {
 public:
  HostProcess(Driver& driver, Pasid pasid);

  Pasid id() const { return pasid_; }
  EventQueue& events() const;

  // The machine.
  std::size_t device_count() const;
  const std::string& name_of(Side side) const;
  std::optional<std::size_t> find_memory_node(std::string_view name) const;
  const std::vector<DeviceId>& gpus() const { return gpus_; }
  bool is_gpu(Side side) const;
  const gpu::GpuSettings& gpu_settings(DeviceId gpu) const;
  DeviceFacts facts_of(DeviceId device) const;
  std::uint64_t host_memory_bytes() const;
  std::uint64_t host_page_size() const;
  std::uint64_t free_bytes_of(DeviceId device) const;
  bool are_linked(DeviceId from, DeviceId to) const;
  CallTimes times() const;
  /// Whether the design does without buffers on devices.
  bool uses_memory_in_place() const;
  /// Whether the host's buffers, where the design copies them, are pinned.
  bool pins_copied_memory() const;

  // Addresses.
  std::optional<Place> find(Pointer pointer) const;
  /// Throws invalid_copy unless the range lies within one allocation.
  Place locate(Pointer start, std::uint64_t bytes) const;
  /// What a device is handed for a pointer. Throws illegal_address if that would mislead it.
  VirtualAddress address_for(DeviceId device, Pointer pointer) const;
  /// Adds to the message of a fault on that side which buffer its address is in or near.
  void explain(Side side, Fault& fault) const;
  /// Whether the side's own table would allow the access without a fault.
  bool is_mapped(Side side, VirtualAddress address, bool is_write) const;
  /// Its memory, and its address on each side that has one.
  BufferResult describe(const Allocation& allocation) const;

  // Memory of the host that stands for what the workload had all along.
  AllocationPtr assume(const AllocationRequest& request) const;
  /// The same with all of its frames, until the result ends.
  Borrowed borrow(const AllocationRequest& request) const;
  void drop(const AllocationPtr& assumed) const;
  void populate(Allocation& allocation) const;
  /// Under HMM, for the GPUs to use where it is.
  void map_in_place(const AllocationPtr& populated) const;
  /// Its pages keep their contents, but each takes a fault at its next touch.
  void make_untouched(const Allocation& allocation) const;

  // From outside the machine, past its caches and TLBs.
  void read(const Place& from, std::span<std::byte> out) const;
  /// The allocation must have its frames.
  void write(const Place& to, std::uint64_t bytes, const Writer& writer) const;
  /// For observers: what it holds is meant.
  void declare_filled(const Allocation& allocation) const;

  // What must end before some work has.
  Commands all_work() const;
  Commands work_of(DeviceId device) const;
  Commands work_before(const Queueing& queueing) const;
  Commands work_that_may_use(const Allocation& allocation) const;
  /// Those of transfers that no command stands for, since the last call.
  std::vector<Fault> take_unseen_faults() const;
  /// Calls `reset`, which sets the statistics back.
  void end_warm_up(const std::function<void()>& reset) const;

  // Kernels.
  KernelServices& services(DeviceId gpu) const;
  /// Before any image of the module is placed: its __managed__ variables lie here instead.
  void place_managed_variables(const ptx::Module& module, VirtualAddress address) const;
  /// Frees an idle GPU's images and heap, and forgets its textures.
  void unload(DeviceId gpu) const;
  /// While that holds, kernels are skipped, as after a fault in CUDA.
  void set_halted(bool is_halted) const;

  // A real process.
  /// Before anything is allocated: keeps to addresses that the real process has free.
  void confine(VirtualAddress start, std::uint64_t bytes) const;
  PhysicalMemory& host_frames() const;
  void attach(ProgramHooks hooks) const;
  /// Nothing once the PASIDs have run out.
  std::optional<HostProcess> start_another() const;
  /// A core for a thread of its own, of which the CPU gets more as needed.
  void provide_core(std::uint32_t core) const;
  /// Whether an observer wants to know of its touches of memory that queued work may use.
  bool are_touches_watched() const;

 private:
  friend class HostThread;
  friend class Operands;
  friend class Pairs;
  friend class Placement;

  Driver* driver_;
  Process* process_;
  Pasid pasid_;
  std::vector<DeviceId> gpus_;
};

/// By their PASIDs.
std::vector<HostProcess> processes_of(Driver& driver);

}  // namespace uvasim::driver
