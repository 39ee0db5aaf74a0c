#include "models/frontends/trace/replay.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "models/frontends/trace/regions.hpp"
#include "sim/formats/scenario/traces.hpp"

namespace uvasim::frontend {

TraceTotals::TraceTotals(const Context& trace) {
  trace.add_statistic("records", records, "Replayed, in the units of `skip` and `limit`");
  trace.add_statistic("kernels", kernels, "In the traces");
  trace.add_statistic("copies", copies, "In the traces, without fills and migrations");
  trace.add_statistic("copy_bytes", copy_bytes, "Of those copies, as recorded");
  trace.add_statistic("migrated_bytes", migrated_bytes, "Of a profile's migrations, as recorded");
  trace.add_statistic("unknown_instructions", unknown_instructions,
                      "Warp instructions whose opcode was not known");
  trace.add_statistic("maps", maps, "Mappings for DMA, as recorded");
  trace.add_statistic("unmaps", unmaps, "Their ends, also of those that began before the trace");
  trace.add_statistic("mapping_ns", mapping_time,
                      "What those two took of the cores in the simulation");
  trace.add_statistic("copy_ns", copy_time, "What the traces' copies took in the simulation");
  trace.add_statistic("host_ns", host_time,
                      "A profile's host time during which none of its work was under way");
  trace.add_statistic("recorded_ns", recorded_time, "What the traces took when they were recorded");
}

Replay::Replay(const scenario::Trace& step, const Parts& parts)
    : step_(step),
      host_(parts.host),
      process_(host_.process()),
      placement_(host_),
      events_(process_.events()),
      totals_(parts.totals),
      scenario_(parts.scenario),
      device_(side_of(scenario::processors_for(step, scenario_.platform).chosen)),
      work_(events_, fmt::format("trace {}", parts.number + 1)) {}

trace::Source& Replay::open_source() {
  reading_ = trace::Reading({step_.skip, step_.limit}, [this](const std::string& progress) {
    totals_.progress = progress;
    events_.beat();
  });
  step_.source->stop_keeping();
  return *step_.source;
}

Task<driver::CommandPtr> Replay::run(driver::StreamPtr stream) {
  const Time start = events_.now();
  work_.begin(driver::last_of(stream));
  ++runs_;
  co_await issue();
  totals_.records += reading_.taken();
  totals_.progress.clear();

  const driver::Queueing queueing{stream, work_.last(), true};
  if (!stream || process_.device_count() == 0) {
    co_await host_.wait_for(queueing.after);
    co_await end_run(start);
    co_return nullptr;
  }
  Task call = host_.enqueue({}, {device_.value_or(0)}, queueing, end_run(start));
  co_return co_await call;
}

Task<> Replay::end_run(Time start) {
  simulated_ += events_.now() - start;
  work_.throw_any_fault();
  co_return;
}

void Replay::report(Result& result) const {
  const std::string file = std::filesystem::path(step_.source->name()).filename().string();
  std::string summary = fmt::format("{} is {}", file, trace::describe(step_.format));
  if (!reading_.extent().empty()) summary += ": " + reading_.extent();
  if (runs_ > 1) summary += fmt::format(", replayed {} times", runs_);

  view::Section section{"Trace", {view::Paragraph{summary + "."}}};
  describe(result, section);
  section.say(fmt::format("{}", fmt::join(reading_.notes(), " ")));
  result.sections.push_back(std::move(section));
}

view::Table::Row Replay::compare_times(std::vector<std::string> cells, Time recorded,
                                       Time simulated) {
  cells.push_back(format_time(recorded));
  cells.push_back(format_time(simulated));
  cells.push_back(recorded > Time::zero()
                      ? fmt::format("{:.2f}x", to_nanoseconds(simulated) / to_nanoseconds(recorded))
                      : "");
  return {std::move(cells)};
}

}  // namespace uvasim::frontend
