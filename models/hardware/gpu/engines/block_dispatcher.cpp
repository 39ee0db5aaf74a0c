#include "models/hardware/gpu/engines/block_dispatcher.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace uvasim::gpu {

BlockDispatcher::BlockDispatcher(const GpuSettings& settings, FreeResources free_resources)
    : free_resources_(std::move(free_resources)),
      groups_(settings),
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

  // Blocks that come back from untimed execution all fit, and go wherever there is room.
  const unsigned blocks = grid.paused.empty() ? grid.cluster_blocks : 1;
  if (vacancies_.empty() || (blocks > 1 && !gather_cluster(blocks))) return std::nullopt;
  return Placement{&grid, blocks, static_cast<Cycle>(dispatch_cycle()) + latency_};
}

bool BlockDispatcher::gather_cluster(unsigned blocks) {
  std::map<unsigned, std::vector<std::size_t>> by_group;
  for (std::size_t index = 0; index < vacancies_.size(); ++index) {
    const unsigned sm = vacancies_[index].sm;
    std::vector<std::size_t>& chosen = by_group[groups_.group_of(sm)];
    if (std::ranges::any_of(chosen, [&](std::size_t other) { return vacancies_[other].sm == sm; }))
      continue;
    chosen.push_back(index);
    if (chosen.size() < blocks) continue;
    for (auto front = vacancies_.begin(); const std::size_t place : chosen) {
      const auto vacancy = vacancies_.begin() + static_cast<std::ptrdiff_t>(place);
      std::rotate(front++, vacancy, vacancy + 1);
      vacancies_.front().since = std::max(vacancies_.front().since, front[-1].since);
    }
    return true;
  }
  return false;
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

unsigned BlockDispatcher::take() {
  const unsigned sm = vacancies_.front().sm;
  free_ = dispatch_cycle() + interval_;
  --listed_[sm];
  vacancies_.pop_front();
  return sm;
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
      if (vacancies_.size() == grid.blocks && grid.cluster_blocks == 1) return;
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
