#include "tools/analysis/report/timeline/span_log.hpp"

#include <algorithm>

namespace uvasim::report {
namespace {

Span merged(Span first, const Span& second) {
  const Time busy = first.busy() + second.busy();
  if (first.name != second.name) {
    first.name = first.kind == second.kind && first.name != "various" && second.name != "various"
                     ? name_of(first.kind)
                     : "various";
  }
  if (second.busy() > first.busy()) first.kind = second.kind;
  first.start = std::min(first.start, second.start);
  first.end = std::max(first.end, second.end);
  first.idle = std::max(first.end - first.start - busy, Time::zero());
  first.bytes += second.bytes;
  first.faults += second.faults;
  first.count += second.count;
  first.thread.reset();
  return first;
}

}  // namespace

void SpanLog::add(const std::string& group, const std::string& name, Span span, std::size_t lanes) {
  std::vector<std::vector<Span>>& own = track_of(group, name).lanes;
  auto lane =
      std::ranges::find_if(own, [&](const auto& each) { return each.back().end <= span.start; });
  if (lane == own.end()) {
    if (own.size() < lanes) {
      own.emplace_back();
      ++lanes_;
    }
    lane = own.end() - 1;
  }
  const Time now = span.end;
  append(*lane, std::move(span));
  if (spans_ > limit_ + lanes_) coarsen(now);
}

Track& SpanLog::track_of(const std::string& group, const std::string& name) {
  auto& places = places_[group];
  const std::string& kept =
      places.size() < tracks_per_group || places.contains(name) ? name : "others";
  const auto [place, is_new] = places.try_emplace(kept, tracks_.size());
  if (is_new) tracks_.push_back({group, kept});
  return tracks_[place->second];
}

void SpanLog::append(std::vector<Span>& lane, Span span) {
  while (!lane.empty() &&
         (lane.back().end > span.start || span.end - lane.back().start < resolution_)) {
    span = merged(std::move(lane.back()), span);
    lane.pop_back();
    --spans_;
  }
  lane.push_back(std::move(span));
  ++spans_;
}

void SpanLog::coarsen(Time now) {
  resolution_ = std::max({resolution_, now / static_cast<std::int64_t>(4 * limit_), Time{1}});
  while (spans_ > limit_ * 3 / 4 + lanes_) {
    resolution_ *= 2;
    spans_ = 0;
    for (Track& track : tracks_) {
      for (std::vector<Span>& lane : track.lanes) {
        for (Span& span : std::exchange(lane, {})) append(lane, std::move(span));
      }
    }
  }
}

}  // namespace uvasim::report
