#include "tools/uvasim/sweep/sweep_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/host/output_file.hpp"
#include "tools/analysis/report/terminal_text.hpp"
#include "tools/analysis/sweep/table_formats.hpp"
#include "tools/uvasim/sweep/point_runner.hpp"
#include "tools/uvasim/sweep/sweep_progress.hpp"

namespace uvasim::cli {
namespace {

bool is_final(const sweep::StoredResult& result, const SweepRequest& request) {
  if (result.status == "timeout") {
    return !request.retries && result.time_limit == request.limits.time_limit;
  }
  return result.status != "error" || (!request.retries && !result.is_transient);
}

std::string count_statuses(const sweep::Table& table) {
  std::vector<std::string> counts;
  for (const std::string status : {"ok", "mismatch", "fault", "timeout", "error"}) {
    const auto count = std::ranges::count(table.rows, status, &sweep::Table::Row::status);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, status));
  }
  return counts.empty() ? "" : fmt::format(": {}", fmt::join(counts, ", "));
}

}  // namespace

SweepRun::SweepRun(const SweepRequest& request)
    : request_(request),
      sweep_(request, workloads_),
      folder_(request.out.text, request.out.where) {}

std::vector<const sweep::Recipe*> SweepRun::missing_points() const {
  std::vector<const sweep::Recipe*> missing;
  std::set<std::string_view> seen;
  for (const CheckedSweep::Point& point : sweep_.points) {
    if (!seen.insert(point.recipe.id).second) continue;
    const auto result = folder_.root().empty() ? std::nullopt : folder_.read_point(point.recipe.id);
    if (!result || !is_final(*result, request_)) missing.push_back(&point.recipe);
  }
  return missing;
}

void SweepRun::prepare() {
  folder_.claim();
  missing_ = missing_points();
  for (const sweep::Recipe* recipe : missing_) folder_.forget_point(recipe->id);
  folder_.keep_inputs(std::exchange(sweep_.input_files, {}));
}

sweep::Table SweepRun::finish() {
  std::set<std::string> ids;
  for (const CheckedSweep::Point& point : sweep_.points) ids.insert(point.recipe.id);
  earlier_table_ = folder_.set_aside_table_unless_within(ids);
  // At once, so that no row of an outdated point outlasts a `kill -9`.
  sweep::Table table = write_table();
  reused_ = table.rows.size();
  if (missing_.empty()) return table;
  table = {};
  guard_.emplace();
  try {
    if (request_.slurm) run_on_slurm();
    if (!request_.slurm) run_here();
  } catch (const InputError& error) {
    if (!is_interrupted()) {  // or else it is only that one of Slurm's commands was too
      throw InputError(error.where(),
                       error.message() + "\nThe points that are finished have been kept.");
    }
  }
  return write_table();
}

void SweepRun::run_here() {
  SweepProgress progress(sweep_.points.size(), missing_.size());
  PointRunner(folder_, workloads_, request_.limits, request_.threads)
      .run(missing_, request_.jobs, [&](std::size_t done) {
        progress.show(done);
        write_table_now_and_then();
      });
}

void SweepRun::run_on_slurm() {
  using std::chrono::steady_clock;
  SweepProgress progress(sweep_.points.size(), missing_.size());
  sweep::SlurmDispatcher dispatcher(folder_, missing_, *request_.slurm);
  const auto start = steady_clock::now();
  for (auto next_look = start; !is_interrupted(); ForkedJob::wait_for_any(100ms)) {
    if (const auto now = steady_clock::now(); now >= next_look) {
      dispatcher.advance();
      if (dispatcher.missing() == 0 || !request_.waits) break;
      // Less and less often, to spare the controller.
      next_look = now + std::clamp<steady_clock::duration>((now - start) / 10, 500ms, 30s);
      write_table_now_and_then();
    }
    progress.show(missing_.size() - dispatcher.missing());
  }
  if (dispatcher.missing() == 0) return;
  if (!dispatcher.job_ids().empty()) {
    queue_note_ =
        fmt::format("Slurm goes on with the rest; 'scancel {}{}' stops it.\n",
                    dispatcher.cluster().empty() ? "" : "-M " + dispatcher.cluster() + " ",
                    fmt::join(dispatcher.job_ids(), " "));
  }
  if (dispatcher.held_back() > 0) {
    queue_note_ += fmt::format("The site's limit on jobs has kept {} out of the queue so far.\n",
                               count_of(dispatcher.held_back(), "point"));
  }
}

sweep::Table SweepRun::write_table() {
  const auto start = std::chrono::steady_clock::now();
  sweep::Table table = sweep_.table_in(folder_);
  request_.wishes.judge(table);
  OutputFile(folder_.table(), {}).write([&](std::ostream& out) { write_csv(out, table); });
  const auto end = std::chrono::steady_clock::now();
  next_table_ = end + std::max<std::chrono::steady_clock::duration>(30s, 50 * (end - start));
  return table;
}

void SweepRun::write_table_now_and_then() {
  if (std::chrono::steady_clock::now() >= next_table_) write_table();
}

std::string SweepRun::account(const sweep::Table& table) const {
  const std::size_t total = sweep_.points.size();
  const bool is_complete = table.rows.size() == total;
  std::string text = is_complete ? "" : fmt::format("{} of ", table.rows.size());
  text += count_of(total, "point") + count_statuses(table);
  if (reused_ > 0) text += fmt::format("; {} from before", reused_);
  text += fmt::format(". See {}\n", printable(folder_.table().string()));
  if (earlier_table_) {
    text += fmt::format("The last table had other points, or another build made it. It is now {}\n",
                        printable(earlier_table_->string()));
  }
  if (!is_complete) text += queue_note_ + "The same command finishes the sweep.\n";
  return text;
}

}  // namespace uvasim::cli
