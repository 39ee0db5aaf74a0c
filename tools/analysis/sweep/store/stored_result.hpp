#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sim/base/diagnostics.hpp"
#include "sim/base/result/unfelt.hpp"

namespace uvasim::sweep {

/// What tables and differences need of a result's JSON.
struct StoredResult {
  /// The repetitions of a named step, or unnamed steps that do the same thing.
  struct Steps {
    std::string label;
    bool is_named = false;
    std::uint64_t count = 0;
    double picoseconds = 0;
    double bytes = 0;
  };
  using Setting = std::variant<bool, std::uint64_t, double, std::string>;

  std::string status;
  std::string cause;  // of a status other than "ok", or why it is inconclusive
  std::string time_limit;
  bool is_transient = false;

  std::optional<double> time_ns;
  std::optional<double> program_status;
  std::string bottleneck;
  std::vector<Steps> steps;                 // in the order of first issue
  std::map<std::string, double> breakdown;  // in nanoseconds
  std::map<std::string, double> stats;
  std::vector<UnfeltSetting> unfelt;
  /// With "name", "platform", "design", "functional" and "lifetime".
  std::map<std::string, Setting> settings;
};

/// From a run's or a point's file, or from "FILE:DESIGN" for one design of a comparison. Throws an
/// InputError at `named_at` if there is no such result.
StoredResult read_result(const std::string& name, const SourceLocation& named_at);

}  // namespace uvasim::sweep
