#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "sim/formats/scenario/platform.hpp"
#include "tools/analysis/sweep/store/stored_result.hpp"

namespace uvasim::sweep {

/// A value that differs between two results. One of them may lack it.
template <class Value>
struct Change {
  std::string name;
  std::optional<Value> a;
  std::optional<Value> b;
};

/// All that differs between two results, but for what they took of the host.
struct Difference {
  Difference(const StoredResult& a, const StoredResult& b);

  std::vector<Change<StoredResult::Setting>> settings;
  std::vector<Change<std::string>> verdicts;  // the status, its cause and the bottleneck
  std::vector<Change<double>> totals;         // "time_ns" and "program_status"
  std::vector<Change<double>> breakdown;      // in nanoseconds, like the steps
  std::vector<Change<double>> steps;
  std::vector<Change<double>> stats;
};

void write_difference_json(std::ostream& out, const Difference& difference);

/// For a terminal, with the largest changes first. Long lists are cut unless `in_full`.
std::string format_difference(const Difference& difference,
                              const scenario::SettingsCatalogue& catalogue, bool in_full);

}  // namespace uvasim::sweep
