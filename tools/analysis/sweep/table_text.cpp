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

std::string format_rows(const Table& table, const Rows& rows, bool with_costs = false) {
  const std::size_t costs = with_costs ? table.objectives.size() : 0;
  std::vector<report::Table::Align> columns(table.axes.size(), report::Table::Align::left);
  columns.insert(columns.end(), 1 + costs, report::Table::Align::right);
  report::Table text(columns);
  std::vector<std::string> cells;
  for (const Table::Axis& axis : table.axes) cells.push_back(axis.path);
  cells.emplace_back("time");
  for (std::size_t cost = 1; cost <= costs; ++cost)
    cells.push_back(costs > 1 ? fmt::format("cost {}", cost) : "cost");
  text.add(cells);
  for (const Table::Row* row : rows) {
    cells.clear();
    for (const Table::Value& value : row->values) cells.push_back(value.label);
    const bool is_ok = row->status == "ok";
    cells.push_back(is_ok ? format_time(from_nanoseconds(row->time_ns())) : row->status);
    for (std::size_t cost = 0; cost < costs; ++cost)
      cells.push_back(fmt::format("{:.6g}", row->costs[cost]));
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
    text += report::paragraph(fmt::format("At {}: {}", place_of(table, row), row.cause), 3);
  }
  if (!table.note.empty()) text += report::paragraph("Note: " + table.note, 3);
  return text.empty() ? text : text + "\n";
}

std::string format_answer(const Table& table) {
  Rows best;
  for (const Table::Row& row : table.rows) {
    if (row.is_optimal) best.push_back(&row);
  }
  std::ranges::stable_sort(best, {}, &Table::Row::costs);
  std::string text = report::paragraph(describe_choice(table));
  if (best.empty()) return text + "\n";
  const std::size_t more = best.size() - std::min(best.size(), most_rows);
  best.resize(best.size() - more);
  return text + format_rows(table, best, true) +
         (more > 0 ? fmt::format("The column 'optimal' marks {} more.\n", more) : "");
}

std::string format_points(const Table& table) {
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

}  // namespace

std::string format_table(const Table& table) {
  return format_points(table) + (table.has_wishes() ? format_answer(table) : "");
}

}  // namespace uvasim::sweep
