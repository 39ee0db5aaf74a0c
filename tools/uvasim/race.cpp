#include "tools/uvasim/race.hpp"

#include <fmt/format.h>

#include <map>
#include <thread>

#include "tools/uvasim/common.hpp"
#include "tools/uvasim/forked_job.hpp"
#include "tools/uvasim/progress_line.hpp"

namespace uvasim::cli {
namespace {

class Race {
 public:
  Race(std::span<const Candidate> candidates, bool functional)
      : candidates_(candidates), functional_(functional), rows_(candidates.size()) {}

  std::vector<report::ComparedDesign> run(std::size_t at_once) {
    constexpr auto poll_interval = 5ms;
    constexpr int polls_per_progress = 40;
    ProgressLine line;
    for (int poll = 0; started_ < candidates_.size() || !running_.empty();
         poll = (poll + 1) % polls_per_progress) {
      while (started_ < candidates_.size() && running_.size() < at_once) start(started_++);
      if (poll == 0 && !running_.empty()) line.show(progress());
      std::this_thread::sleep_for(poll_interval);
      collect();
    }
    return std::move(rows_);
  }

 private:
  const std::string& name_at(std::size_t index) const { return candidates_[index].scenario.design; }

  void start(std::size_t index) {
    const Candidate& candidate = candidates_[index];
    if (candidate.refusal) {
      rows_[index] = report::design_without_result(
          name_at(index), "contradicts the platform's settings", candidate.refusal->message());
      return;
    }
    running_.try_emplace(index, [&](const ForkedJob::Tell& tell) {
      const auto on_progress = [&](const Progress& now) { tell(describe(now)); };
      return simulate_to_json(candidate.scenario, {functional_, on_progress},
                              std::chrono::steady_clock::now());
    });
  }

  void collect() {
    for (auto job = running_.begin(); job != running_.end();) {
      std::optional<ForkedJob::Outcome> outcome = job->second.poll();
      if (!outcome) {
        ++job;
        continue;
      }
      const std::string& name = name_at(job->first);
      rows_[job->first] = outcome->output
                              ? report::design_with_result(name, std::move(*outcome->output))
                              : report::design_without_result(name, "the simulation did not finish",
                                                              outcome->failure);
      job = running_.erase(job);
    }
  }

  std::string progress() const {
    std::string text = fmt::format("{} of {} done", started_ - running_.size(), candidates_.size());
    for (const auto& [index, job] : running_) {
      const std::string told = job.progress();
      text += fmt::format("; {}: {}", name_at(index), told.empty() ? "starting" : told);
    }
    return text;
  }

  std::span<const Candidate> candidates_;
  bool functional_;
  std::vector<report::ComparedDesign> rows_;
  std::map<std::size_t, ForkedJob> running_;
  std::size_t started_ = 0;
};

}  // namespace

std::vector<report::ComparedDesign> race(std::span<const Candidate> candidates, bool functional,
                                         std::size_t at_once) {
  return Race(candidates, functional).run(at_once);
}

}  // namespace uvasim::cli
