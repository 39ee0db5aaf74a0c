#include "tools/uvasim/sweep/point_runner.hpp"

#include <system_error>
#include <thread>

#include "sim/host/interruption.hpp"
#include "tools/uvasim/common.hpp"

namespace uvasim::cli {

PointRunner::PointRunner(const sweep::Folder& folder, Workloads& workloads,
                         const sweep::Task& limits, unsigned threads)
    : folder_(folder),
      workloads_(workloads),
      limits_(limits),
      threads_(threads),
      timeout_(Word{limits.timeout}.seconds()) {}

void PointRunner::run(std::span<const sweep::Recipe* const> points, std::size_t at_once,
                      const OnProgress& on_progress) {
  for (std::size_t started = 0; started < points.size() || !running_.empty();) {
    tick();
    while (started < points.size() && running_.size() < at_once && start(*points[started])) {
      ++started;
    }
    on_progress(started - running_.size());
    ForkedJob::wait_for_any(100ms);
    tick();
    running_.remove_if([&](Running& point) { return has_ended(point); });
    if (is_interrupted()) break;
  }
  running_.clear();
}

void PointRunner::tick() {
  constexpr Seconds longest_tick = 2s;
  const auto now = std::chrono::steady_clock::now();
  clock_ += std::min<Seconds>(now - std::exchange(last_tick_, now), longest_tick);
}

/// False if the host has no room for another process until one has ended.
bool PointRunner::start(const sweep::Recipe& recipe) {
  try {
    running_.emplace_back(recipe, clock_,
                          [&](const ForkedJob::Tell&) { return simulate_and_keep(recipe); });
    return true;
  } catch (const std::system_error&) {
    if (running_.empty()) throw;
    return false;
  }
}

/// In the point's own process. Gives the reason if the whole sweep must stop.
std::string PointRunner::simulate_and_keep(const sweep::Recipe& recipe) {
  const auto start = std::chrono::steady_clock::now();
  try {
    const sweep::KeptInputs inputs(folder_.inputs(), recipe.inputs);
    inputs.require_unchanged();
    std::string json;
    try {
      json = sweep::point_json(
          recipe, simulate_to_json(workloads_.load(recipe),
                                   {.functional = recipe.functional, .threads = threads_}, start));
    } catch (const InputError& error) {
      const std::string_view message = error.what();
      json = sweep::point_json(recipe, {.status = "error",
                                        .cause = std::string(message.substr(0, message.find('\n'))),
                                        .is_transient = true});
    }
    inputs.require_unchanged();
    folder_.write_point(recipe.id, json);
    return {};
  } catch (const InputError& error) {
    return error.message();
  }
}

bool PointRunner::has_ended(Running& point) const {
  const std::optional<ForkedJob::Outcome> outcome = point.job->poll();
  const bool is_overdue = timeout_ && clock_ - point.start > Seconds(*timeout_);
  if (!outcome && !is_overdue) return false;
  const std::string log = point.job->log();
  point.job.reset();

  const sweep::Recipe& recipe = point.recipe;
  if (outcome && outcome->output && !outcome->output->empty()) {
    throw InputError({}, *outcome->output);
  }
  if (!folder_.has_point(recipe.id)) {
    // Slurm and systemd signal a job's processes one by one, so ours may be on its way.
    if (outcome && !outcome->crashed && !is_interrupted()) std::this_thread::sleep_for(200ms);
    if (is_interrupted()) return true;
    const sweep::Failure failure =
        outcome ? sweep::Failure{"error", outcome->failure, {}, !outcome->crashed}
                : sweep::Failure{"timeout", "it ran for longer than " + limits_.timeout,
                                 limits_.time_limit};
    folder_.write_point(recipe.id, sweep::point_json(recipe, failure));
  }
  if (!log.empty()) folder_.write_log(recipe.id, log);
  return true;
}

}  // namespace uvasim::cli
