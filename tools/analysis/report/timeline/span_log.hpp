#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "tools/analysis/report/timeline/timeline.hpp"

namespace uvasim::report {

/// Keeps a bounded number of spans. When there are too many, it merges ever longer stretches of
/// short ones; their counts, bytes and busy times still add up.
class SpanLog {
 public:
  static constexpr std::size_t tracks_per_group = 64;
  static constexpr std::size_t lanes_per_track = 16;

  explicit SpanLog(std::size_t limit = 20'000) : limit_(limit) {}

  /// Spans come as they end. One that finds all of the track's `lanes` taken joins the last.
  void add(const std::string& group, const std::string& name, Span span,
           std::size_t lanes = lanes_per_track);

  Time resolution() const { return resolution_; }
  std::vector<Track> take() { return std::move(tracks_); }

 private:
  Track& track_of(const std::string& group, const std::string& name);
  void append(std::vector<Span>& lane, Span span);
  void coarsen(Time now);

  std::size_t limit_;
  std::size_t spans_ = 0;
  std::size_t lanes_ = 0;
  Time resolution_{};
  std::vector<Track> tracks_;
  std::map<std::string, std::map<std::string, std::size_t>> places_;  // by group and name
};

}  // namespace uvasim::report
