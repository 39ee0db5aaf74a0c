#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>

#include "models/hardware/common/repeated_work.hpp"
#include "models/hardware/gpu/sampling/character.hpp"

namespace uvasim::gpu {

/// How long whole launches of one kernel take. Those that are alike form a group, which is timed
/// until its mean is known.
class LaunchTable {
 public:
  /// All that is seen of a launch without timing it.
  struct Launch {
    std::uint64_t blocks = 0;
    simt::Work work;
    std::uint64_t regions = 0;
    bool has_faulted = false;
  };
  struct Timing {
    double cycles = 0;
    double turn = 0;           // the share of those after which another grid can start
    double error = 0;          // as a share
    Meter::Readings readings;  // for each unit of weight
  };
  struct Forecast {
    Launch launch;
    Timing timing;
  };

  /// `places` is how many of its blocks the GPU holds.
  explicit LaunchTable(std::uint64_t places) : places_(places) {}

  /// Nothing if the launch has to be timed. It is taken to be like the last of about its size.
  std::optional<Forecast> forecast(std::uint64_t blocks, double wanted_error);
  /// For a launch that was skipped on a forecast, which may have been wrong.
  Timing estimate(const Launch& launch);
  void note_surprise();
  void note(const Launch& launch);
  /// The first that `feels_cold_caches` counts for nothing.
  void add(const Launch& launch, Timing timing, bool feels_cold_caches);

 private:
  struct Sample {
    Character character;
    double size = 0;
    Timing timing;
    bool was_cold = false;
  };
  struct Group {
    Timing timing;
    std::size_t samples = 0;
    double error_of_mean = 1;
    double variation = 0;
  };

  static Character character_of(const Launch& launch);
  static int class_of(std::uint64_t blocks);
  double size_of(const Launch& launch) const;
  Group group_of(const Launch& launch, double reach) const;

  std::uint64_t places_;
  std::deque<Sample> samples_;
  std::map<int, Launch> latest_;  // by the class of their size
  Rechecks rechecks_;
  std::uint64_t surprises_ = 0;
  std::uint64_t owed_ = 0;  // launches that are to be timed because of those
};

}  // namespace uvasim::gpu
