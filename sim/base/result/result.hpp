#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/base/fault.hpp"
#include "sim/base/lookup.hpp"
#include "sim/base/result/activity.hpp"
#include "sim/base/result/cause.hpp"
#include "sim/base/result/unfelt.hpp"
#include "sim/base/result/view.hpp"
#include "sim/base/settings.hpp"
#include "sim/base/statistics.hpp"
#include "sim/base/units.hpp"

namespace uvasim {

enum class Status : std::uint8_t { ok, mismatch, fault, stopped };

constexpr std::string_view name_of(Status status) {
  constexpr std::array<std::string_view, 4> names{"ok", "mismatch", "fault", "stopped"};
  return names.at(static_cast<std::size_t>(status));
}

struct StepResult {
  std::string name;          // empty if the step has none
  std::uint64_t index = 0;   // counts the step's repetitions
  std::string op;            // "launch", "copy", ...
  std::string detail;        // for people: "vadd on gpu0", "a to gpu0"
  std::uint32_t thread = 0;  // its place in `threads`
  bool implicit = false;     // a copy that keeps a mirrored buffer up to date
  std::uint32_t round = 0;   // of a periodic repeat, from 1
  Time prepared_from{};      // the start of the copies or prefetches that the design makes for it
  Time start{};
  Time end{};
  std::uint64_t bytes = 0;
  std::optional<std::uint64_t> value;  // that was read from a register
  std::uint64_t origin = 0;  // the same for the repetitions of one step of a scenario, or else zero
};

/// An `expect`, or a step's `fault`, that did not hold.
struct Mismatch {
  std::string step;
  std::string message;
  SourceLocation where;
};

/// A mistake in the workload that `--check-memory` found.
struct Finding {
  std::string kind;  // "race", "out_of_bounds", ...
  std::string message;
  std::uint64_t count = 1;  // of times that the same instructions did it
};

struct BufferResult {
  std::string name;
  std::string memory;  // "pinned", "gpu0", "mirrored", ...
  std::uint64_t bytes = 0;
  std::vector<std::pair<std::string, std::uint64_t>> addresses;  // by device
};

/// A part of the run's time. The shares of a result add up to its time.
struct TimeShare {
  Activity activity = Activity::kernel;
  Time time{};
  std::vector<Cause> causes;  // the greatest first
  Time work{};                // the lengths of all of its pieces, added up even where they overlap
};

struct LinkUse {
  std::string name;         // of the node below it, or "LINK.DEVICE" beside the PCIe tree
  std::string description;  // "PCIe gen 5 x16 to root"
  std::uint64_t upstream_bytes = 0;
  std::uint64_t downstream_bytes = 0;
  Time upstream_busy{};
  Time downstream_busy{};
};

/// Everything that a run found out; each report is a view of it.
struct Result {
  std::string name;
  std::string platform;
  std::string design;
  bool functional = false;   // then every time is zero
  bool is_one_shot = false;  // its buffers' whole life was simulated

  Status status = Status::ok;
  Time time{};
  /// Of a sampled run: where one that is timed in full would end, 19 times in 20.
  std::optional<std::pair<Time, Time>> interval;
  std::vector<StepResult> steps;  // in the order of issue
  std::uint64_t expectations_held = 0;
  std::vector<Mismatch> mismatches;
  std::vector<Fault> faults;           // those that ended the run
  std::vector<Fault> expected_faults;  // those that a step's `fault` asked for
  std::vector<Finding> findings;
  std::string inconclusive;           // why the run says nothing about its design, if so
  std::optional<int> program_status;  // the exit status of a CUDA program
  std::vector<std::string> assumed;   // features that the design needs and the hardware lacked
  std::vector<std::string> notes;     // such as what the design assumes of the hardware
  std::vector<UnfeltSetting> unfelt;  // the last note names these

  std::vector<BufferResult> buffers;
  std::vector<TimeShare> breakdown;  // largest first
  std::vector<LinkUse> links;
  /// The largest share; or the driver calls that the devices waited for, if those are more.
  std::optional<TimeShare> limiting;
  std::string bottleneck;               // that in one sentence
  std::vector<view::Section> sections;  // what a front end or an observer has to add
  std::vector<Statistic> stats;
  std::vector<ResolvedSetting> config;

  struct Host {
    double seconds = 0;
    std::uint64_t peak_rss_bytes = 0;
  } host;

  Time time_in(Activity activity) const {
    for (const TimeShare& share : breakdown) {
      if (share.activity == activity) return share.time;
    }
    return {};
  }
  /// Zero if there is no such statistic.
  Counter count(std::string_view statistic) const {
    const Statistic* found = find_named(stats, statistic);
    return found != nullptr ? std::get<Counter>(found->value) : 0;
  }
  /// The time that the statistics cover, and of which all shares are.
  Time window() const { return time - time_in(Activity::warm_up); }
};

}  // namespace uvasim
