#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/driver/terms/allocation.hpp"
#include "models/driver/terms/command.hpp"
#include "models/hardware/cpu/core.hpp"
#include "models/hardware/gpu/kernels/kernel_source.hpp"
#include "sim/base/result/activity.hpp"

namespace uvasim {
class Machine;
struct Result;
namespace ptx {
struct Launch;
}
namespace scenario {
struct Scenario;
}
}  // namespace uvasim

namespace uvasim::driver {

struct DmaRequest;
struct Driver;
struct MappingRequest;

/// All of it lasts until on_finish has returned.
struct ObservedRun {
  const scenario::Scenario& scenario;
  Environment& environment;
  Machine& machine;
  Driver& driver;
};

struct StartingKernel {
  Pasid process = 0;
  DeviceId device = 0;
  const ptx::Launch* launch = nullptr;  // null for a kernel from a trace
};

/// A copy, or without a source a fill.
struct Transfer {
  Side by;
  std::optional<Place> from;
  Place to;
  std::uint64_t bytes = 0;
  bool occupies_host = false;  // the thread itself reads or writes the end in the host's memory
};

/// A signal or a poll, as its command starts.
struct FlagUse {
  Place flag;
  bool is_signal = false;
};

/// Pages of managed memory that have arrived.
struct Migration {
  const Allocation& allocation;
  std::uint64_t bytes = 0;
  Side from;
  Side to;
  bool is_eviction = false;
  Time start{};
};

/// Watches a run without changing it. A thread is known by its core's place in the CPU; a
/// program's threads add cores as they come.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_start(const ObservedRun& /*run*/) {}
  virtual void on_finish(Result& /*result*/) {}
  /// `step` is 1 as it begins and -1 as it ends.
  virtual void on_activity(Activity /*activity*/, int /*step*/) {}

  virtual void on_allocate(Pasid /*process*/, const AllocationPtr& /*allocation*/) {}
  virtual void on_free(Pasid /*process*/, const AllocationPtr& /*allocation*/) {}
  /// Contents that come from outside the machine.
  virtual void on_fill(const Allocation& /*allocation*/, std::uint64_t /*offset*/,
                       std::uint64_t /*bytes*/) {}
  virtual void on_migration(const Migration& /*migration*/) {}
  virtual void on_fault_batch(DeviceId /*gpu*/, std::uint64_t /*faults*/, Time /*start*/) {}

  /// No devices means that the thread does the work itself. `queueing.after` is all that it waits
  /// for.
  virtual void on_queue(std::uint32_t /*thread*/, const CommandPtr& /*command*/,
                        const std::vector<DeviceId>& /*devices*/, const Queueing& /*queueing*/) {}
  /// The command's transfer, DMA or kernel follows at once.
  virtual void on_command_start(const CommandPtr& /*command*/) {}
  virtual void on_command_end(const CommandPtr& /*command*/) {}
  /// `both` will stand for these two, which have ended.
  virtual void on_join(const CommandPtr& /*both*/, const CommandPtr& /*first*/,
                       const CommandPtr& /*second*/) {}
  /// The thread has waited for these.
  virtual void on_host_wait(std::uint32_t /*thread*/, const Commands& /*commands*/) {}
  /// The thread has been at this from `start` until now.
  virtual void on_host_work(std::uint32_t /*thread*/, Activity /*activity*/, Time /*start*/) {}
  /// Whether to catch a program's touches of pinned and managed memory that queued work may use.
  virtual bool wants_host_touches() const { return false; }
  /// The program itself is about to read or write the byte at `address`.
  virtual void on_host_touch(std::uint32_t /*thread*/, VirtualAddress /*address*/,
                             bool /*is_write*/) {}

  /// The CPU uses these bytes, and only its page faults are simulated.
  virtual void on_host_pages(const Place& /*start*/, std::uint64_t /*bytes*/, bool /*is_write*/) {}
  virtual void on_transfer(const Transfer& /*transfer*/) {}
  virtual void on_flag(const FlagUse& /*use*/) {}
  virtual void on_dma(Pasid /*process*/, const DmaRequest& /*request*/) {}
  virtual void on_mapping(const Place& /*start*/, const MappingRequest& /*request*/,
                          bool /*is_unmapping*/) {}
  /// A kernel of which only the name and the time are known, as from a profile.
  virtual void on_opaque_kernel(DeviceId /*gpu*/, const std::string& /*name*/) {}
  /// These two may give a stand-in that passes everything on, which lives as long as the work.
  virtual std::unique_ptr<gpu::KernelSource> watch_kernel(const StartingKernel& /*kernel*/,
                                                          gpu::KernelSource& /*source*/) {
    return nullptr;
  }
  virtual std::unique_ptr<cpu::AccessStream> watch_accesses(std::uint32_t /*thread*/,
                                                            cpu::AccessStream& /*accesses*/) {
    return nullptr;
  }
};

/// A source as its observers' stand-ins pass it on.
template <class Source>
class Watched {
 public:
  explicit Watched(Source& source) : outermost_(&source) {}

  void wrap(std::unique_ptr<Source> stand_in) {
    if (stand_in) outermost_ = stand_ins_.emplace_back(std::move(stand_in)).get();
  }
  Source& operator*() const { return *outermost_; }

 private:
  Source* outermost_;
  std::vector<std::unique_ptr<Source>> stand_ins_;
};

struct Observers : std::vector<Observer*> {
  Observer* own = nullptr;  // the driver's, for whose sake nothing is done that only watchers need

  template <class Hook, class... Arguments>
  void notify(Hook hook, Arguments&&... arguments) const {
    if (own != nullptr) (own->*hook)(arguments...);
    for (Observer* observer : *this) (observer->*hook)(arguments...);
  }

  template <class Hook, class Subject, class Source>
  Watched<Source> watch(Hook hook, const Subject& subject, Source& source) const {
    Watched<Source> watched(source);
    for (Observer* observer : *this) watched.wrap((observer->*hook)(subject, *watched));
    return watched;
  }
};

}  // namespace uvasim::driver
