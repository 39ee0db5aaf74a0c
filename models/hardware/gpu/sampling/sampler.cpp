// Following the work that is timed. skips.cpp has the rest.

#include "models/hardware/gpu/sampling/sampler.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace uvasim::gpu {
namespace {

constexpr double slices_in_a_spell = 3;
constexpr std::size_t most_slices = 8;
constexpr double least_effort_of_a_warp = 8;  // in a spell beside other grids
// A footprint's plan says how long it has to be timed, within these shares of a kernel's spell.
constexpr double least_footprint_share = 0.003;
constexpr double most_footprint_share = 0.3;
constexpr double minor_share = 0.1;
// A recorded launch with less than this share of its kernel's requests may have more error.
constexpr double small_share = 0.01;
constexpr double small_launch_leeway = 4;

}  // namespace

Sampler::Sampler(SharedParts& shared, UntimedCores& cores, GridControl& control)
    : shared_(shared),
      cores_(cores),
      control_(control),
      events_(shared.context.events()),
      sampling_(shared.context.sampling()),
      settings_(shared.context.environment().sim.sampling),
      meter_(shared.context,
             [own = shared.context.name() + "."](std::string_view name) {
               const bool is_own =
                   name.starts_with(own) && !Meter::is_of_links(name) && !contains(name, ".cache.");
               const bool is_of_cores = contains(name, ".l1_") || contains(name, ".l2_tlb.") ||
                                        name.ends_with(".issued_operations") ||
                                        name.ends_with(".shared_passes");
               return is_own        ? Meter::Reach::near
                      : is_of_cores ? Meter::Reach::none
                                    : Meter::Reach::far;
             }),
      tasks_(events_) {}

void Sampler::fit(Grid& grid) const {
  if (grid.source->footprint() == nullptr || shared_.context.functional()) return;
  const std::uint64_t blocks = FootprintPlan(cores_, grid).blocks_on_an_sm;
  grid.block_needs.registers =
      std::max(grid.block_needs.registers, shared_.settings.sm.registers / blocks);
}

void Sampler::begin(Grid& grid, Cycle start) {
  const KernelShape& shape = grid.source->shape();
  const FootprintKernel* footprint = grid.source->footprint();
  const std::size_t company = followed_.size() + control_.queued();
  Followed& own = followed_.emplace_back();
  own.grid = &grid;
  own.counted = count_among(sampling_.kernels_under_way);
  if (shape.may_wait || (footprint == nullptr && !shared_.context.sampled()))
    return restart_slices();

  own.spell = static_cast<double>(settings_.spell) * shared_.settings.sms;
  own.wanted_error = settings_.error;
  KernelKey key{shape.name, shape.block_threads, shape.timing_registers, grid.places, 0};
  bool is_far_footprint = false;
  if (footprint != nullptr) {
    const FootprintPlan plan(cores_, grid);
    is_far_footprint = plan.is_far;

    // One that the cache cannot hold is like any other of its kind, whatever ran before.
    key = {plan.outgrows_cache ? "" : shape.name, 0, 0, grid.places,
           2 * footprint->variant + (plan.is_far ? 1 : 0)};
    if (footprint->given.share_of_kin.value_or(1) < small_share)
      own.wanted_error *= small_launch_leeway;
    own.is_uniform = true;
    if (footprint->given.share_of_kin) own.kin = &kin_[{shape.name, plan.is_far}];

    own.warm_up = std::min(plan.warm_up, most_footprint_share * own.spell);
    own.spell = std::clamp(slices_in_a_spell * plan.slice, least_footprint_share * own.spell,
                           most_footprint_share * own.spell);
  } else {
    grid.regions = std::make_unique<RegionSet>();
  }

  own.rates = &rates_[key];
  own.launches = &launches_.try_emplace({key, std::bit_width(company)}, grid.places).first->second;

  if (on_sms().size() == 1) window_end_ = std::max(window_end_, shared_.now());
  own.faults_before = sampling_.faults_begun;
  own.is_sample = sampling_.faults_under_way == 0;
  own.origin = {.cycle = start, .busy = busy_, .readings = meter_.read()};
  own.resumed = own.origin;

  // One that has to be timed throughout meets its real company.
  std::optional<LaunchTable::Forecast> forecast;
  const auto is_timed = [&](const Followed& other) {
    return &other != &own && other.grid->mode == Grid::Mode::timed && other.launches == nullptr;
  };
  if (std::ranges::none_of(followed_, is_timed))
    forecast = own.launches->forecast(grid.blocks, own.wanted_error);
  const bool is_remote = forecast && forecast->launch.work.remote_sectors > 0;
  if (is_remote) hold_links();
  const bool is_known =
      forecast && !is_contended(is_remote, events_.now() - time_of(forecast->timing.cycles));
  // One of any length then goes at the rate of an earlier one, while others wait for their last
  // pages.
  const auto is_out_of_the_way = [&](const Followed& other) {
    return &other == &own || (other.is_uniform && other.grid->dispatched == other.grid->blocks);
  };
  const bool has_rate =
      !is_known && own.is_uniform && std::ranges::all_of(followed_, is_out_of_the_way) &&
      grid.blocks * (is_far_footprint ? 4 : 1) >= grid.places &&
      !is_contended(is_far_footprint, events_.now()) && (take_as_minor(own) || !own.rates->empty());
  if (!is_known && !has_rate) return restart_slices();

  grid.mode = Grid::Mode::untimed;
  grid.holds_turn = true;
  grid.first_dispatch = start;
  if (!is_known) {
    is_recalling_ = false;
    sliced_company_ = 1;
    ++in_stretches_;
    return events_.at(shared_.clock.time_of(start),
                      [this, &own] { tasks_.spawn(skip_stretch(own)); });
  }
  own.is_sample = false;
  events_.soon(
      [this, &own, known = std::move(*forecast)] { tasks_.spawn(skip_launch(own, known)); });
}

bool Sampler::take_as_minor(Followed& own) {
  Kin* kin = own.kin;
  if (kin == nullptr || kin->rates.empty()) return false;
  const double share = own.grid->source->footprint()->given.share_of_kin.value();
  if (kin->guessed_share + share > minor_share) return false;
  kin->guessed_share += share;
  own.rates = &kin->rates;
  own.is_sample = false;
  return true;
}

void Sampler::finish(Grid& grid) {
  const auto own = std::ranges::find(followed_, &grid, &Followed::grid);
  if (own == followed_.end()) return;
  if (own->launches != nullptr && !grid.fault) {
    LaunchTable::Launch launch = launch_of(grid);
    launch.has_faulted =
        own->faults_before != sampling_.faults_begun || sampling_.faults_under_way > 0;
    own->launches->note(launch);
    const bool is_remote = grid.work.remote_sectors > 0;
    const auto cycles = static_cast<double>(std::max<Cycle>(grid.end - own->origin.cycle, 1));
    if (own->is_sample && !launch.has_faulted &&
        !is_contended(is_remote, shared_.clock.time_of(own->origin.cycle))) {
      const double turn =
          static_cast<double>(own->turn_end.value_or(grid.end) - own->origin.cycle) / cycles;
      const double units = weight_of(grid.work) * static_cast<double>(own->company);
      own->launches->add(launch,
                         {cycles, std::clamp(turn, 0.0, 1.0), own->error / cycles,
                          meter_.since(own->origin.readings, units, Flow::kernel, is_remote)},
                         grid.work.sectors() * sector_bytes < 8 * shared_.settings.l2_cache.size);
    }
  }
  followed_.erase(own);
  if (followed_.empty()) link_use_.reset();
  restart_slices();
}

LaunchTable::Launch Sampler::launch_of(const Grid& grid) {
  const FootprintKernel* footprint = grid.source->footprint();
  return {grid.blocks, grid.work,
          footprint != nullptr ? footprint->bytes / (2 * MiB) : grid.regions->size()};
}

void Sampler::hold_links() {
  if (!link_use_) link_use_ = sampling_.links.join();
}

bool Sampler::is_contended(bool is_remote, Time since) const {
  return sampling_.inner_copies_under_way > 0 || (is_remote && !sampling_.links.is_alone(since));
}

void Sampler::note_window(Cycle begin, Cycle end) {
  // A whole service may lie between two windows.
  const bool is_faulting =
      std::exchange(faults_seen_, sampling_.faults_begun) != sampling_.faults_begun ||
      sampling_.faults_under_way > 0;
  busy_ += end - (was_faulting_ || is_faulting ? begin : std::min(begin, window_end_));
  window_end_ = end;
  was_faulting_ = is_faulting;
  if (is_faulting) ++faulting_windows_;
  if (std::exchange(shared_.has_left_device, false) && !followed_.empty()) hold_links();

  double slice = 0;
  bool may_skip = in_stretches_ == 0;
  for (Followed& own : followed_) {
    if (own.grid->mode != Grid::Mode::timed) continue;
    if (own.launches != nullptr && !own.turn_end) note_turn(own, end);
    may_skip = may_skip && own.rates != nullptr;
    slice = std::max({slice, own.spell / slices_in_a_spell, own.slices.empty() ? own.warm_up : 0});
  }
  if (!may_skip || slice == 0 || std::abs(effort_so_far() - slice_start_) < slice) return;
  slice_start_ = effort_so_far();
  end_slice(on_sms());
}

void Sampler::note_pauses() {
  for (Followed& own : followed_) {
    Grid& grid = *own.grid;
    if (grid.mode != Grid::Mode::pausing || grid.resident() > 0) continue;
    grid.mode = Grid::Mode::untimed;
    events_.at(shared_.clock.time_of(grid.end), [this, &own] { tasks_.spawn(skip_stretch(own)); });
  }
}

// The next grid can start once this one has no more blocks to, and there is room.
void Sampler::note_turn(Followed& own, Cycle now) {
  const Grid& grid = *own.grid;
  if (grid.dispatched < grid.blocks || !grid.paused.empty()) return;
  if (control_.has_room_for(grid)) own.turn_end = own.was_full ? now : grid.last_dispatch;
  own.was_full = true;
}

double Sampler::effort_so_far() const {
  const GpuCounters& counters = shared_.counters;
  return static_cast<double>(counters.operations() + counters.global_load_sectors +
                             counters.global_store_sectors) -
         static_cast<double>(shared_.unanswered_sectors);
}

std::vector<Sampler::Followed*> Sampler::on_sms() {
  std::vector<Followed*> timed;
  for (Followed& own : followed_) {
    if (own.grid->mode == Grid::Mode::timed) timed.push_back(&own);
  }
  return timed;
}

void Sampler::restart_slices() {
  slice_start_ = effort_so_far();
  const std::vector<Followed*> timed = on_sms();
  for (Followed* own : timed) {
    own->slices.clear();
    own->company = std::max(own->company, timed.size());
  }
}

Sampler::Point Sampler::point_of(Followed& own) {
  Grid& grid = *own.grid;
  const Grid::Standing standing = control_.survey(grid);
  // Queues that fill say nothing of a link's rate.
  const std::uint64_t unanswered =
      std::min(shared_.unanswered_sectors, grid.work.remote_sectors) / sliced_company_;
  return {grid.work,
          weight_of(grid.work) -
              weight_of({.load_sectors = unanswered, .remote_sectors = unanswered}) -
              static_cast<double>(std::min(standing.unissued, grid.work.warp_instructions)),
          grid.dispatched < grid.blocks ? grid.places * grid.block_needs.warps : standing.warps,
          window_end_,
          busy_,
          std::max(grid.end, window_end_) - window_end_,
          faulting_windows_,
          meter_.read()};
}

Character Sampler::character_of(const simt::Work& work, std::uint64_t warps,
                                bool is_faulting) const {
  return Character(work)
      .with(std::log(static_cast<double>(warps + 1)))
      .with(is_faulting ? 0.3 : 0)
      .with(std::log(static_cast<double>(sliced_company_)));
}

// All grids that share the SMs are skipped together, since each one's rate holds only beside the
// others.
void Sampler::end_slice(const std::vector<Followed*>& timed) {
  sliced_company_ = timed.size();
  bool is_worth_it = true;
  for (Followed* own : timed) {
    own->slices.push_back(point_of(*own));
    if (own->slices.size() > most_slices + 1) own->slices.erase(own->slices.begin());
    const Grid& grid = *own->grid;
    const std::uint64_t reserve = reserve_of(*own);
    is_worth_it = is_worth_it && !grid.fault &&
                  (reserve == 0 || grid.dispatched + 2 * reserve < grid.blocks) &&
                  !is_contended(grid.work.remote_sectors > own->slices.front().work.remote_sectors,
                                shared_.clock.time_of(own->slices.front().cycle));
  }
  if (!is_worth_it) return;
  std::vector<RateTable::Sample> samples;
  for (Followed* own : timed) {
    std::optional<RateTable::Sample> sample = sample_of(*own, own->slices.size() > most_slices);
    if (!sample) return;
    samples.push_back(std::move(*sample));
  }
  is_recalling_ = false;
  for (std::size_t index = 0; index < timed.size(); ++index) {
    Followed& own = *timed[index];
    const Point& first = own.slices.front();
    const Point& last = own.slices.back();
    const double stalling =
        static_cast<double>(last.cycle - first.cycle) / static_cast<double>(last.busy - first.busy);
    if (own.kin != nullptr && own.rates != &own.kin->rates) own.kin->rates.add(samples[index], 0);
    own.rates->add(std::move(samples[index]), 2.5 * own.wanted_error * stalling);
    own.timed_effort = std::max(effort_of(last.work - own.resumed.work), own.spell);
    ++in_stretches_;
    control_.pause(*own.grid);
  }
}

// The later half of the slices must agree, as far as the run's time depends on them.
std::optional<RateTable::Sample> Sampler::sample_of(Followed& own, bool must_end) {
  if (own.slices.size() < 3) return std::nullopt;
  const std::span<const Point> points = std::span(own.slices).subspan((own.slices.size() - 2) / 3);
  std::vector<double> rates;
  for (std::size_t index = 1; index < points.size(); ++index) {
    const double weight = points[index].weight - points[index - 1].weight;
    if (weight <= 0) return std::nullopt;
    rates.push_back(points[index].cycles_since(points[index - 1]) / weight);
  }
  const Point& first = points.front();
  const Point& last = points.back();
  const double busy = last.cycles_since(first);
  const double error =
      2 * SampleMean(rates).variation / std::sqrt(static_cast<double>(rates.size()));
  if (!must_end && error * busy > 2 * own.wanted_error *
                                      std::max(busy, static_cast<double>(last.cycle - first.cycle)))
    return std::nullopt;
  const simt::Work work = last.work - first.work;
  // One that its company starves would keep that rate for a whole round, long after the company.
  if (sliced_company_ > 1 && !own.is_uniform &&
      effort_of(work) < least_effort_of_a_warp * static_cast<double>(last.warps))
    return std::nullopt;
  const double weight = last.weight - first.weight;
  return RateTable::Sample{
      character_of(work, last.warps, last.faulting_windows > first.faulting_windows), busy / weight,
      error, own.grid->id,
      meter_.since(first.readings, weight * static_cast<double>(sliced_company_), Flow::kernel,
                   work.remote_sectors > 0)};
}

// A last wave of short blocks is timed, for the way in which the launch ends.
std::uint64_t Sampler::reserve_of(const Followed& own) const {
  const Grid& grid = *own.grid;
  if (grid.retired == 0 || grid.dispatched == grid.blocks || own.is_uniform) return 0;
  const double wave =
      effort_of(grid.work) / static_cast<double>(grid.retired) * static_cast<double>(grid.places);
  return wave < own.spell / 2 ? grid.places : 0;
}

}  // namespace uvasim::gpu
