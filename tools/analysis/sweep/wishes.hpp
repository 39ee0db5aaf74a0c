#pragma once

#include "tools/analysis/report/sweep_table.hpp"
#include "tools/analysis/sweep/plan/text.hpp"

namespace uvasim::sweep {

/// What makes a point good, as expressions over the table's columns. All throw InputError.
struct Wishes {
  std::vector<Text> objectives;
  std::vector<Text> conditions;

  /// All that can be told before the columns are known.
  void check() const;
  /// Marks the points that meet every condition, and that no other such beats on every objective.
  /// A column that no point has yet is met by none.
  void judge(Table& table) const;
  /// For a table that is complete.
  void require_columns(const Table& table) const;
};

}  // namespace uvasim::sweep
