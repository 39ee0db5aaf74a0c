#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "sim/host/interruption.hpp"
#include "tools/uvasim/sweep/checked_sweep.hpp"

namespace uvasim::cli {

/// Brings a folder up to date with a sweep, here or on Slurm.
class SweepRun {
 public:
  /// Checks every point, and leaves the folder as it is.
  explicit SweepRun(const SweepRequest& request);

  const CheckedSweep& sweep() const { return sweep_; }
  const sweep::Folder& folder() const { return folder_; }
  /// Those that are still to run.
  std::vector<const sweep::Recipe*> missing_points() const;

  /// Takes the folder, and clears it of the failures that are to be tried again.
  void prepare();
  /// Runs what is missing, until it is done or interrupted. Gives the table of what is finished,
  /// which it has written to the folder too. After an interruption, the process ends with this
  /// object.
  sweep::Table finish();
  /// What was done, and how to go on if points are still missing.
  std::string account(const sweep::Table& table) const;

 private:
  void run_here();
  void run_on_slurm();
  sweep::Table write_table();
  void write_table_now_and_then();

  std::optional<InterruptionGuard> guard_;  // first, so that it ends the process last
  const SweepRequest& request_;
  Workloads workloads_;
  CheckedSweep sweep_;
  sweep::Folder folder_;
  std::vector<const sweep::Recipe*> missing_;
  std::size_t reused_ = 0;
  std::optional<std::filesystem::path> earlier_table_;
  std::string queue_note_;
  std::chrono::steady_clock::time_point next_table_;
};

}  // namespace uvasim::cli
