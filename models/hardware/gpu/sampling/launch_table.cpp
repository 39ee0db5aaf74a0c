#include "models/hardware/gpu/sampling/launch_table.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace uvasim::gpu {
namespace {

constexpr double alike = 0.15;
constexpr std::size_t most_launches_kept = 512;
constexpr std::size_t most_in_a_group = 64;
// What samples cannot show: the caches are warmed only roughly.
constexpr double least_launch_error = 0.02;

}  // namespace

Character LaunchTable::character_of(const Launch& launch) {
  const auto blocks = static_cast<double>(launch.blocks);
  return Character(launch.work)
      .with(std::log(blocks))
      .with(std::log((effort_of(launch.work) + 1) / blocks))
      .with(std::log(static_cast<double>(launch.regions) + 8) / 2);
}

int LaunchTable::class_of(std::uint64_t blocks) {
  return static_cast<int>(std::log(static_cast<double>(blocks)) / (alike / 2));
}

// More blocks take longer only once they fill the GPU.
double LaunchTable::size_of(const Launch& launch) const {
  return (weight_of(launch.work) + 1) * static_cast<double>(std::max(launch.blocks, places_)) /
         static_cast<double>(launch.blocks);
}

LaunchTable::Group LaunchTable::group_of(const Launch& launch, double reach) const {
  const Character character = character_of(launch);
  Group group;
  std::vector<double> cycles;
  double scaling = 0;
  for (auto sample = samples_.rbegin();
       sample != samples_.rend() && cycles.size() < most_in_a_group; ++sample) {
    if (sample->was_cold || sample->character.distance_to(character) > reach) continue;
    if (cycles.empty()) group.timing.readings = sample->timing.readings;
    cycles.push_back(sample->timing.cycles * size_of(launch) / sample->size);
    scaling += std::log(size_of(launch) / sample->size);
    group.timing.turn += sample->timing.turn;
    group.timing.error += sample->timing.error;
  }
  if (cycles.empty()) return group;
  const SampleMean mean(cycles);
  const auto count = static_cast<double>(group.samples = mean.count);
  group.error_of_mean = mean.error();
  group.variation = mean.variation;
  group.timing.cycles = mean.mean;
  group.timing.turn /= count;
  group.timing.error =
      std::min(std::hypot(std::hypot(group.timing.error / count, least_launch_error),
                          group.error_of_mean, scaling / count / 2),
               1.0);
  return group;
}

std::optional<LaunchTable::Forecast> LaunchTable::forecast(std::uint64_t blocks,
                                                           double wanted_error) {
  if (owed_ > 0) --owed_;
  if (owed_ > 0 || rechecks_.is_due()) return std::nullopt;
  auto latest = latest_.end();
  for (const int offset : {0, -1, 1}) {
    if (latest == latest_.end()) latest = latest_.find(class_of(blocks) + offset);
  }
  if (latest == latest_.end() || latest->second.has_faulted) return std::nullopt;
  Launch expected = latest->second;
  const double growth =
      static_cast<double>(blocks) / static_cast<double>(std::exchange(expected.blocks, blocks));
  simt::Work& work = expected.work;
  for (std::uint64_t* count :
       {&work.warp_instructions, &work.thread_instructions, &work.load_sectors, &work.store_sectors,
        &work.atomic_sectors, &work.remote_sectors})
    *count = static_cast<std::uint64_t>(static_cast<double>(*count) * growth);
  Group group = group_of(expected, alike);
  if (group.error_of_mean > wanted_error && group.samples < most_in_a_group) return std::nullopt;
  return Forecast{expected, std::move(group.timing)};
}

LaunchTable::Timing LaunchTable::estimate(const Launch& launch) {
  rechecks_.note_skipped();
  note(launch);
  double reach = alike;
  Group group = group_of(launch, reach);
  while (group.samples == 0) group = group_of(launch, reach *= 1.5);
  // Work that only drifts out of its group is simply timed next.
  if (reach > 1.5 * alike) note_surprise();
  if (reach > alike) group.timing.error = std::min(std::hypot(group.timing.error, reach / 2), 1.0);
  return std::move(group.timing);
}

void LaunchTable::note_surprise() {
  owed_ = 1 + (std::uint64_t{2} << std::min<std::uint64_t>(surprises_++, 16));
}

void LaunchTable::note(const Launch& launch) { latest_[class_of(launch.blocks)] = launch; }

void LaunchTable::add(const Launch& launch, Timing timing, bool feels_cold_caches) {
  const Group before = group_of(launch, alike);
  const bool is_usual =
      before.samples < 2 || std::abs(timing.cycles - before.timing.cycles) <=
                                (0.04 + 3 * before.variation) * before.timing.cycles;
  rechecks_.note_timed(is_usual);
  if (samples_.size() == most_launches_kept) samples_.pop_front();
  const Character character = character_of(launch);
  const bool is_first = std::ranges::none_of(samples_, [&](const Sample& each) {
    return each.character.distance_to(character) <= 4 * alike;
  });
  samples_.push_back(
      {character, size_of(launch), std::move(timing), feels_cold_caches && is_first});
}

}  // namespace uvasim::gpu
