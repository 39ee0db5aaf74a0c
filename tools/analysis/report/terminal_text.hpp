#pragma once

#include "sim/base/text.hpp"

namespace uvasim::report {

inline constexpr std::size_t screen_width = 80;

/// Printable lines of at most `width` columns, broken at spaces where there are any.
std::vector<std::string> wrap(std::string_view text, std::size_t width);

/// Lines that fit the screen, each with its line break, and at most `max_rows` of them.
std::string paragraph(std::string_view text, std::size_t max_rows = SIZE_MAX);

/// Lines up rows of text in columns.
class Table {
 public:
  enum class Align : std::uint8_t { left, right };

  explicit Table(std::vector<Align> columns) : columns_(std::move(columns)) {}

  /// Cells that are left off the end are empty.
  void add(std::vector<std::string> cells);
  /// A row whose `text` runs on across all the columns after the first.
  void add_remark(std::string_view first_cell, std::string_view text);
  /// The columns that the rows take if nothing is cut, without the remarks.
  std::size_t natural_width() const;
  /// Cuts the widest left-aligned columns until the lines fit `width`.
  std::string text(std::size_t width = screen_width) const;

 private:
  struct Row {
    std::vector<std::string> cells;
    std::string remark;
  };

  std::vector<std::size_t> column_widths(std::size_t width) const;

  std::vector<Align> columns_;
  std::vector<Row> rows_;
};

}  // namespace uvasim::report
