#pragma once

#include <deque>
#include <utility>
#include <vector>

#include "models/driver/allocation/call_costs.hpp"
#include "models/driver/copies/bus_traffic.hpp"
#include "models/driver/flags/flags.hpp"
#include "models/driver/launches/launcher.hpp"
#include "models/driver/streams/streams.hpp"

namespace uvasim::driver {

struct Buffer;
struct Driver;

/// What the driver keeps for one process. Its threads call through a HostThread each.
struct Process {
  Process(Driver& driver, Pasid pasid);

  MemoryManager memory;
  CopyPlanner planner;
  Copier copier;
  BusTraffic traffic;
  Flags flags;
  Launcher launcher;
  std::vector<std::shared_ptr<Buffer>> exposed;  // those whose addresses may lie in memory
  Semaphore in_place_turn;  // the faults of needless copies are taken one at a time, as by a thread
  Streams streams;          // last, since its tasks refer to the rest
};

/// The operating system and the devices' drivers.
struct Driver {
  Driver(const Context& driver, DriverSettings given, Hardware parts, std::size_t process_count,
         std::vector<Observer*> watching = {})
      : context(driver),
        settings(std::move(given)),
        hardware(std::move(parts)),
        pace(context.events()),
        observers{std::move(watching), &pace},
        log(context, observers, pace),
        system(context, settings, hardware),
        shared(context, settings, hardware, observers, hooks, log, system),
        costs(shared),
        pager(shared) {
    while (processes.size() < process_count) {
      processes.emplace_back(*this, static_cast<Pasid>(processes.size()));
    }
  }

  const Context context;
  const DriverSettings settings;
  const Hardware hardware;
  HostPace pace;
  const Observers observers;
  AllHooks hooks;
  ActivityLog log;
  SystemMemory system;
  const DriverPart shared;
  const CallCosts costs;
  Pager pager;
  std::deque<Process> processes;
};

inline Process::Process(Driver& driver, Pasid pasid)
    : memory(driver.shared, driver.pager, pasid),
      planner(driver.shared, memory.spaces()),
      copier(driver.shared, memory),
      traffic(driver.shared, memory, copier),
      flags(driver.shared, memory, traffic),
      launcher(driver.shared, memory),
      in_place_turn(driver.context.events(), 1),
      streams(driver.shared) {}

}  // namespace uvasim::driver
