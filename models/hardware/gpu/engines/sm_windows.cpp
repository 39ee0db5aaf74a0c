// How the compute engine's SMs run one window. Each sees memory as it was when that began, with its
// own stores, and what they do to anything that they share takes effect in their order. So it makes
// no difference whether they run in turn, or side by side for as long as they can.

#include "models/hardware/gpu/engines/compute_engine.hpp"

namespace uvasim::gpu {

void ComputeEngine::run_sms(Cycle begin, Cycle end) {
  // While they wait for a link, most have nothing to do in most windows.
  due_.clear();
  for (Multiprocessor* each : active_) {
    if (shared_.idle_until[each->id] >= end) continue;
    shared_.stir(each->id);
    due_.push_back(each);
  }
  const bool may_use_threads = allows_threads();
  const bool has_begun = may_use_threads && trial_.uses_threads();
  for (Multiprocessor* each : due_) each->sm->begin_window(end);
  if (has_begun) run_side_by_side(begin, end);
  for (std::size_t index = 0; index < due_.size(); ++index) {
    Multiprocessor* const each = due_[index];
    if (!has_begun && index + 1 < due_.size()) due_[index + 1]->issue->foresee();
    has_begun ? each->issue->go_on() : each->issue->run(begin, end);
    each->sm->run_engine(begin, end);
    each->sm->lsu.port.depart(end, calendar_);
  }
  for (Multiprocessor* each : due_) each->sm->report();
  if (may_use_threads)
    trial_.note_window(shared_.counters.operations() + shared_.counters.global_load_sectors);
}

bool ComputeEngine::allows_threads() const {
  constexpr std::size_t least_sms = 4;
  const Environment& environment = shared_.context.environment();
  return environment.threads.size() > 1 && due_.size() >= least_sms &&
         environment.journal == nullptr && shared_.settings.l1_tlb_sharers == 1 &&
         std::ranges::all_of(grids_, [](const Grid& grid) {
           return grid.mode == Grid::Mode::queued || grid.source->allows_threads();
         });
}

void ComputeEngine::run_side_by_side(Cycle begin, Cycle end) {
  constexpr std::size_t desks_per_thread = 4;
  ThreadTeam& threads = shared_.context.environment().threads;
  const std::size_t parts = std::min(desks_per_thread * threads.size(), due_.size());
  while (desks_.size() < parts) desks_.emplace_back().is_beside_others = true;
  threads.for_each(parts, [&](std::size_t part) {
    for (std::size_t index = due_.size() * part / parts; index < due_.size() * (part + 1) / parts;
         ++index) {
      Multiprocessor& each = *due_[index];
      each.sm->lsu.desk = &desks_[part];
      each.issue->run(begin, end);
      each.sm->lsu.desk = &shared_.desk;
    }
  });
  for (Desk& desk : desks_) shared_.counters.take_from(desk.counters);
}

}  // namespace uvasim::gpu
