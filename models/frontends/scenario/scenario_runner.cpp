#include "models/frontends/scenario/scenario_runner.hpp"

#include "models/common/machine_fault.hpp"

namespace uvasim::frontend {

ScenarioRunner::ScenarioRunner(Environment& environment, const scenario::Scenario& scenario,
                               driver::Driver& driver, Result& result)
    : events_(environment.events),
      result_(result),
      workload_(environment, scenario, driver, result),
      tasks_(events_) {
  const Context context(environment, "scenario");
  for (const scenario::Thread& thread : scenario.threads) {
    threads_.emplace_back(context, workload_, static_cast<std::uint32_t>(threads_.size()));
    if (!thread.background) ++in_foreground_;
  }
  // A thread in the background may be cut short.
  if (in_foreground_ == threads_.size()) workload_.log.reserve(scenario.step_count);
}

void ScenarioRunner::start() {
  events_.soon([this] { start_threads(); });
}

void ScenarioRunner::finish() {
  const driver::Hardware& hardware = workload_.driver.hardware;
  for (driver::DeviceId id = 0; id < hardware.devices.size(); ++id) {
    Registers* device = hardware.registers(id);
    if (device == nullptr) continue;
    if (std::optional<Fault> unseen = device->take_fault()) workload_.log.fail(*unseen);
  }
  if (in_foreground_ > 0 && !workload_.log.has_failed()) {
    workload_.log.fail({.kind = FaultKind::deadlock,
                        .device = workload_.buffers.name_of(std::nullopt),
                        .message = "the host waits for work that can never end"});
  }
  workload_.log.finish();
  result_.buffers = workload_.buffers.report();
  workload_.latencies.finish(result_);
  workload_.traces.report(result_);
}

std::optional<std::vector<std::byte>> ScenarioRunner::contents_of(scenario::BufferIndex index) {
  Buffer& buffer = workload_.buffers[index];
  if (buffer.is_freed || buffer.instances.empty()) return std::nullopt;
  driver::MemoryManager& memory = workload_.buffers.process_of(buffer).memory;
  const std::optional<driver::Place> start =
      memory.spaces().find(workload_.buffers.newest(buffer, std::nullopt).pointer());
  if (!start) return std::nullopt;
  std::vector<std::byte> bytes(buffer.bytes);
  memory.read(*start->allocation, start->offset, bytes);
  return bytes;
}

std::string ScenarioRunner::describe_progress(const std::string& activity) const {
  const std::string& read = workload_.traces.progress();
  return read + (read.empty() || activity.empty() ? "" : ", ") + activity;
}

void ScenarioRunner::start_threads() {
  try {
    workload_.buffers.place_initial();
  } catch (const MachineFault& error) {
    workload_.log.fail(error.fault);
    return;
  }
  for (std::size_t index = 0; index < threads_.size() && !workload_.log.has_failed(); ++index) {
    ThreadRunner& thread = threads_[index];
    tasks_.spawn(workload_.scenario.threads[index].background ? thread.run()
                                                              : run_in_foreground(thread));
  }
}

Task<> ScenarioRunner::run_in_foreground(ThreadRunner& thread) {
  co_await thread.run();
  // The end comes behind whatever else waited for the same work.
  if (--in_foreground_ == 0) events_.soon([this] { events_.stop(); });
}

}  // namespace uvasim::frontend
