#include <algorithm>
#include <limits>
#include <numeric>

#include "tools/analysis/report/terminal_text.hpp"

namespace uvasim::report {
namespace {

constexpr std::string_view column_gap = "  ";
constexpr std::size_t narrowest_cut = 3;  // which leaves only the "..."

}  // namespace

void Table::add(std::vector<std::string> cells) {
  cells.resize(columns_.size());
  for (std::string& cell : cells) cell = printable(cell);
  rows_.push_back({std::move(cells)});
}

void Table::add_remark(std::string_view first_cell, std::string_view text) {
  rows_.push_back({{printable(first_cell)}, std::string(text)});
}

std::size_t Table::natural_width() const {
  const std::vector<std::size_t> widths = column_widths(std::numeric_limits<std::size_t>::max());
  return std::accumulate(widths.begin(), widths.end(), column_gap.size() * (widths.size() - 1));
}

std::vector<std::size_t> Table::column_widths(std::size_t width) const {
  std::vector<std::size_t> widths(columns_.size());
  for (const auto& [row, remark] : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(width_of(row[i]), width));
    }
  }
  const auto cuttable = [&](std::size_t i) { return columns_[i] == Align::left ? widths[i] : 0; };
  const std::size_t gaps = column_gap.size() * (widths.size() - 1);
  while (std::accumulate(widths.begin(), widths.end(), gaps) > width) {
    std::size_t widest = 0;
    for (std::size_t i = 1; i < widths.size(); ++i) {
      if (cuttable(i) > cuttable(widest)) widest = i;
    }
    if (cuttable(widest) <= narrowest_cut) break;
    --widths[widest];
  }
  return widths;
}

std::string Table::text(std::size_t width) const {
  const std::vector<std::size_t> widths = column_widths(width);
  std::string result;
  for (const auto& [row, remark] : rows_) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string cell = elide(row[i], widths[i]);
      const std::string padding(widths[i] - width_of(cell), ' ');
      line.append(columns_[i] == Align::left ? cell + padding : padding + cell).append(column_gap);
    }
    line += elide(remark, width - std::min(width, width_of(line)));
    line.erase(line.find_last_not_of(' ') + 1);
    result.append(line).append("\n");
  }
  return result;
}

}  // namespace uvasim::report
