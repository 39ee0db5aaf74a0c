#include <algorithm>
#include <cmath>

#include "tools/analysis/report/html/run_figures.hpp"
#include "tools/analysis/report/phrases.hpp"

namespace uvasim::report::html {
namespace {

constexpr std::size_t most_parts_shown = 8;

Json span_json(const Span& span) {
  return {to_nanoseconds(span.start),
          to_nanoseconds(span.end),
          name_of(span.kind),
          span.title(),
          span.bytes,
          span.faults,
          to_nanoseconds(span.busy())};
}

Json track_json(const Track& track) {
  return {{"group", track.group},
          {"name", track.name},
          {"lanes",
           list_json(track.lanes, [](const auto& lane) { return list_json(lane, span_json); })}};
}

}  // namespace

Json timeline_figure(const Result& result, const Profile& profile) {
  const Timeline& timeline = profile.timeline;
  const auto series_json = [&](const Series& series) -> Json {
    constexpr std::array<const char*, 3> groups{"links", "TLB misses", "busy parts"};
    const auto shortened = [](double rate) -> Json { return std::round(rate * 1e6) / 1e6; };
    return {{"group", groups.at(static_cast<std::size_t>(series.kind))},
            {"name", series.name},
            {"unit", unit_of(series)},
            {"rates", list_json(rates_of(series, timeline.interval), shortened)}};
  };
  return {{"time", to_nanoseconds(result.time)},
          {"interval", to_nanoseconds(timeline.interval)},
          {"resolution", to_nanoseconds(timeline.resolution)},
          {"tracks", list_json(timeline.tracks, track_json)},
          {"series", list_json(timeline.series, series_json)}};
}

Json breakdown_figure(const Result& result) {
  const auto row = [&](const TimeShare& share) -> Json {
    const std::string_view name = describe(share.activity);
    return {{"name", name},
            {"parts", Json::array({Json::array({name, to_nanoseconds(share.time)})})},
            {"note", percent(fraction_of(share.time, result.window()))}};
  };
  std::vector<TimeShare> shares = result.breakdown;
  std::erase_if(shares, [](const TimeShare& share) { return share.activity == Activity::warm_up; });
  return {{"name", "Where the time went"},
          {"title", "time"},
          {"unit", "ns"},
          {"rows", list_json(shares, row)}};
}

Json busiest_parts_figure(const Result& result, const Profile& profile) {
  std::vector<std::pair<double, std::string>> parts;
  for (const Series& series : profile.timeline.series) {
    if (series.kind != Series::Kind::busy_nanoseconds) continue;
    parts.emplace_back(fraction_of(from_nanoseconds(series.in_window), result.window()),
                       series.name);
  }
  std::sort(parts.rbegin(), parts.rend());
  parts.resize(std::min(parts.size(), most_parts_shown));
  const auto row = [](const auto& part) -> Json {
    return {{"name", part.second},
            {"parts", Json::array({Json::array({"busy", 100 * part.first})})},
            {"note", percent(part.first)}};
  };
  return {{"name", "The busiest parts"},
          {"title", "busy (% of the run)"},
          {"most", 100},
          {"rows", list_json(parts, row)}};
}

}  // namespace uvasim::report::html
