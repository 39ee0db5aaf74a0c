#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/base/units.hpp"
#include "tools/analysis/report/terminal_text.hpp"
#include "tools/analysis/sweep/table_formats.hpp"

namespace uvasim::sweep {
namespace {

using Rows = std::vector<const Table::Row*>;

constexpr std::size_t most_rows = 24;
constexpr std::size_t rows_at_each_end = 3;
constexpr std::size_t most_causes = 4;

std::string format_rows(const Table& table, const Rows& rows) {
  std::vector<report::Table::Align> columns(table.axes.size(), report::Table::Align::left);
  columns.push_back(report::Table::Align::right);
  report::Table text(columns);
  std::vector<std::string> cells;
  for (const Table::Axis& axis : table.axes) cells.push_back(axis.path);
  cells.emplace_back("time");
  text.add(cells);
  for (const Table::Row* row : rows) {
    cells.clear();
    for (const Table::Value& value : row->values) cells.push_back(value.label);
    const bool is_ok = row->status == "ok";
    cells.push_back(is_ok ? format_time(from_nanoseconds(row->time_ns())) : row->status);
    text.add(cells);
  }
  return text.text() + "\n";
}

std::string format_causes(const Table& table) {
  std::set<std::string> shown;
  std::string text;
  for (const Table::Row& row : table.rows) {
    if (row.cause.empty() || shown.size() == most_causes || !shown.insert(row.cause).second)
      continue;
    std::vector<std::string> place;
    for (std::size_t axis = 0; axis < table.axes.size(); ++axis) {
      place.push_back(table.axes[axis].path + "=" + row.values[axis].label);
    }
    text += report::paragraph(fmt::format("At {}: {}", fmt::join(place, ", "), row.cause), 3);
  }
  if (!table.note.empty()) text += report::paragraph("Note: " + table.note, 3);
  return text.empty() ? text : text + "\n";
}

}  // namespace

std::string format_table(const Table& table) {
  const bool is_small = table.rows.size() <= most_rows;
  Rows rows;
  for (const Table::Row& row : table.rows) {
    if (is_small || row.is_conclusive()) rows.push_back(&row);
  }
  if (rows.empty()) return format_causes(table);
  if (is_small) return format_rows(table, rows) + format_causes(table);

  std::ranges::stable_sort(rows, {}, &Table::Row::time_ns);
  if (rows.size() > 2 * rows_at_each_end) {
    rows.erase(rows.begin() + rows_at_each_end, rows.end() - rows_at_each_end);
  }
  return "The fastest and the slowest:\n" + format_rows(table, rows) + format_causes(table);
}

}  // namespace uvasim::sweep
