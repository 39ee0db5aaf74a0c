#pragma once

#include <functional>
#include <map>

#include "sim/formats/scenario/input/yaml.hpp"
#include "tools/analysis/report/sweep_table.hpp"
#include "tools/analysis/sweep/plan/text.hpp"

namespace uvasim::sweep {

/// An expression in which a table's columns are names, and `best(COLUMN)` is a column's least.
class Formula {
 public:
  Formula(Text text, const Table& table);

  /// NaN if the point lacks one of its columns. A time is in nanoseconds.
  double at(const Table::Row& row) const;
  /// Throws an InputError if it is no expression, whatever its columns are.
  void check() const;
  void require_columns() const;

 private:
  using Column = std::function<double(const Table::Row&)>;

  /// Takes a name from the start of `rest`.
  Column take_column(std::string_view& rest);
  double evaluate(const std::vector<double>& values) const;

  Text text_;
  std::map<std::string, Column, std::less<>> known_;
  std::vector<Column> used_;
  std::vector<std::string> unknown_;
  std::unique_ptr<scenario::YamlDocument> rewritten_;  // with a short name for each that is used
  const scenario::Yaml* expression_ = nullptr;
};

}  // namespace uvasim::sweep
