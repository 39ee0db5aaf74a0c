#include "models/frontends/scenario/scenario_runner.hpp"

#include "models/frontends/scenario/inspector.hpp"
#include "models/hardware/common/machine_fault.hpp"

namespace uvasim::frontend {

ScenarioRunner::ScenarioRunner(Environment& environment, const scenario::Scenario& scenario,
                               std::vector<driver::HostProcess> processes, Result& result)
    : events_(environment.events),
      result_(result),
      workload_(environment, scenario, std::move(processes), result),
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
  events_.soon([this] { tasks_.spawn(start_threads()); });
}

void ScenarioRunner::finish(bool was_stopped) {
  for (const Fault& unseen : workload_.processes.front().take_unseen_faults())
    workload_.log.fail(unseen);
  if (in_foreground_ > 0 && !was_stopped && !workload_.log.has_failed()) {
    workload_.log.fail({.kind = FaultKind::deadlock,
                        .device = workload_.buffers.name_of(std::nullopt),
                        .message = "the host waits for work that can never end"});
  }
  workload_.log.finish();
  result_.buffers = workload_.buffers.report();
  for (const scenario::Buffer& buffer : workload_.scenario.buffers) {
    const auto is_it = [&](const BufferResult& each) {
      return each.name == buffer.name && each.memory == "managed";
    };
    if (buffer.page_size.value_or(base_page_size) != base_page_size &&
        std::ranges::any_of(result_.buffers, is_it))
      result_.notes.push_back("The page_size of '" + buffer.name +
                              "' is not felt: managed pages are 4 KiB.");
  }
  workload_.latencies.finish(result_);
  workload_.traces.report(result_);
}

std::optional<std::vector<std::byte>> ScenarioRunner::contents_of(scenario::BufferIndex index) {
  const driver::BufferPtr& buffer = workload_.buffers[index];
  if (!buffer || buffer->halves.empty()) return std::nullopt;
  const Inspected subject{&workload_.buffers.process_of(index), buffer->newest_pieces()};
  if (!subject.is_allocated()) return std::nullopt;
  std::vector<std::byte> bytes(subject.bytes());
  subject.read(0, bytes);
  return bytes;
}

std::string ScenarioRunner::describe_progress(const std::string& activity) const {
  const std::string& read = workload_.traces.progress();
  return read + (read.empty() || activity.empty() ? "" : ", ") + activity;
}

Task<> ScenarioRunner::start_threads() {
  try {
    Task<> placing = is_one_shot() ? one_shot_.begin() : workload_.buffers.place_declared();
    co_await placing;
  } catch (const MachineFault& error) {
    workload_.log.fail(error.fault);
    co_return;
  }
  for (std::size_t index = 0; index < threads_.size() && !workload_.log.has_failed(); ++index) {
    ThreadRunner& thread = threads_[index];
    tasks_.spawn(workload_.scenario.threads[index].background ? thread.run()
                                                              : run_in_foreground(thread));
  }
}

Task<> ScenarioRunner::run_in_foreground(ThreadRunner& thread) {
  co_await thread.run();
  if (in_foreground_ == 1 && is_one_shot() && !workload_.log.has_failed()) {
    try {
      co_await one_shot_.end();
    } catch (const MachineFault& error) {
      workload_.log.fail(error.fault);
    }
  }
  // The end comes behind whatever else waited for the same work.
  if (--in_foreground_ == 0) events_.soon([this] { events_.stop(); });
}

}  // namespace uvasim::frontend
