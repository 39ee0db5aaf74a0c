#include "sim/ptx/block.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "sim/base/units.hpp"
#include "sim/ptx/async/team.hpp"
#include "sim/ptx/execute/launch_values.hpp"
#include "sim/ptx/library/printouts.hpp"

namespace uvasim::ptx {
namespace {

/// "0-31, 64", for threads in ascending order.
std::string format_threads(const std::vector<unsigned>& threads) {
  constexpr int most_ranges = 4;
  std::string text;
  int ranges = 0;
  for (std::size_t first = 0, end = 0; first < threads.size(); first = end) {
    if (ranges++ == most_ranges) return text + fmt::format(" and {} more", threads.size() - first);
    for (++end; end < threads.size() && threads[end] == threads[end - 1] + 1;) ++end;
    text += fmt::format("{}{}", first == 0 ? "" : ", ", threads[first]);
    if (end - first > 1) text += fmt::format("-{}", threads[end - 1]);
  }
  return text;
}

}  // namespace

simt::Dim3 Launch::place_of(std::uint64_t number) const {
  if (!cluster) return coordinates_of(number, grid);
  const simt::Dim3 outer = coordinates_of(number / cluster->volume(), clusters());
  const simt::Dim3 inner = coordinates_of(number % cluster->volume(), *cluster);
  return {outer.x * cluster->x + inner.x, outer.y * cluster->y + inner.y,
          outer.z * cluster->z + inner.z};
}

Block::Block(const Launch& launch) : launch_(&launch) {
  launch.kernel->require_supported();
  const Program& program = *launch.kernel->program;
  values_ = LaunchValues::of(launch);
  bank_.resize(program.slots_in(Bank::block));
  const std::size_t slots =
      (values_->reserved_shared_offset() + program.reserved_shared_bytes) / sizeof(Slot);
  shared_.resize(std::max<std::size_t>(slots, 1));
  memory_ = {std::as_writable_bytes(std::span(shared_).first(slots)), values_->constants(),
             values_->parameters(), launch.services,
             std::make_shared<Printouts>(Printouts{&values_->budget})};

  const std::uint64_t count = ceil_div(launch.block.volume(), simt::warp_size);
  if (program.has_signals || launch.cluster) {
    team_ = std::make_unique<Team>(memory_.shared, count);
    memory_.team = team_.get();
  }
  warps_.reserve(count);
  for (unsigned index = 0; index < count; ++index) warps_.emplace_back(*this, index);
}

Block::~Block() = default;

void Block::join_cluster(std::uint64_t number) {
  const auto size = static_cast<unsigned>(launch_->cluster_size().volume());
  const auto make = [&] {
    return std::make_shared<Cluster>(
        Cluster{.size = size, .threads = size * static_cast<unsigned>(launch_->block.volume())});
  };
  const std::uint32_t registers = launch_->kernel->program->starting_registers;
  if (size == 1) return team_->start(make(), 0, registers);
  if (!launch_->forming) launch_->forming = std::make_shared<FormingClusters>();
  auto& [cluster, started] = launch_->forming->entries[number / size];
  if (!cluster) cluster = make();
  team_->start(cluster, static_cast<unsigned>(number % size), registers);
  if (++started == size) launch_->forming->entries.erase(number / size);
}

void Block::start(std::uint64_t number, unsigned sm_id) {
  index_ = launch_->place_of(number);
  // In the order of the special registers.
  std::array values{index_.x, index_.y, index_.z, sm_id, index_.x, index_.y,
                    index_.z, 0U,       0U,       0U,    0U};
  if (team_) join_cluster(number);
  if (const std::optional<simt::Dim3>& size = launch_->cluster) {
    values = {index_.x,           index_.y,           index_.z,           sm_id,
              index_.x / size->x, index_.y / size->y, index_.z / size->z, index_.x % size->x,
              index_.y % size->y, index_.z % size->z, team_->rank};
  }
  for (const Constant& constant : launch_->kernel->program->constants_in(Bank::block)) {
    const std::uint32_t value =
        values[constant.operand.index - static_cast<unsigned>(Special::ctaid_x)];
    fill_constant(reinterpret_cast<std::byte*>(bank_.data()), constant,
                  [value](unsigned /*lane*/) { return value; });
  }
  std::ranges::fill(memory_.shared.last(launch_->kernel->program->reserved_shared_bytes),
                    std::byte{0});
  live_warps_ = warp_count();
  barriers_in_use_ = 0;
  for (Warp& warp : warps_) warp.start();
}

std::uint32_t Block::arrive(unsigned barrier, const Arrivals& arrival) {
  Arrivals& all = barriers_[barrier];
  if ((barriers_in_use_ >> barrier & 1) == 0) all = {};
  barriers_in_use_ |= 1U << barrier;
  all = {all.warps + arrival.warps, all.waiting | arrival.waiting, arrival.needed_warps,
         all.threads + arrival.threads, all.true_threads + arrival.true_threads};
  return release_if_complete(barrier);
}

std::uint32_t Block::retire_warp() {
  --live_warps_;
  std::uint32_t released = 0;
  for_each_bit(barriers_in_use_,
               [&](unsigned barrier) { released |= release_if_complete(barrier); });
  return released;
}

std::uint32_t Block::release_if_complete(unsigned barrier) {
  const Arrivals& all = barriers_[barrier];
  if (all.warps < (all.needed_warps == 0 ? live_warps_ : all.needed_warps)) return 0;
  barriers_in_use_ &= ~(1U << barrier);
  for_each_bit(all.waiting,
               [&](unsigned warp) { warps_[warp].leave_barrier(all.true_threads, all.threads); });
  return all.waiting;
}

std::string Block::describe_wait() const {
  using Place = std::tuple<std::uint32_t, std::optional<std::uint32_t>, std::uint32_t>;
  std::map<Place, std::vector<unsigned>> places;
  unsigned live_threads = 0;
  for (const Warp& warp : warps_) {
    live_threads += static_cast<unsigned>(std::popcount(warp.live_));
    for (const Warp::Wait& wait : warp.waits()) {
      for_each_bit(wait.lanes, [&](unsigned lane) {
        places[{wait.instruction, wait.barrier, wait.threads}].push_back(
            warp.index_ * simt::warp_size + lane);
      });
    }
  }
  std::string text;
  for (auto& [place, threads] : places) {
    const auto& [instruction, barrier, needed] = place;
    const SourceLocation line = launch_->kernel->line_of(instruction).ptx;
    const std::string at = fmt::format("{}:{}", line.file->name, line.line);
    std::ranges::sort(threads);
    const bool one = threads.size() == 1;
    text += fmt::format("{}{} {} {} ", text.empty() ? "" : "; ", one ? "thread" : "threads",
                        format_threads(threads), one ? "waits" : "wait");
    text += barrier ? fmt::format("at barrier {} ({}) for {} threads", *barrier, at,
                                  needed != 0 ? needed : live_threads)
                    : fmt::format("at {} for the other lanes that its mask names", at);
  }
  return text;
}

}  // namespace uvasim::ptx
