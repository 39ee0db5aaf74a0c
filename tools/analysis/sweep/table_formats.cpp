#include "tools/analysis/sweep/table_formats.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <ostream>
#include <utility>

#include "tools/analysis/report/terminal_text.hpp"
#include "tools/analysis/sweep/store/json_file.hpp"

namespace uvasim::sweep {
namespace {

/// Empty if it has no value.
struct Cell {
  std::string text;
  bool is_number = false;  // or true or false
};

Cell number_cell(double value) {
  return std::isfinite(value) ? Cell{fmt::format("{}", value), true} : Cell{};
}

std::vector<Cell> headings_of(const Table& table) {
  std::vector<Cell> cells;
  for (const Table::Axis& axis : table.axes) cells.push_back({axis.path});
  cells.push_back({"status"});
  for (const std::string& measure : table.measures) cells.push_back({measure});
  for (const Table::Axis& axis : table.axes) {
    if (!axis.unit.empty()) cells.push_back({axis.path + "_" + axis.unit});
  }
  if (table.has_wishes()) cells.push_back({"optimal"});
  cells.insert(cells.end(), {{"cause"}, {"result"}});
  return cells;
}

std::vector<Cell> cells_of(const Table& table, const Table::Row& row) {
  std::vector<Cell> cells;
  for (const Table::Value& value : row.values) {
    cells.push_back({value.label, value.number && json::accept(value.label)});
  }
  cells.push_back({row.status});
  for (const double value : row.measured) cells.push_back(number_cell(value));
  for (std::size_t axis = 0; axis < table.axes.size(); ++axis) {
    if (table.axes[axis].unit.empty()) continue;
    cells.push_back(number_cell(row.values[axis].number.value_or(NAN)));
  }
  if (table.has_wishes()) cells.push_back({row.is_optimal ? "true" : "false", true});
  cells.insert(cells.end(), {{row.cause}, {row.file}});
  return cells;
}

/// Some spreadsheets skip spaces, and some split a line at its semicolons whatever the quotes.
std::string without_formulas(std::string_view text) {
  std::string safe;
  bool starts_cell = true;
  for (const char byte : text) {
    if (starts_cell && contains("=+-@", {&byte, 1})) safe += '\'';
    starts_cell = byte == ';' || (starts_cell && (byte == ' ' || byte == '"'));
    safe += byte;
  }
  return safe;
}

std::string csv_field(const Cell& cell) {
  if (cell.is_number) return cell.text;
  std::string text = without_formulas(printable(cell.text));
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

void write_csv_line(std::ostream& out, const std::vector<Cell>& cells) {
  std::string line;
  for (const Cell& cell : cells) line.append(csv_field(cell)).append(",");
  line.back() = '\n';
  out << line;
}

bool is_all_ascii(const Table& table) {
  unsigned bits = 0;
  const auto add = [&](std::string_view text) {
    for (const char byte : text) bits |= static_cast<unsigned char>(byte);
  };
  for (const Cell& heading : headings_of(table)) add(heading.text);
  for (const Table::Row& row : table.rows) {
    add(row.cause);
    for (const Table::Value& value : row.values) add(value.label);
  }
  return bits < 0x80;
}

}  // namespace

void write_csv(std::ostream& out, const Table& table) {
  // Without the mark Excel guesses another encoding; with it, simple readers misname a column.
  if (!is_all_ascii(table)) out << "\xEF\xBB\xBF";
  write_csv_line(out, headings_of(table));
  for (const Table::Row& row : table.rows) write_csv_line(out, cells_of(table, row));
}

void write_table_json(std::ostream& out, const Table& table) {
  const std::vector<Cell> headings = headings_of(table);
  out << "{\n  \"version\": " << format_version << ",\n  \"points\": [";
  for (const Table::Row& row : table.rows) {
    out << (&row == table.rows.data() ? "\n    {" : ",\n    {");
    const std::vector<Cell> cells = cells_of(table, row);
    std::string_view separator;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (cells[i].text.empty()) continue;
      out << std::exchange(separator, ", ") << dump(headings[i].text) << ": "
          << (cells[i].is_number ? cells[i].text : dump(cells[i].text));
    }
    out << '}';
  }
  out << "\n  ],\n  \"notes\": [" << (table.note.empty() ? "" : dump(table.note)) << "]\n}\n";
}

}  // namespace uvasim::sweep
