#pragma once

#include <map>
#include <vector>

#include "models/driver/terms/allocation.hpp"
#include "models/driver/terms/command.hpp"
#include "models/driver/terms/driver_part.hpp"
#include "sim/transport/task_group.hpp"

namespace uvasim::driver {

/// Orders commands as CUDA does. A stream runs its commands in order, on whichever devices. A
/// device's default stream waits for the device's work in all other streams, and they for it.
class Streams : private DriverPart {
 public:
  explicit Streams(const DriverPart& shared);

  /// To be awaited by the host before each enqueue(): waits while too much is queued.
  auto room() { return room_.acquire(); }
  /// Its id, which it gets when it is first used.
  std::uint64_t number_of(const StreamPtr& stream);
  /// Starts `work` when its turn has come. A MachineFault from it becomes the command's fault.
  CommandPtr enqueue(std::uint32_t thread, std::vector<DeviceId> devices, Queueing queueing,
                     Task<> work);
  /// Does a command's work at once. Gives its MachineFault too, or null.
  Task<std::exception_ptr> carry_out(const CommandPtr& command, Task<>& work) const;

  /// One command that stands for two that have ended, so that such commands need not pile up for
  /// the observers that follow their order. `first` may be null.
  CommandPtr join(const CommandPtr& first, const CommandPtr& second) const;

  /// What must end before all of that work has; some of it may have.
  /// Here, what a command on these devices and its stream's own would wait for.
  Commands before_next(const Queueing& queueing, std::vector<DeviceId> devices = {}) const;
  Commands last_of_device(DeviceId device) const;
  Commands last_of_all() const;

 private:
  /// The work of some streams.
  struct Latest {
    std::map<std::uint64_t, CommandPtr> by_stream;  // of those that are busy
    CommandPtr ended;                               // stands for the others'

    void add_to(Commands& commands) const;
  };
  struct DeviceStreams {
    CommandPtr last_default;
    Latest since_default;
    Latest unordered;
  };

  Task<> run(CommandPtr command, std::vector<DeviceId> devices, Queueing queueing, Task<> work);
  /// Where a device keeps the command until it ends, or null.
  Latest* list_for(DeviceId device, const Queueing& queueing);
  void retire(const CommandPtr& command, std::uint64_t stream, Latest& latest) const;

  Semaphore room_;
  std::vector<DeviceStreams> devices_;
  std::uint64_t streams_seen_ = 0;
  TaskGroup tasks_;
};

}  // namespace uvasim::driver
