#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "models/driver/terms/observer.hpp"
#include "sim/base/result/cause.hpp"

namespace uvasim::driver {

/// Follows the chain of waits that decides when the run ends, to find how much of it is driver
/// calls. Those may overlap with the devices' work, and still be all that the devices wait for.
class HostPace final : public Observer {
 public:
  explicit HostPace(const EventQueue& events) : events_(events) {}

  void on_queue(std::uint32_t thread, const CommandPtr& command,
                const std::vector<DeviceId>& devices, const Queueing& queueing) override;
  void on_command_start(const CommandPtr& command) override;
  void on_command_end(const CommandPtr& command) override;
  void on_host_wait(std::uint32_t thread, const Commands& commands) override;
  void on_host_work(std::uint32_t thread, Activity activity, Time start) override;

  void note_spent(Limit limit, Time time) { spent_[limit] += time; }
  void start_anew();
  /// On the chain up to now.
  Time calls() const { return std::max(last_.calls - forgotten_, Time::zero()); }
  /// Divides a time in driver calls as all calls were divided. The greatest first.
  std::vector<Cause> causes_of(Time time) const;

 private:
  /// The end of a chain.
  struct Link {
    Time end = Time::min();
    Time calls{};
  };
  struct Thread {
    Time calls{};
    Time awaited{};  // on the chain of the last to end of what it waited for
  };

  Thread& thread_at(std::uint32_t index);

  const EventQueue& events_;
  std::vector<Thread> threads_;
  Link last_command_;
  Link last_;
  Time forgotten_{};
  std::map<Limit, Time> spent_;
};

}  // namespace uvasim::driver
