#include "models/frontends/scenario/latencies.hpp"

#include <algorithm>

namespace uvasim::frontend {
namespace {

std::vector<Time> times_of(const Result& result, const std::string& name,
                           Time StepResult::*moment) {
  std::vector<Time> times;
  for (const StepResult& step : result.steps) {
    if (step.name == name) times.push_back(step.*moment);
  }
  std::ranges::sort(times);
  return times;
}

}  // namespace

Latencies::Latencies(Environment& environment, std::span<const scenario::LatencyProbe> probes)
    : context_(environment, "latency"), probes_(probes) {
  for (const scenario::LatencyProbe& probe : probes) record_of(probe.name);
}

std::function<void(Time)> Latencies::for_transfers_of(const std::string& step) {
  return [this, &times = record_of(step).times](Time time) {
    if (context_.events().now() - time >= since_) times.add(time);
  };
}

std::uint32_t Latencies::begin_round(std::uint32_t thread, bool follows_one) {
  if (!probes_.empty()) return 0;
  if (follows_one && last_rounds_.contains(thread)) rounds_[last_rounds_[thread]].is_whole = true;
  last_rounds_[thread] = rounds_.size();
  rounds_.push_back({context_.events().now(), context_.events().now()});
  return static_cast<std::uint32_t>(rounds_.size());
}

void Latencies::reset() {
  since_ = context_.events().now();
  for (auto& entry : records_) entry.second.times = {};
}

void Latencies::finish(Result& result) {
  for (const scenario::LatencyProbe& probe : probes_) {
    const std::vector<Time> starts = times_of(result, probe.from, &StepResult::prepared_from);
    const std::vector<Time> ends = times_of(result, probe.to, &StepResult::end);
    for (std::size_t nth = 0; nth < std::min(starts.size(), ends.size()); ++nth) {
      if (starts[nth] >= since_) record_of(probe.name).times.add(ends[nth] - starts[nth]);
    }
  }
  for (const StepResult& step : result.steps) {
    if (step.round > 0)
      rounds_[step.round - 1].end = std::max(rounds_[step.round - 1].end, step.end);
  }
  for (const Round& round : rounds_) {
    if (round.is_whole && round.start >= since_)
      record_of("repetition").times.add(round.end - round.start);
  }
  view::Table table{
      {{"of"}, {"count", true}, {"median", true}, {"99th percentile", true}, {"longest", true}}};
  for (auto& [name, record] : records_) {
    record.count = record.times.count();
    record.median = record.times.at(50);
    record.tail = record.times.at(99);
    record.longest = record.times.at(100);
    table.rows.push_back({{name, std::to_string(record.count), format_time(record.median),
                           format_time(record.tail), format_time(record.longest)}});
  }
  if (!table.rows.empty() && !result.functional)
    result.sections.push_back({"Latencies", {std::move(table)}});
}

Latencies::Record& Latencies::record_of(const std::string& name) {
  const auto [entry, is_new] = records_.try_emplace(name);
  Record& record = entry->second;
  if (is_new) {
    const Context own = context_ / name;
    own.add_statistic("count", record.count, "Pairs of steps, or transfers, that were timed");
    own.add_statistic("p50_ns", record.median, "The median of their times");
    own.add_statistic("p99_ns", record.tail, "Their 99th percentile");
    own.add_statistic("max_ns", record.longest, "The longest");
  }
  return record;
}

}  // namespace uvasim::frontend
