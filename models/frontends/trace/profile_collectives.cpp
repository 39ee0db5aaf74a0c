// NCCL's kernels, as transfers round a ring of GPUs.

#include <fmt/format.h>

#include <algorithm>

#include "models/frontends/trace/profile_replay.hpp"

namespace uvasim::frontend {

bool ProfileReplay::has_gpus_for(const trace::Event& collective) {
  const bool has_enough = collective.ranks > 0 && collective.ranks <= process_.gpus().size();
  reading_.note(
      has_enough
          ? "A kernel of NCCL's is its transfers round a ring, without its wait for other ranks."
      : collective.ranks == 0
          ? "Kernels of NCCL's that do not state their size keep their recorded time."
          : "Kernels of NCCL's whose group is larger than the platform keep their recorded time.");
  return has_enough;
}

// In a profile of one rank, the others are taken to send at the same time.
Task<driver::CommandPtr> ProfileReplay::send_round_ring(const trace::Event& event,
                                                        driver::Queueing queueing) {
  const std::vector<driver::DeviceId>& gpus = process_.gpus();
  const auto own =
      static_cast<std::size_t>(std::ranges::find(gpus, gpu_for(*event.device)) - gpus.begin());
  const std::size_t first = own / event.ranks * event.ranks;
  const auto gpu_at = [&](std::size_t step) {
    return gpus[(first + (own - first + step) % event.ranks) % gpus.size()];
  };
  driver::Commands earlier = queueing.after;
  for (const driver::CommandPtr& last : driver::last_of(queueing.stream)) earlier.push_back(last);
  for (std::size_t step = 1; profile_->devices.size() == 1 && step < event.ranks; ++step) {
    const std::string stream = fmt::format("rank {} of {}", step, stream_of(event).name);
    driver::Queueing beside = work_.queueing(stream, earlier);
    beside.is_prepaid = true;
    Task call = copy_between(gpu_at(step), gpu_at(step + 1), event, beside);
    const driver::CommandPtr command = co_await call;
    work_.add(stream, command);
    stream_of(event).awaited.push_back(command);
  }
  Task call = copy_between(gpu_at(0), gpu_at(1), event, queueing);
  co_return co_await call;
}

}  // namespace uvasim::frontend
