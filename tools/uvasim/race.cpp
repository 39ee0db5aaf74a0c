#include "tools/uvasim/race.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <csignal>
#include <map>
#include <numeric>
#include <thread>

#include "models/machine/contradictions.hpp"
#include "sim/base/lookup.hpp"
#include "tools/uvasim/common.hpp"
#include "tools/uvasim/forked_job.hpp"
#include "tools/uvasim/progress_line.hpp"

namespace uvasim::cli {
namespace {

using report::Obstacle;

/// How a shell tells that the kernel has killed a program, which it does for want of memory.
constexpr int killed_status = 128 + SIGKILL;

/// Programs inherit it, and find their own calls of malloc refused.
bool has_memory_limit() {
  const auto is_limited = [](int resource) {
    rlimit limit{};
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  };
  return is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA);
}

class Race {
 public:
  Race(std::span<const Candidate> candidates, bool functional, unsigned threads)
      : candidates_(candidates),
        functional_(functional),
        threads_(threads),
        rows_(candidates.size()) {}

  std::vector<report::ComparedDesign> run(std::size_t at_once) {
    std::vector<std::size_t> all(candidates_.size());
    std::iota(all.begin(), all.end(), 0);
    // The designs that share most are listed last, and take longest to simulate.
    std::vector<std::size_t> starts = all;
    if (at_once > 1) {
      const auto place_of = [&](std::size_t index) {
        return std::ranges::find_if(
            all, [&](std::size_t other) { return name_at(other) == name_at(index); });
      };
      std::ranges::stable_sort(starts, std::greater<>(), place_of);
    }
    run_heat(starts, at_once);
    // The others may have taken the memory that these lacked.
    if (at_once > 1 && all.size() > 1) run_heat(std::exchange(short_of_memory_, {}), 1);
    for (const std::size_t index : all) {
      const scenario::Platform& platform = candidates_[index].scenario.platform;
      rows_[index].family = report::family_of(platform.by_design);
      rows_[index].has_evidence = is_among(name_at(index), platform.evidence);
    }
    return std::move(rows_);
  }

 private:
  const std::string& name_at(std::size_t index) const { return candidates_[index].scenario.design; }

  void run_heat(const std::vector<std::size_t>& heat, std::size_t at_once) {
    constexpr auto poll_interval = 5ms;
    constexpr int polls_per_progress = 40;
    ProgressLine line;
    std::size_t started = 0;
    for (int poll = 0; started < heat.size() || !running_.empty();
         poll = (poll + 1) % polls_per_progress) {
      while (started < heat.size() && running_.size() < at_once) start(heat[started++]);
      if (poll == 0 && !running_.empty())
        line.show(progress(started - running_.size(), heat.size()));
      std::this_thread::sleep_for(poll_interval);
      collect();
    }
  }

  void start(std::size_t index) {
    const Candidate& candidate = candidates_[index];
    const std::vector<std::string> contradictions = contradictions_of(candidate.scenario);
    if (candidate.refusal || !contradictions.empty()) {
      rows_[index] = report::design_without_result(
          name_at(index), Obstacle::contradiction,
          contradictions.empty() ? candidate.refusal.value().message()
                                 : fmt::format("{}", fmt::join(contradictions, "; ")));
      return;
    }
    running_.try_emplace(index, [&](const ForkedJob::Tell& tell) {
      const auto on_progress = [&](const Progress& now) { tell(describe(now)); };
      return simulate_to_json(candidate.scenario, {functional_, on_progress, {}, threads_},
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
      enter(job->first, std::move(*outcome));
      job = running_.erase(job);
    }
  }

  void enter(std::size_t index, ForkedJob::Outcome outcome) {
    if (outcome.output) {
      report::ComparedDesign& row = rows_[index];
      row = report::design_with_result(name_at(index), std::move(*outcome.output));
      const bool is_unexplained = row.problem.empty() && row.inconclusive.empty();
      if (row.program_status != 0 && is_unexplained && has_memory_limit()) {
        row.inconclusive = "the program may have run out of memory under `ulimit`";
      }
      if (row.program_status != killed_status) return;
      outcome = {.failure = "the program was killed, as happens for want of memory",
                 .lacked_memory = true};
    }
    if (outcome.lacked_memory) short_of_memory_.push_back(index);
    rows_[index] = report::design_without_result(
        name_at(index), outcome.lacked_memory ? Obstacle::host_memory : Obstacle::crash,
        outcome.failure);
  }

  std::string progress(std::size_t done, std::size_t count) const {
    std::string text = fmt::format("{} of {} done", done, count);
    for (const auto& [index, job] : running_) {
      const bool is_one_shot = candidates_[index].scenario.lifetime == scenario::Lifetime::one_shot;
      const std::string told = job.progress();
      text += fmt::format("; {}{}: {}", name_at(index), is_one_shot ? " in one shot" : "",
                          told.empty() ? "starting" : told);
    }
    return text;
  }

  std::span<const Candidate> candidates_;
  bool functional_;
  unsigned threads_;
  std::vector<report::ComparedDesign> rows_;
  std::map<std::size_t, ForkedJob> running_;
  std::vector<std::size_t> short_of_memory_;
};

}  // namespace

std::vector<report::ComparedDesign> race(std::span<const Candidate> candidates, bool functional,
                                         std::size_t at_once, unsigned threads) {
  return Race(candidates, functional, threads).run(at_once);
}

}  // namespace uvasim::cli
