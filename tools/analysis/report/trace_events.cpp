#include "tools/analysis/report/trace_events.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ostream>
#include <utility>

#include "tools/analysis/report/json.hpp"

namespace uvasim::report {
namespace {

constexpr int timeline_version = 1;

std::int64_t whole_nanoseconds(Time time) { return (time.count() + 500) / 1000; }

std::string microseconds(std::int64_t nanoseconds) {
  return fmt::format("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000);
}

std::string timestamp(Time time) { return microseconds(whole_nanoseconds(time)); }

/// A group of tracks is a process to the viewer, and a lane is a thread.
class EventWriter {
 public:
  explicit EventWriter(std::ostream& out) : out_(out) {}

  void write(const Track& track) {
    const int process = process_of(track.group);
    for (std::size_t lane = 0; lane < track.lanes.size(); ++lane) {
      const int thread = ++last_id_;
      const std::string place = fmt::format(R"("pid":{},"tid":{})", process, thread);
      describe("thread", place,
               lane == 0 ? track.name : fmt::format("{} ({})", track.name, lane + 1));
      const std::vector<Span>& spans = track.lanes[lane];
      for (std::size_t index = 0; index < spans.size(); ++index) {
        // Perfetto may read a start as a nanosecond early, and drops spans that overlap.
        const Time end = spans[index].end;
        write(place, spans[index],
              index + 1 < spans.size() ? std::min(end, spans[index + 1].start - 1ns) : end);
      }
    }
  }

  void write(const Series& series, Time interval, Time end) {
    constexpr std::array<const char*, 3> groups{"links", "TLBs", "busy parts"};
    const int process = process_of(groups.at(static_cast<std::size_t>(series.kind)));
    const std::string name = json_string(series.name);
    const auto count = [&](Time time, double value) {
      event(fmt::format(R"("ph":"C","name":{},"pid":{},"ts":{},"args":{{"{}":{:.5g}}})", name,
                        process, timestamp(time), unit_of(series), value));
    };
    const std::vector<double> rates = rates_of(series, interval);
    for (std::size_t index = 0; index < rates.size(); ++index) {
      if (index == 0 || rates[index] != rates[index - 1]) {
        count(interval * static_cast<std::int64_t>(index), rates[index]);
      }
    }
    count(end, 0);
  }

  void write(const Fault& fault, Time time) {
    event(fmt::format(
        R"("ph":"i","s":"g","name":"{}","pid":{},"tid":0,"ts":{},"args":{{"message":{}}})",
        name_of(fault.kind), process_of("host"), timestamp(time), json_string(fault.message)));
  }

 private:
  void write(const std::string& place, const Span& span, Time end) {
    const std::int64_t duration =
        whole_nanoseconds(std::max(end, span.start)) - whole_nanoseconds(span.start);
    std::vector<std::string> arguments;
    if (span.bytes > 0) arguments.push_back(fmt::format(R"("bytes":{})", span.bytes));
    if (span.faults > 0) arguments.push_back(fmt::format(R"("faults":{})", span.faults));
    if (span.count > 1) {
      arguments.push_back(
          fmt::format(R"("count":{},"busy_ns":{})", span.count, to_nanoseconds(span.busy())));
    }
    event(fmt::format(R"("ph":"X","name":{},"cat":"{}",{},"ts":{},"dur":{},"args":{{{}}})",
                      json_string(span.title()), name_of(span.kind), place, timestamp(span.start),
                      microseconds(duration), fmt::join(arguments, ",")));
  }

  int process_of(const std::string& group) {
    const auto [entry, is_new] = processes_.try_emplace(group, last_id_ + 1);
    if (is_new) describe("process", fmt::format(R"("pid":{})", ++last_id_), group);
    return entry->second;
  }

  void describe(std::string_view kind, const std::string& place, const std::string& name) {
    event(fmt::format(R"("ph":"M","name":"{}_name",{},"args":{{"name":{}}})", kind, place,
                      json_string(name)));
    event(fmt::format(R"("ph":"M","name":"{}_sort_index",{},"args":{{"sort_index":{}}})", kind,
                      place, last_id_));
  }

  void event(const std::string& members) {
    out_ << std::exchange(separator_, ",\n{") << members << '}';
  }

  std::ostream& out_;
  std::string_view separator_ = "\n{";
  std::map<std::string, int> processes_;
  int last_id_ = 0;
};

}  // namespace

void write_trace_events(std::ostream& out, const Result& result, const Timeline& timeline) {
  out << R"({"traceEvents":[)";
  EventWriter writer(out);
  for (const Track& track : timeline.tracks) writer.write(track);
  for (const Series& series : timeline.series) writer.write(series, timeline.interval, result.time);
  for (const Fault& fault : result.faults) writer.write(fault, result.time);
  out << fmt::format(
      "\n"
      R"(],"displayTimeUnit":"ns","otherData":{{"version":{},"name":{},"platform":{},"design":{},)"
      R"("resolution_ns":{},"interval_ns":{}}}}})"
      "\n",
      timeline_version, json_string(result.name), json_string(result.platform),
      json_string(result.design), to_nanoseconds(timeline.resolution),
      to_nanoseconds(timeline.interval));
}

}  // namespace uvasim::report
