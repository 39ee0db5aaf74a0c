#include "models/hardware/gpu/engines/block_dispatcher.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace uvasim::gpu {

BlockDispatcher::BlockDispatcher(const GpuSettings& settings, FreeResources free_resources)
    : free_resources_(std::move(free_resources)),
      interval_(settings.exact_cycles(settings.launch.block_interval)),
      latency_(settings.launch.block_latency.cycles(settings.clock)),
      max_blocks_(settings.sm.max_blocks),
      listed_(settings.sms) {}

std::optional<BlockDispatcher::Placement> BlockDispatcher::next() {
  Grid* const in_turn = find_grid_in_turn();
  if (in_turn == nullptr) {
    vacated_.clear();
    grid_in_turn_ = 0;
    return std::nullopt;
  }
  Grid& grid = *in_turn;
  if (grid.id != grid_in_turn_) open_turn(grid);
  std::ranges::sort(vacated_, {}, [](Vacancy each) { return std::pair(each.since, each.sm); });
  for (const Vacancy& vacancy : vacated_) list_vacancy(grid, vacancy);
  // A larger block of another kernel may have left room for several.
  for (const Vacancy& vacancy : vacated_) {
    while (list_vacancy(grid, vacancy)) {
    }
  }
  vacated_.clear();

  if (vacancies_.empty()) return std::nullopt;
  return Placement{&grid, vacancies_.front().sm, static_cast<Cycle>(dispatch_cycle()) + latency_};
}

Grid* BlockDispatcher::find_grid_in_turn() {
  const auto is_on_sms = [](const Grid* grid) { return grid->mode <= Grid::Mode::timed; };
  while (!waiting_.empty() && is_on_sms(waiting_.front()) &&
         !waiting_.front()->has_blocks_to_dispatch())
    waiting_.pop_front();
  bool is_held = false;
  for (Grid* grid : waiting_) {
    if (grid->mode == Grid::Mode::queued && is_held) break;
    if (is_on_sms(grid) && grid->has_blocks_to_dispatch()) return grid;
    is_held = is_held || grid->holds_turn;
  }
  return nullptr;
}

void BlockDispatcher::add(Grid& grid) {
  const auto place =
      std::ranges::lower_bound(waiting_, grid.id, {}, [](const Grid* each) { return each->id; });
  if (place == waiting_.end() || *place != &grid) waiting_.insert(place, &grid);
  if (grid.mode != Grid::Mode::queued) grid_in_turn_ = 0;
}

void BlockDispatcher::advance() {
  free_ = dispatch_cycle() + interval_;
  --listed_[vacancies_.front().sm];
  vacancies_.pop_front();
}

void BlockDispatcher::open_turn(const Grid& grid) {
  grid_in_turn_ = grid.id;
  for (const Vacancy& vacancy : vacancies_) listed_[vacancy.sm] = 0;
  vacancies_.clear();

  // Round after round, but for no more places than there are blocks. Idle SMs come first.
  std::vector<unsigned> order(listed_.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_partition(order.begin(), order.end(),
                        [this](unsigned sm) { return free_resources_(sm).blocks == max_blocks_; });
  for (bool found = true; found;) {
    found = false;
    for (const unsigned sm : order) {
      if (vacancies_.size() == grid.blocks) return;
      found |= list_vacancy(grid, {sm, grid.start});
    }
  }
}

bool BlockDispatcher::list_vacancy(const Grid& grid, Vacancy vacancy) {
  if (listed_[vacancy.sm] >= free_resources_(vacancy.sm).room_for(grid.block_needs)) return false;
  ++listed_[vacancy.sm];
  vacancies_.push_back({vacancy.sm, std::max(vacancy.since, grid.start)});
  return true;
}

double BlockDispatcher::dispatch_cycle() const {
  return std::max(free_, static_cast<double>(vacancies_.front().since));
}

}  // namespace uvasim::gpu
