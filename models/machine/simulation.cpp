#include "models/machine/simulation.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <utility>

#include "models/frontends/cuda/program_runner.hpp"
#include "models/frontends/scenario/scenario_runner.hpp"
#include "models/machine/contradictions.hpp"
#include "models/machine/session.hpp"
#include "models/machine/unfelt_settings.hpp"
#include "sim/base/lookup.hpp"
#include "sim/base/result/miss_curves.hpp"
#include "sim/formats/cuda/stand_in.hpp"
#include "sim/host/host_memory.hpp"
#include "sim/host/input_watcher.hpp"
#include "sim/host/interruption.hpp"

namespace uvasim {
namespace {

constexpr auto progress_interval = 200ms;

void note_contradictions(const scenario::Scenario& scenario, Result& result) {
  const std::vector<std::string> contradictions = contradictions_of(scenario);
  if (contradictions.empty()) return;
  result.notes.push_back(
      fmt::format("The settings override the design: {}.", fmt::join(contradictions, "; ")));
}

/// A platform that lists no features does not say what its hardware had.
void note_assumptions(const scenario::Scenario& scenario, Result& result) {
  const std::vector<std::string>& features = scenario.platform.features;
  for (const std::string& need : scenario.design_needs) {
    if (!features.empty() && !is_among(need, features)) result.assumed.push_back(need);
  }
  if (result.assumed.empty()) return;
  result.notes.push_back(fmt::format("The design {} assumes {}, which the real {} lacked.",
                                     scenario.design, fmt::join(result.assumed, " and "),
                                     scenario.platform.name));
}

/// A functional run's times are only nominal.
void drop_times(Result& result) {
  result.time = {};
  result.breakdown.clear();
  result.limiting.reset();
  result.bottleneck.clear();
  for (StepResult& step : result.steps) step.start = step.end = {};
  for (LinkUse& link : result.links) link.upstream_busy = link.downstream_busy = {};
  for (Statistic& statistic : result.stats) {
    if (auto* time = std::get_if<double>(&statistic.value)) *time = 0;
  }
}

void read_contents(const scenario::Scenario& scenario, frontend::ScenarioRunner& runner,
                   std::map<std::string, std::vector<std::byte>>& contents) {
  const auto wanted = std::exchange(contents, {});
  for (scenario::BufferIndex index = 0; index < scenario.buffers.size(); ++index) {
    const std::string& name = scenario.buffers[index].name;
    if (!wanted.contains(name)) continue;
    if (auto bytes = runner.contents_of(index)) contents[name] = std::move(*bytes);
  }
}

}  // namespace

void check(const scenario::Scenario& scenario) {
  const MachineSettings settings(scenario.platform);
  if (!scenario.program) return;
  cuda::inspect_program(scenario.program->command.front(), scenario.program->where);
  for (const auto& library : cuda::stand_in_libraries()) note_ingredient(library);
}

Result simulate(const scenario::Scenario& scenario, const RunOptions& options) try {
  Result result{.name = scenario.name,
                .platform = scenario.platform.name,
                .design = scenario.design,
                .functional = options.functional,
                .is_one_shot = scenario.lifetime == scenario::Lifetime::one_shot,
                .config = scenario.config};
  note_contradictions(scenario, result);
  note_assumptions(scenario, result);

  Session session(scenario, {options.functional, nullptr, options.observers, options.threads});
  Environment& environment = session.environment;
  Machine& machine = session.machine;
  driver::Driver& driver = session.driver;
  driver.observers.notify(&driver::Observer::on_start,
                          driver::ObservedRun{scenario, environment, machine, driver});
  frontend::ScenarioRunner runner(environment, scenario, driver::processes_of(driver), result);
  std::optional<runtime::ProgramRunner> program;
  const int output = options.lends_standard_output ? STDOUT_FILENO : STDERR_FILENO;
  if (scenario.program) {
    program.emplace(*scenario.program, driver::HostProcess(driver, 0), result,
                    runtime::ProgramRunner::Terminal{output, options.before_program_turn});
  }
  driver.hooks.usual.output = [output](const std::string& text, bool is_error) {
    dprintf(is_error ? STDERR_FILENO : output, "%s", text.c_str());
  };

  EventQueue& events = environment.events;
  environment.stall.may_end = [&](Time since) {
    const Time patience = driver.shared.patience(driver.log.longest_poll_interval);
    return driver.log.quiet_time() < patience || events.now() - since < patience ||
           (program && program->may_yet_store(since));
  };
  const auto progress = [&] {
    const std::uint64_t done = program ? program->steps_done() : runner.steps_done();
    const double behind = static_cast<double>(done) + machine.share_of_kernels_done();
    return Progress{
        options.functional ? Time::zero() : events.now(),
        done,
        scenario.step_count,
        runner.describe_progress(machine.describe_progress()),
        static_cast<double>(program ? program->steps_issued() : scenario.step_count) - behind,
        behind,
        !options.functional && environment.sim.fidelity != Fidelity::sampled};
  };
  events.set_heartbeat([&, last = std::chrono::steady_clock::now()]() mutable {
    throw_if_interrupted();
    watch_host_memory();
    if (program) program->look_for_calls();
    const auto now = std::chrono::steady_clock::now();
    if (!options.on_progress || now - last < progress_interval) return;
    last = now;
    options.on_progress(progress());
  });
  try {
    if (program) {
      program->run([&] { session.run(); });
    } else {
      runner.start();
      session.run();
      runner.finish();
      if (options.contents != nullptr) read_contents(scenario, runner, *options.contents);
    }
  } catch (const Interrupted&) {
    const Progress last = progress();
    if (!program) runner.finish(true);
    result.status = Status::stopped;
    result.notes.push_back(fmt::format(
        "The run was stopped after {}{}{}. The figures are of that much.",
        count_of(last.steps_done, "step"), last.activity.empty() ? "" : ", in ", last.activity));
  }
  session.end();

  result.time = events.now();
  if (!options.functional && (environment.sim.fidelity == Fidelity::sampled ||
                              environment.sampling.estimated() > Time::zero())) {
    const Time error = environment.sampling.error_of(result.time);
    result.interval = {result.time - std::min(error, result.time), result.time + error};
  }
  result.links = machine.link_use();
  result.stats = environment.statistics.snapshot();
  driver.log.report(result);
  add_miss_curves(result);
  driver.observers.notify(&driver::Observer::on_finish, result);
  note_unfelt_settings(scenario, environment.statistics, driver.pager.has_adopted(), result);
  if (options.functional) drop_times(result);
  return result;
} catch (const sc_core::sc_report& report) {
  throw InputError({}, "an external device's model stopped the run: {}", report.what());
}

}  // namespace uvasim
