#pragma once

#include <chrono>
#include <functional>
#include <list>
#include <optional>
#include <span>

#include "tools/analysis/sweep/store/folder.hpp"
#include "tools/uvasim/forked_job.hpp"
#include "tools/uvasim/sweep/workloads.hpp"

namespace uvasim::cli {

/// Runs points on this computer, each in a process of its own, and leaves a file for each.
class PointRunner {
 public:
  /// Called whenever a point ends, and a few times a second.
  using OnProgress = std::function<void(std::size_t done)>;

  PointRunner(const sweep::Folder& folder, Workloads& workloads, const sweep::Task& limits,
              unsigned threads);

  /// Returns early if it is interrupted. Throws an InputError if it is no use going on: the disk
  /// is full, or an input has changed.
  void run(std::span<const sweep::Recipe* const> points, std::size_t at_once,
           const OnProgress& on_progress);

 private:
  using Seconds = std::chrono::duration<double>;

  struct Running {
    Running(const sweep::Recipe& point, Seconds now, const ForkedJob::Work& work)
        : recipe(point), start(now), job(std::in_place, work) {}

    const sweep::Recipe& recipe;
    Seconds start;
    std::optional<ForkedJob> job;
  };

  bool start(const sweep::Recipe& recipe);
  std::string simulate_and_keep(const sweep::Recipe& recipe);
  bool has_ended(Running& point) const;
  void tick();

  const sweep::Folder& folder_;
  Workloads& workloads_;
  const sweep::Task& limits_;
  unsigned threads_;  // of each point
  std::optional<double> timeout_;
  std::list<Running> running_;
  Seconds clock_{};  // stands still while the sweep is suspended
  std::chrono::steady_clock::time_point last_tick_ = std::chrono::steady_clock::now();
};

}  // namespace uvasim::cli
