#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/formats/trace/input/input.hpp"
#include "sim/formats/trace/input/text.hpp"

namespace uvasim::trace {

/// A line's cells, without their quotes and outer blanks. They point into the line, so a quote
/// within one stays doubled.
void split_cells(std::string_view line, char delimiter, std::vector<std::string_view>& cells);

/// What a unit is in nanoseconds, or in bytes. `kilo` is what "KB" stands for.
std::optional<Real> nanoseconds_in(std::string_view unit);
std::optional<Real> bytes_in(std::string_view unit, Real kilo);

/// A line taken as a table's headings.
class Header {
 public:
  /// Finds out whether commas, semicolons, tabs or bars part the cells.
  explicit Header(std::string_view line);

  char delimiter() const { return delimiter_; }
  std::size_t size() const { return names_.size(); }
  /// The column with the first of `names` that is there. They are in lower case, and without
  /// spaces, punctuation or a unit.
  std::optional<std::size_t> find(std::initializer_list<std::string_view> names) const;
  const std::string& name(std::size_t column) const { return names_[column]; }
  /// As in "Start (ns)" or "start_ns"; empty if there is none.
  const std::string& unit(std::size_t column) const { return units_[column]; }
  const std::vector<std::string>& units() const { return units_; }

 private:
  char delimiter_ = ',';
  std::vector<std::string> names_;
  std::vector<std::string> units_;
};

/// The rows under a header, as people's programs and spreadsheets save them.
class Rows {
 public:
  using Column = std::optional<std::size_t>;
  enum class Numbers : std::uint8_t { any, whole };

  /// The input's next lines show whether the decimal mark is a point or a comma.
  Rows(Input& input, char delimiter);

  /// Splits the input's current line.
  void split() { split_cells(input_->line(), delimiter_, cells_); }
  /// Without the empty cells at the end.
  std::size_t filled() const;
  std::size_t size() const { return cells_.size(); }

  /// Empty for a column that the table lacks, and for such as "None" and "-".
  std::string_view text(Column column) const;
  /// Nothing for an empty cell. Throws if it is anything but an unrounded number from 0 up.
  std::optional<Real> number(Column column, std::string_view what,
                             Numbers numbers = Numbers::any) const;
  /// The same, times `unit`, rounded. Throws if that is over `most`.
  std::optional<std::uint64_t> amount(Column column, std::string_view what, Real unit,
                                      std::uint64_t most) const;

 private:
  Input* input_;
  char delimiter_;
  std::optional<char> decimal_mark_;
  std::vector<std::string_view> cells_;
};

}  // namespace uvasim::trace
