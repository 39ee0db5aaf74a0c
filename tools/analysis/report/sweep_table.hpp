#pragma once

#include <optional>
#include <string>
#include <vector>

namespace uvasim::sweep {

/// What a sweep found: a row for each finished point. All text is plain.
struct Table {
  struct Axis {
    std::string path;  // "gpu0.link.gen", "design"
    std::string unit;  // of its numbers: "bytes", "ns", "cycles", "hz", "bytes_per_s", or empty
  };

  /// What an axis is at one point.
  struct Value {
    std::string label;             // "4 KiB", "zero-copy"
    std::optional<double> number;  // 4096
  };

  struct Row {
    std::vector<Value> values;     // by axis
    std::string status;            // a result's, or "timeout" or "error"
    std::string cause;             // of a status other than "ok", or why it is inconclusive
    std::vector<double> measured;  // by measure; NaN where the point has none
    std::string file;              // the whole result, from the sweep's folder

    std::vector<double> costs;  // by objective
    bool is_feasible = false;   // it meets every condition
    bool is_optimal = false;

    bool is_conclusive() const { return status == "ok" && cause.empty(); }
    double time_ns() const { return measured.front(); }
  };

  std::string name;  // of the workload, or of the plan
  std::vector<Axis> axes;
  std::vector<std::string> measures;  // "time_ns", each "steps.NAME.duration_ns", the statistics
  std::vector<Row> rows;              // the last axis varies fastest; any point may be absent
  std::string note;                   // on the settings that no point feels; may be empty
  std::vector<std::string> objectives;
  std::vector<std::string> conditions;

  bool has_wishes() const { return !objectives.empty() || !conditions.empty(); }
};

/// Such as "design=svm, gpu0.link.gen=4".
std::string place_of(const Table& table, const Table::Row& row);

/// For a table that has wishes: what its optimal points are the best at, or that there are none.
std::string describe_choice(const Table& table);

}  // namespace uvasim::sweep
