#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "models/hardware/gpu/sampling/footprint_plan.hpp"
#include "models/hardware/gpu/sampling/launch_table.hpp"
#include "models/hardware/gpu/sampling/rate_table.hpp"
#include "models/hardware/gpu/untimed/grid_control.hpp"
#include "models/hardware/gpu/untimed/untimed_grid.hpp"
#include "sim/transport/task_group.hpp"

namespace uvasim::gpu {

/// Chooses which of a GPU's work is timed, and lets the time of the rest pass by estimate. A launch
/// that is like earlier ones is skipped whole. Any other starts on the SMs, and if it is long, it
/// goes on in stretches without them, between which it is timed for a spell.
class Sampler {
 public:
  Sampler(SharedParts& shared, UntimedCores& cores, GridControl& control);

  /// Before the grid waits for its turn. A footprint may get fewer places.
  void fit(Grid& grid) const;
  /// As the grid's first block is to start. It may then be untimed.
  void begin(Grid& grid, Cycle start);
  /// After each window, and again once the SMs have settled.
  void note_window(Cycle begin, Cycle end);
  void note_pauses();
  void finish(Grid& grid);

 private:
  /// A grid's progress at one time.
  struct Point {
    simt::Work work;
    double weight = 0;  // without what has not been issued
    std::uint64_t warps = 0;
    Cycle cycle = 0;
    Cycle busy = 0;
    Cycle backlog = 0;  // until the stores that it has made are done
    std::uint64_t faulting_windows = 0;
    Meter::Readings readings;

    double cycles_since(const Point& earlier) const {
      return std::max(
          static_cast<double>(busy + backlog) - static_cast<double>(earlier.busy + earlier.backlog),
          1.0);
    }
  };
  /// All footprints that were recorded from one kernel.
  struct Kin {
    RateTable rates;
    double guessed_share = 0;  // of those that took the rate of others unlike them
  };
  struct Followed {
    Grid* grid = nullptr;
    ScopeGuard counted;
    RateTable* rates = nullptr;  // these two are null if it has to be timed
    LaunchTable* launches = nullptr;
    Kin* kin = nullptr;
    double spell = 0;         // in effort, as is the next
    double warm_up = 0;       // before the first slice
    double wanted_error = 0;  // as a share
    bool is_uniform = false;  // as a footprint is, so that one rate holds for all of it

    Point origin;
    std::uint64_t faults_before = 0;
    std::size_t company = 1;  // the most grids that were timed at once
    bool is_sample = true;
    bool was_full = false;  // the GPU, when its last block had started
    std::optional<Cycle> turn_end;
    double error = 0;  // of its estimates so far, in cycles

    Point resumed;              // when it last came to the SMs
    std::vector<Point> slices;  // the ends of those since, but for the first, which warms up
    double timed_effort = 0;    // of its last spell
  };
  using KernelKey =
      std::tuple<std::string, std::uint32_t, std::uint32_t, std::uint64_t, std::uint64_t>;

  // sampler.cpp

  /// Whether it is so little of its kernel's work that any rate of that will do.
  static bool take_as_minor(Followed& own);
  Point point_of(Followed& own);
  Character character_of(const simt::Work& work, std::uint64_t warps, bool is_faulting) const;
  static LaunchTable::Launch launch_of(const Grid& grid);
  std::vector<Followed*> on_sms();
  void restart_slices();
  void note_turn(Followed& own, Cycle now);
  void end_slice(const std::vector<Followed*>& timed);
  std::optional<RateTable::Sample> sample_of(Followed& own, bool must_end);
  std::uint64_t reserve_of(const Followed& own) const;
  /// Whether work that it would contend with is under way.
  bool is_contended(bool is_remote, Time since) const;
  void hold_links();
  double effort_so_far() const;

  // skips.cpp
  Task<> skip_launch(Followed& own, LaunchTable::Forecast forecast);
  Task<> skip_stretch(Followed& own);
  double ramps_of(const Followed& own) const;
  void count_estimate(Followed& own, double cycles, double error);
  Task<> return_to_sms(Followed& own, UntimedGrid& untimed);
  Time time_of(double cycles) const { return shared_.clock.time_of(static_cast<Cycle>(cycles)); }

  SharedParts& shared_;
  UntimedCores& cores_;
  GridControl& control_;
  EventQueue& events_;
  Sampling& sampling_;
  const SamplingSettings& settings_;
  Meter meter_;

  std::map<KernelKey, RateTable> rates_;
  std::map<std::pair<KernelKey, int>, LaunchTable>
      launches_;                                     // by how many grids it has for company
  std::map<std::pair<std::string, bool>, Kin> kin_;  // by whether they are far
  std::list<Followed> followed_;
  std::optional<ScopeGuard> link_use_;

  Cycle window_end_ = 0;
  Cycle busy_ = 0;  // the time in which the SMs did not all wait for the driver
  bool was_faulting_ = false;
  std::uint64_t faults_seen_ = 0;
  std::uint64_t faulting_windows_ = 0;
  double slice_start_ = 0;  // in effort
  std::size_t sliced_company_ = 1;
  std::size_t in_stretches_ = 0;
  bool is_recalling_ = false;  // those, since one of them has to be timed
  TaskGroup tasks_;
};

}  // namespace uvasim::gpu
