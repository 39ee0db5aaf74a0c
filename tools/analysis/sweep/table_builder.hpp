#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/base/settings.hpp"
#include "tools/analysis/report/sweep_table.hpp"
#include "tools/analysis/sweep/store/stored_result.hpp"

namespace uvasim::sweep {

/// What the table shows of a value that was `written` for a setting. `unit` is its axis's, and the
/// first value that has a unit decides it.
Table::Value table_value(const std::string& written, const ResolvedSetting& setting,
                         std::string& unit);

/// Gives each point every measure that any of them has.
class TableBuilder {
 public:
  TableBuilder(std::string name, std::vector<Table::Axis> axes);

  void add(std::vector<Table::Value> values, const StoredResult& result, std::string file);
  Table finish() &&;

 private:
  /// In the order of the columns.
  enum class Group : std::uint8_t { time, durations, statistics, others };

  void put(Group group, const std::string& measure, double value);

  Table table_;
  UnfeltByAll unfelt_;
  std::vector<Group> groups_;  // by measure
  std::map<std::string, std::size_t> places_;
};

}  // namespace uvasim::sweep
