#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "tools/analysis/sweep/store/folder.hpp"
#include "tools/analysis/sweep/store/recipe.hpp"

namespace uvasim::sweep {

/// The files of one job array: its script, and for each task a file of points and a log. The
/// job has the batch's name, so it can be found even if its sweep died while submitting it.
class Batch {
 public:
  /// Makes a new one, whose script runs the program `simulator`.
  Batch(const Folder& folder, std::span<const Task> tasks, const std::filesystem::path& simulator);
  static std::vector<Batch> all_in(const Folder& folder);
  /// The root of the sweep's folder that holds a task's file.
  static std::filesystem::path sweep_of(const std::filesystem::path& task_file);

  std::string name() const { return path_.filename(); }
  std::filesystem::path script() const { return path_ / "job.sh"; }
  /// Those that sbatch needs to name the job and to place its logs.
  std::vector<std::string> sbatch_options() const;

  /// Those that are not closed, by their index in the array.
  std::map<std::size_t, Task> open_tasks() const;
  std::string log(std::size_t task) const;
  /// For a task that has ended and been dealt with. Its log stays.
  void close(std::size_t task) const;
  void remove() const;

 private:
  explicit Batch(std::filesystem::path path) : path_(std::move(path)) {}
  std::filesystem::path file(std::size_t task, std::string_view extension) const;

  std::filesystem::path path_;
};

}  // namespace uvasim::sweep
