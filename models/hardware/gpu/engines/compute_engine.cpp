#include "models/hardware/gpu/engines/compute_engine.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/hardware/common/machine_fault.hpp"
#include "models/hardware/gpu/untimed/functional_run.hpp"

namespace uvasim::gpu {
namespace {

// What holds a long kernel up may change as it goes.
constexpr unsigned windows_per_phase = 256;

// Nothing that an SM causes may come back to an SM within one window.
Cycle window_cycles_of(const Context& gpu, const GpuSettings& settings) {
  if (gpu.exact()) return 1;
  const Cycle quickest = std::min(settings.l2_cache.latency.cycles(settings.clock),
                                  settings.launch.block_latency.cycles(settings.clock));
  return std::clamp<Cycle>(quickest, 1, Calendar<LineRequest>::max_cycles);
}

}  // namespace

ComputeEngine::ComputeEngine(const sc_core::sc_module_name& name, const Context& gpu,
                             const GpuSettings& settings, MemorySystem& memory, GpuMmu& mmu,
                             BusInterface& bus, DirectPort& direct, RecentUses& recent)
    : sc_module(name),
      events_(gpu.events()),
      window_cycles_(window_cycles_of(gpu, settings)),
      node_users_(gpu.node_users()),
      to_l2_("to_l2", events_),
      remote_(gpu, settings.remote, bus, direct,
              settings.clock.time_of(static_cast<double>(window_cycles_)),
              [this](Time time) { run_window_at(shared_.clock.cycle_at(time) + 1); }),
      atomics_(settings, remote_, mmu.uses()),
      shared_{gpu,
              settings,
              GpuClock(settings.clock),
              memory.extent(),
              to_l2_,
              memory,
              mmu,
              remote_,
              atomics_,
              [this] { run_window_at(shared_.now() + 1); }},
      watchdog_(shared_.cycles(settings.watchdog)),
      multiprocessors_(settings.sms),
      dispatcher_(settings,
                  [this](unsigned id) {
                    const auto& sm = multiprocessors_[id].sm;
                    return sm ? sm->free_resources() : SmResources::of_sm(shared_.settings.sm);
                  }),
      untimed_(shared_, direct, recent, bus),
      sampler_(shared_, untimed_, *this),
      functional_runs_(events_) {
  to_l2_.out.bind(memory.add_port());
  to_l2_.sideband.flow = Flow::kernel;
  shared_.counters.add_to(gpu, settings);

  Users& users = shared_.counters.users;
  gpu.add_wait(Limit::tlb_misses, gpu.own("TLB misses and their walks"), users, missing_);
  gpu.add_wait(Limit::sm_accesses, "the room for accesses under way in " + gpu.own("SMs"), users,
               full_);
  gpu.add_wait(Limit::sm_latency, "the latency of " + gpu.own("instructions and memory"), users,
               running_);
  gpu.add_holdup(Limit::launch, "the latency of starting and ending " + gpu.own("kernels"), users,
                 [this] { return launching_; });
}

void ComputeEngine::note_launching(Latency latency) {
  if (!grids_.empty()) return;
  const Time from = std::max(launching_until_, events_.now());
  launching_until_ = std::max(from, events_.now() + latency.time(shared_.settings.clock));
  launching_ += launching_until_ - from;
}

Task<> ComputeEngine::run(KernelSource& kernel, const PageTable& table, bool is_preloaded) {
  shared_.counters.users.note_for_good(Flow::kernel);
  const ScopeGuard running = running_.wait(events_);
  const Latency start =
      is_preloaded ? Latency::of_cycles(0) : shared_.settings.launch.start_latency;
  note_launching(start);
  co_await events_.sleep(start.time(shared_.settings.clock));
  ++shared_.counters.kernels;
  Grid& grid = grids_.emplace_back();
  grid.id = ++grids_started_;
  grid.source = &kernel;
  grid.table = &table;
  grid.block_needs = SmResources::of_block(shared_.settings.sm, kernel.shape());
  grid.blocks = kernel.shape().blocks;
  sampler_.fit(grid);
  grid.cluster_blocks = kernel.shape().cluster_blocks;
  const std::uint64_t per_sm = SmResources::of_sm(shared_.settings.sm).room_for(grid.block_needs);
  grid.places =
      ClusterGroups(shared_.settings).room_for(grid.cluster_blocks, per_sm) * grid.cluster_blocks;
  kernel.add_watchers(grid.watchers);
  grid.unstarted = {{0, grid.blocks}};
  grid.start = grid.end = shared_.now();
  dispatcher_.add(grid);
  run_window_at(grid.start + 1);

  const auto fault =
      co_await answer<std::optional<Fault>>([&grid](auto done) { grid.done = done; });
  if (fault) throw MachineFault(*fault);
}

void ComputeEngine::invalidate_tlbs(SpaceId space, VirtualAddress address, std::uint64_t bytes) {
  for (const Multiprocessor& each : multiprocessors_) {
    if (each.sm) each.sm->lsu.forget_remote_lines();
  }
  untimed_.pages.invalidate(space, address, bytes);
}

std::string ComputeEngine::describe_progress() const {
  if (grids_.empty()) return "";
  const Grid& grid = grids_.front();
  return fmt::format("{}: {} of {} blocks", grid.source->shape().name, grid.retired, grid.blocks);
}

double ComputeEngine::share_done() const {
  double done = 0;
  for (const Grid& grid : grids_) {
    // A wave's blocks end close together, so the first to do so speaks for more than itself.
    if (grid.retired > 0)
      done += static_cast<double>(grid.retired + grid.dispatched) /
              static_cast<double>(2 * grid.blocks);
  }
  return done;
}

ComputeEngine::Multiprocessor& ComputeEngine::multiprocessor(unsigned id) {
  Multiprocessor& each = multiprocessors_[id];
  if (each.sm) return each;
  each.id = id;
  each.sm = std::make_unique<Sm>(shared_, id,
                                 [this, id](Cycle cycle) { dispatcher_.note_vacancy(id, cycle); });
  each.issue = std::make_unique<WarpSchedulers>(shared_, *each.sm);
  return each;
}

void ComputeEngine::run_window_at(Cycle cycle) {
  cycle = std::max(cycle, simulated_until_);
  if (cycle >= next_window_) return;
  next_window_ = cycle;
  events_.at(shared_.clock.time_of(cycle), [this, cycle] {
    if (next_window_ == cycle) run_window(cycle);  // unless an earlier one took its place
  });
}

// The SMs hear of other nodes' answers only between windows, which are thus kept short beside them.
Cycle ComputeEngine::next_window_cycles() const {
  constexpr Cycle windows_per_round_trip = 8;
  const Time round_trip = remote_.round_trip();
  if (round_trip == Time::max()) return window_cycles_;
  return std::clamp<Cycle>(shared_.clock.cycle_at(round_trip) / windows_per_round_trip, 1,
                           window_cycles_);
}

void ComputeEngine::run_window(Cycle begin) {
  const Cycle end = simulated_until_ = begin + next_window_cycles();
  next_window_ = never;
  remote_.deliver(shared_.clock.time_of(begin + (end - begin) / 2));
  stop_faulted_grids(begin);
  dispatch(begin, end);

  calendar_.open(begin);
  run_sms(begin, end);
  calendar_.drain(
      [this](Cycle cycle, const LineRequest& request) {
        multiprocessors_[request.sm].sm->lsu.serve(request, cycle);
      },
      [this](const LineRequest& request) { multiprocessors_[request.sm].sm->lsu.foresee(request); },
      [this](const LineRequest& request) { multiprocessors_[request.sm].sm->approach(request); });

  remote_.send();

  sampler_.note_window(begin, end);
  Cycle next = settle();
  sampler_.note_pauses();
  const Time next_answer = remote_.next_answer();
  if (next_answer != Time::max()) next = std::min(next, shared_.clock.cycle_at(next_answer) + 1);
  if (const auto placement = dispatcher_.next()) {
    next = std::min(next, placement->start);
  }
  finish_grids();
  note_waits();
  for (const Grid& grid : grids_) {
    if (grid.mode == Grid::Mode::untimed) continue;
    if (grid.fault && !grid.cancelled) next = end;
    if (next != never) next = std::min(next, deadline_of(grid));
  }
  run_window_at(next);
}

void ComputeEngine::stop_faulted_grids(Cycle now) {
  for (Grid& grid : grids_) {
    if (grid.mode == Grid::Mode::queued || grid.mode == Grid::Mode::untimed) continue;
    check_limits(grid, now, [&] {
      std::vector<BlockSource*> blocks;
      for (const Multiprocessor* each : active_) each->sm->add_blocks_of(grid, blocks);
      return blocks;
    });
    if (!grid.fault || grid.cancelled) continue;
    grid.cancelled = true;
    for (Multiprocessor* each : active_) each->sm->cancel(grid);
  }
}

void ComputeEngine::check_limits(Grid& grid, Cycle now,
                                 const std::function<std::vector<BlockSource*>()>& blocks) {
  if (now >= deadline_of(grid)) {
    grid.fail({.kind = FaultKind::watchdog,
               .message = fmt::format(
                   "kernel {} ran longer than {}.watchdog, {}, with {} of its {} blocks done",
                   grid.source->shape().name, shared_.context.name(),
                   format_time(shared_.settings.watchdog.time(shared_.settings.clock)),
                   grid.retired, grid.blocks)});
  }
  StuckWatch& watch = stuck_watches_.at(grid.id);
  if (!grid.fault && watch.is_due(now)) watch.look(grid, blocks(), now, events_.now());
}

void ComputeEngine::begin_grid(Grid& grid, Cycle start) {
  grid.mode = Grid::Mode::timed;
  grid.first_dispatch = start;
  stuck_watches_.try_emplace(grid.id, shared_.context.environment().stall, start);
  if (!shared_.context.functional()) return sampler_.begin(grid, start);
  grid.mode = Grid::Mode::untimed;
  grid.holds_turn = true;
  events_.soon([this, &grid] { functional_runs_.spawn(run_functionally(untimed_, *this, grid)); });
}

void ComputeEngine::dispatch(Cycle begin, Cycle end) {
  for (;;) {
    const auto placement = dispatcher_.next();
    if (!placement || placement->start >= end) return;
    Grid& grid = *placement->grid;
    const Cycle start = std::max(begin, placement->start);
    if (grid.mode == Grid::Mode::queued) begin_grid(grid, start);
    if (grid.mode != Grid::Mode::timed) continue;
    untimed_.recent.warm_cache();
    for (unsigned left = placement->blocks; left > 0; --left) {
      Multiprocessor& target = multiprocessor(dispatcher_.take());
      target.sm->admit(grid, grid.last_dispatch = start);
      if (!std::exchange(target.is_active, true)) active_.push_back(&target);
    }
  }
}

Cycle ComputeEngine::settle() {
  Cycle next = never;
  std::erase_if(active_, [&](Multiprocessor* each) {
    Cycle& idle_until = shared_.idle_until[each->id];
    if (idle_until == 0) {
      each->due = std::min({each->issue->settle(), each->sm->next_due()});
      each->sm->report();
      each->is_active = !each->sm->is_empty();
      idle_until = std::min(each->due, each->sm->idle_limit());
    }
    next = std::min(next, each->due);
    return !each->is_active;
  });
  return next;
}

void ComputeEngine::finish_grids() {
  const std::size_t ended = std::erase_if(grids_, [this](Grid& grid) {
    if (!grid.is_over()) return false;
    dispatcher_.remove(grid);
    sampler_.finish(grid);
    stuck_watches_.erase(grid.id);
    if (const FootprintKernel* footprint = grid.source->footprint();
        footprint != nullptr && !grid.fault)
      grid.end = std::max(
          grid.end, grid.first_dispatch + shared_.clock.cycle_at(footprint->given.least_time));
    events_.at(
        shared_.clock.time_of(grid.end + shared_.cycles(shared_.settings.launch.end_latency)),
        [done = std::move(grid.done), fault = std::move(grid.fault)] { done(fault); });
    return true;
  });
  if (ended > 0) note_launching(shared_.settings.launch.end_latency);
}

void ComputeEngine::note_waits() {
  std::uint64_t warps = 0;
  for (const Grid& grid : grids_) {
    if (grid.mode != Grid::Mode::untimed) warps += grid.resident() * grid.block_needs.warps;
  }
  const auto full = std::ranges::count_if(
      active_, [](const Multiprocessor* each) { return each->sm->lsu.is_full(); });
  missing_.set(shared_.counters.parked_accesses, warps, events_.now());
  full_.set(static_cast<std::uint64_t>(full), active_.size(), events_.now());
  if (++windows_ % windows_per_phase == 0) shared_.context.note_new_phase();
  node_users_.note(Flow::kernel);
}

// A kernel's time on the SMs counts, and not its wait for them.
Cycle ComputeEngine::deadline_of(const Grid& grid) const {
  if (watchdog_ == 0 || grid.fault || grid.mode == Grid::Mode::queued) return never;
  if (shared_.context.functional()) return grid.least_time >= watchdog_ ? 0 : never;
  return grid.first_dispatch + watchdog_;
}

}  // namespace uvasim::gpu
