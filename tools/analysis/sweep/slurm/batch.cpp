#include "tools/analysis/sweep/slurm/batch.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <random>

#include "sim/base/text.hpp"
#include "sim/host/files.hpp"

namespace uvasim::sweep {
namespace {

constexpr std::string_view name_prefix = "uvasim-";

std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator it(folder, error); !error && it != end(it);
       it.increment(error)) {
    entries.push_back(it->path());
  }
  return entries;
}

std::string new_batch_name() {
  std::random_device random;
  return fmt::format("{}{:08x}{:04x}", name_prefix, random(), random() & 0xFFFF);
}

/// One word for a POSIX shell, whatever it holds.
std::string shell_word(const std::string& text) {
  return "'" + boost::replace_all_copy(text, "'", R"('\'')") + "'";
}

}  // namespace

Batch::Batch(const Folder& folder, std::span<const Task> tasks,
             const std::filesystem::path& simulator)
    : path_(std::filesystem::absolute(folder.batches() / new_batch_name())) {
  folder.make_folder(path_);
  for (std::size_t i = 0; i < tasks.size(); ++i) folder.write(file(i, "json"), task_json(tasks[i]));
  folder.write(script(),
               fmt::format("#!/bin/sh\nexec {} sweep --task {}/\"$SLURM_ARRAY_TASK_ID\".json\n",
                           shell_word(simulator.native()), shell_word(path_.native())));
}

std::vector<Batch> Batch::all_in(const Folder& folder) {
  std::vector<Batch> batches;
  for (const auto& path : entries_of(std::filesystem::absolute(folder.batches()))) {
    if (path.filename().native().starts_with(name_prefix)) batches.push_back(Batch(path));
  }
  return batches;
}

std::filesystem::path Batch::sweep_of(const std::filesystem::path& task_file) {
  return std::filesystem::absolute(task_file).parent_path() / ".." / "..";
}

std::vector<std::string> Batch::sbatch_options() const {
  // A pattern, even in the names of its folders.
  const std::string logs = boost::replace_all_copy(path_.native(), "%", "%%") + "/%a.log";
  return {"--job-name=" + name(), "--chdir=" + path_.string(), "--output=" + logs,
          "--error=" + logs};
}

std::map<std::size_t, Task> Batch::open_tasks() const {
  std::map<std::size_t, Task> tasks;
  for (const std::filesystem::path& path : entries_of(path_)) {
    const std::size_t index = to_number(path.stem().native()).value_or(0);
    if (path != file(index, "json")) continue;
    try {
      tasks.emplace(index, read_task(path, {}));
    } catch (const InputError&) {
      close(index);  // damaged, so its points are lost
    }
  }
  return tasks;
}

std::string Batch::log(std::size_t task) const {
  try {
    return read_bytes(file(task, "log"), {}, 16 * MiB);
  } catch (const InputError&) {
    return {};
  }
}

void Batch::close(std::size_t task) const {
  std::error_code ignored;
  std::filesystem::remove(file(task, "json"), ignored);
}

void Batch::remove() const {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Batch::file(std::size_t task, std::string_view extension) const {
  return path_ / fmt::format("{}.{}", task, extension);
}

}  // namespace uvasim::sweep
