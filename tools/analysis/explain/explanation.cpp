#include "tools/analysis/explain/explanation.hpp"

#include <fmt/format.h>

#include "models/driver/driver.hpp"
#include "models/frontends/scenario/thread_runner.hpp"
#include "models/machine/session.hpp"
#include "tools/analysis/explain/address_views.hpp"
#include "tools/analysis/explain/probe.hpp"

namespace uvasim::explain {
namespace {

template <class... Actions>
bool is_one_of(const scenario::Step& step) {
  return (std::holds_alternative<Actions>(step.action) || ...);
}

bool changes_mappings(const scenario::Step& step) {
  return is_one_of<scenario::Alloc, scenario::Free, scenario::Register, scenario::Peer,
                   scenario::Advise, scenario::Prefetch>(step);
}

/// A machine that makes one access, and keeps a journal of it.
class Inquiry {
 public:
  Inquiry(const scenario::Scenario& scenario, const Question& question)
      : scenario_(scenario),
        question_(question),
        session_(scenario, {.journal = &journal_}),
        workload_(environment_, scenario, driver::processes_of(driver_), steps_),
        tasks_(environment_.events) {}

  Explanation run() {
    environment_.events.soon([this] { tasks_.spawn(inquire()); });
    session_.run();
    if (!steps_.faults.empty()) explanation_.fault = steps_.faults.front();
    return std::move(explanation_);
  }

 private:
  Task<> inquire() {
    const driver::Side side = workload_.buffers.side_of(question_.node);
    explanation_.title = fmt::format("{} {} {} on {}, design {}", driver_.hardware.name_of(side),
                                     question_.is_write ? "writes" : "reads", describe_byte(),
                                     scenario_.platform.name, scenario_.design);
    try {
      co_await workload_.buffers.place_declared();
      co_await change_mappings();
      if (!workload_.log.has_failed()) co_await follow_access(side);
    } catch (const MachineFault& error) {
      explanation_.fault = error.fault;
    }
    environment_.events.stop();
  }

  std::string describe_byte() const {
    if (!question_.buffer) return fmt::format("{:#x}", question_.offset);
    const auto offset = static_cast<std::int64_t>(question_.offset);
    return fmt::format("{} {} {}", scenario_.buffers[*question_.buffer].name,
                       offset < 0 ? '-' : '+', std::abs(offset));
  }

  Task<> change_mappings() {
    for (std::uint32_t thread = 0; thread < scenario_.threads.size(); ++thread) {
      frontend::ThreadRunner& runner =
          runners_.emplace_back(Context(environment_, "scenario"), workload_, thread);
      driver::Streams& streams = driver_.processes[scenario_.threads[thread].process].streams;
      scenario::StepCursor cursor(scenario_.threads[thread].steps);
      while (const scenario::Step* step = cursor.next()) {
        if (!step->name.empty() && step->name == question_.before_step) co_return;
        if (!changes_mappings(*step)) continue;
        follow_name(*step);
        co_await runner.run_step(*step);
        const driver::Commands queued = streams.last_of_all();
        for (const driver::CommandPtr& command : queued) co_await command->done.wait();
        if (workload_.log.has_failed()) co_return;
      }
    }
  }

  // Several steps may allocate one name.
  void follow_name(const scenario::Step& step) {
    const auto* alloc = std::get_if<scenario::Alloc>(&step.action);
    if (alloc != nullptr && question_.buffer &&
        scenario_.buffers[alloc->buffer].name == scenario_.buffers[*question_.buffer].name) {
      question_.buffer = alloc->buffer;
    }
  }

  /// Only the asking side is given a half of a mirrored buffer; the others show what there is.
  driver::Pointer pointer_on(driver::Side side) {
    if (!question_.buffer) return {side, {question_.offset}};
    const driver::BufferPtr& buffer = workload_.buffers[*question_.buffer];
    if (!buffer) return {std::nullopt, {question_.offset}};
    const auto own = buffer->halves.find(side);
    return ((own != buffer->halves.end() ? own->second : buffer->first()).start + question_.offset)
        .pointer();
  }

  Task<> follow_access(driver::Side side) {
    const std::size_t owner = question_.buffer ? scenario_.buffers[*question_.buffer].process : 0;
    driver::Process& process = driver_.processes[owner];
    driver::HostThread host(workload_.processes[owner], 0);
    driver::Placement placement(host);
    if (question_.buffer && workload_.buffers[*question_.buffer]) {
      co_await placement.half_on(workload_.buffers[*question_.buffer], side);
    }
    const driver::Pointer pointer = pointer_on(side);
    const AddressViews views(driver_.hardware, process.memory);
    const ViewOfByte own = views.view_from(side, pointer);
    explanation_.address = own.pointer;

    Probe& probe = probe_.emplace(environment_, driver_, process);
    for (const char* name : {"cold", "warm"}) {
      if (explanation_.fault) break;
      journal_.hops.clear();
      try {
        co_await probe.access(side, pointer, question_.is_write);
      } catch (const MachineFault& error) {
        explanation_.fault = error.fault;
      }
      explanation_.attempts.push_back({name, journal_.hops});
    }

    views.add_fields(side, own, explanation_);
    explanation_.views.push_back(views.view_from(std::nullopt, pointer_on(std::nullopt)));
    for (driver::DeviceId device = 0; device < driver_.hardware.devices.size(); ++device) {
      explanation_.views.push_back(views.view_from(device, pointer_on(device)));
    }
  }

  const scenario::Scenario& scenario_;
  Question question_;
  Journal journal_;
  Session session_;
  Environment& environment_ = session_.environment;
  driver::Driver& driver_ = session_.driver;
  Result steps_;
  frontend::Workload workload_;
  std::deque<frontend::ThreadRunner> runners_;
  std::optional<Probe> probe_;
  Explanation explanation_;
  TaskGroup tasks_;
};

}  // namespace

Time Attempt::time() const {
  Time total{};
  for (const Hop& hop : hops) total += hop.time;
  return total;
}

Explanation explain_access(const scenario::Scenario& scenario, const Question& question) {
  return Inquiry(scenario, question).run();
}

}  // namespace uvasim::explain
