// The work that a Sampler does not time.

#include <algorithm>
#include <cmath>

#include "models/hardware/gpu/sampling/sampler.hpp"

namespace uvasim::gpu {
namespace {

// A launch with this much more work than was expected goes on as any other.
constexpr double surprising_growth = 1.3;
// Faults are served in earnest, but come in another order than from the SMs.
constexpr double error_of_waits = 0.1;
constexpr double error_in_company = 0.05;
// Filling the SMs and emptying them takes no longer.
constexpr double longest_ramps = 8000;

}  // namespace

void Sampler::count_estimate(Followed& own, double cycles, double error) {
  sampling_.add_estimate(time_of(cycles), error);
  own.error += cycles * error;
}

Task<> Sampler::skip_launch(Followed& own, LaunchTable::Forecast forecast) {
  Grid& grid = *own.grid;
  const Time origin = shared_.clock.time_of(own.origin.cycle);
  const double expected = weight_of(forecast.launch.work) + 1;
  const bool was_remote = forecast.launch.work.remote_sectors > 0;
  const double least_error = followed_.size() + control_.queued() > 1 ? error_in_company : 0;
  events_.at(origin + time_of(forecast.timing.turn * forecast.timing.cycles), [this, id = grid.id] {
    for (Followed& each : followed_) {
      if (each.grid->id == id && !each.turn_end) control_.pass_turn(*each.grid);
    }
  });

  UntimedGrid untimed(cores_, grid);
  bool is_surprise = false;
  while (!untimed.is_over() && !is_surprise) {
    const Meter::Readings before = meter_.read();
    const UntimedGrid::Round round = untimed.run({});
    meter_.top_up(before, forecast.timing.readings, weight_of(round.work), Flow::kernel);
    const double done = weight_of(grid.work) / expected;
    if (grid.work.remote_sectors > 0) hold_links();
    is_surprise = !untimed.is_over() && (round.has_waited || done > surprising_growth);
    if (untimed.is_over()) break;
    const bool is_crowded = is_contended(was_remote, origin);
    if (is_surprise && !round.has_waited) own.launches->note_surprise();
    is_surprise = is_surprise || is_crowded;
    if (is_surprise) count_estimate(own, done * forecast.timing.cycles, 0.5);
    co_await events_.until(origin + time_of((is_surprise ? done : 0.9 * std::min(done, 1.0)) *
                                            forecast.timing.cycles));
    control_.look_after(grid, [&] { return untimed.sources(); });
  }
  if (!is_surprise && !grid.fault) {
    const LaunchTable::Timing timing = own.launches->estimate(launch_of(grid));
    count_estimate(own, timing.cycles, std::hypot(timing.error, least_error));
    co_await events_.until(origin + time_of(timing.cycles));
    control_.look_after(grid, [] { return std::vector<BlockSource*>(); });
  }
  own.turn_end = shared_.now();
  co_await return_to_sms(own, untimed);
}

// A launch fills and empties the SMs once, however often it is timed. This is what the last spell
// has paid for that.
double Sampler::ramps_of(const Followed& own) const {
  if (own.slices.empty()) return 0;
  const simt::Work timed = own.grid->work - own.resumed.work;
  const Point& last = own.slices.back();
  const bool was_faulting = last.faulting_windows > own.slices.front().faulting_windows;
  const double steady =
      own.rates->estimate(character_of(timed, last.warps, was_faulting), own.grid->id).rate *
      weight_of(timed);
  return std::clamp(static_cast<double>(busy_ - own.resumed.busy) - steady, 0.0, longest_ramps);
}

Task<> Sampler::skip_stretch(Followed& own) {
  Grid& grid = *own.grid;
  double credit = ramps_of(own);
  const double end =
      own.is_uniform ? HUGE_VAL : effort_of(grid.work) + own.rates->gap() * own.timed_effort;
  const std::uint64_t reserve = reserve_of(own);
  const std::size_t queued = grid.dispatched < grid.blocks ? 0 : control_.queued();
  const std::uint64_t resident = grid.paused.size();
  const Time start = events_.now();
  UntimedGrid untimed(cores_, grid);
  while (!untimed.is_over() && !is_recalling_) {
    const std::uint64_t dispatched = grid.dispatched;
    const Meter::Readings before = meter_.read();
    const UntimedGrid::Round round = untimed.run(
        {true, reserve, static_cast<std::uint64_t>(std::max(own.spell, effort_of(grid.work) / 16)),
         own.faults_before != sampling_.faults_begun});
    if (round.work.remote_sectors > 0) hold_links();
    if (const double weight = weight_of(round.work); weight > 0) {
      const Character character = character_of(round.work, round.warps, round.has_waited);
      const RateTable::Estimate estimate = own.rates->estimate(character, grid.id);
      const double cycles = estimate.rate * weight;
      meter_.top_up(before, *estimate.readings, weight, Flow::kernel);
      count_estimate(own, cycles,
                     std::hypot(estimate.error, sliced_company_ > 1 ? error_in_company : 0));
      // A few blocks say little of what all are like.
      const bool is_minor = own.kin != nullptr && own.rates == &own.kin->rates;
      if (!is_minor && effort_of(round.work) >= own.spell / 256)
        is_recalling_ |= own.rates->is_news(character, estimate);
      co_await events_.sleep(time_of(std::max(cycles - credit, 0.0)));
      credit = std::max(credit - cycles, 0.0);
    }
    if (grid.dispatched > dispatched) grid.last_dispatch = shared_.now();
    const Cycle waiting_since = shared_.now();
    co_await untimed.await_answers(reserve);
    count_estimate(own, static_cast<double>(shared_.now() - waiting_since), error_of_waits);
    shared_.context.note_new_phase();
    control_.look_after(grid, [&] { return untimed.sources(); });

    const bool has_room =
        grid.dispatched == grid.blocks &&
        (control_.queued() > queued || (queued > 0 && grid.resident() < resident));
    if (own.is_uniform && grid.dispatched == grid.blocks) control_.pass_turn(grid);
    is_recalling_ |= (has_room && !own.is_uniform) || effort_of(grid.work) >= end ||
                     (reserve > 0 && grid.dispatched + reserve >= grid.blocks) ||
                     is_contended(round.work.remote_sectors > 0, start);
  }
  // The rates of the others held only beside it.
  if (sliced_company_ > 1 || !untimed.is_over()) is_recalling_ = true;
  co_await return_to_sms(own, untimed);
  --in_stretches_;
}

Task<> Sampler::return_to_sms(Followed& own, UntimedGrid& untimed) {
  co_await untimed.give_back();
  if (on_sms().empty()) window_end_ = std::max(window_end_, shared_.now());
  own.resumed = {.work = own.grid->work, .busy = busy_};
  control_.resume(*own.grid);
  restart_slices();
}

}  // namespace uvasim::gpu
