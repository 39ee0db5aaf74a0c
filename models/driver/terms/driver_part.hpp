#pragma once

#include "models/driver/terms/driver_settings.hpp"
#include "models/driver/terms/hardware.hpp"
#include "models/driver/terms/observer.hpp"
#include "models/driver/terms/program_hooks.hpp"

namespace uvasim::driver {

class ActivityLog;
class SystemMemory;

/// What the driver's parts all work with. Each is given it by its owner, and derives from it.
class DriverPart {
 public:
  DriverPart(const Context& context, const DriverSettings& settings, const Hardware& hardware,
             const Observers& observers, const AllHooks& hooks, ActivityLog& log,
             SystemMemory& system)
      : context_(context),
        settings_(settings),
        hardware_(hardware),
        observers_(observers),
        hooks_(hooks),
        log_(log),
        system_(system) {}

  /// For how long nothing may seem to go on although something does: between a call and its work,
  /// while a poll sleeps, or in an external device's model, which tells no one.
  Time patience(Time poll_interval) const {
    return 100us + (hardware_.has_unseen_work() ? EventQueue::longest_silence : Time::zero()) +
           2 * (settings_.submit_latency + settings_.completion_latency + poll_interval);
  }

 protected:
  const Context& context_;
  EventQueue& events_ = context_.events();
  const DriverSettings& settings_;
  const Hardware& hardware_;
  const Observers& observers_;
  const AllHooks& hooks_;
  ActivityLog& log_;
  SystemMemory& system_;
};

}  // namespace uvasim::driver
