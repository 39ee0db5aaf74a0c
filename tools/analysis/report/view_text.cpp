#include "tools/analysis/report/view_text.hpp"

#include <fmt/format.h>

#include "tools/analysis/report/terminal_text.hpp"

namespace uvasim::report {
namespace {

std::string margin(bool is_marked) { return is_marked ? "> " : "  "; }

std::string block_text(const view::Paragraph& block) { return paragraph(block.text); }

std::string block_text(const view::Table& block) {
  std::vector<Table::Align> aligns;
  std::vector<std::string> headings;
  for (const view::Table::Column& column : block.columns) {
    aligns.push_back(column.is_number ? Table::Align::right : Table::Align::left);
    headings.push_back(column.heading);
  }
  Table table(std::move(aligns));
  table.add(std::move(headings));
  const auto wrapped = std::ranges::find_if(
      block.columns, [](const auto& column) { return column.terminal_width > 0; });
  for (const view::Table::Row& row : block.rows) {
    std::vector<std::string> cells = row.cells;
    if (row.is_marked && !cells.empty()) cells.front().insert(0, margin(true));
    if (wrapped == block.columns.end()) {
      table.add(std::move(cells));
      continue;
    }
    const auto column = static_cast<std::size_t>(wrapped - block.columns.begin());
    for (std::string& line : wrap(row.cells.at(column), wrapped->terminal_width)) {
      cells[column] = std::move(line);
      table.add(std::exchange(cells, std::vector<std::string>(cells.size())));
    }
  }
  return table.text();
}

std::string block_text(const view::Listing& block) {
  std::string text;
  for (const view::Listing::Line& line : block.lines) {
    text += margin(line.is_marked) + printable(line.text) + "\n";
  }
  return text;
}

std::string block_text(const view::Diagram& block) {
  view::Table boxes;
  for (const std::string& heading : block.columns) boxes.columns.push_back({heading});
  std::vector<std::size_t> heights(block.columns.size());
  for (const view::Diagram::Box& box : block.boxes) {
    const std::size_t row = heights.at(box.column)++;
    if (row == boxes.rows.size()) boxes.rows.push_back({std::vector<std::string>(heights.size())});
    boxes.rows[row].cells[box.column] = fmt::format("{}: {}", box.tag, box.text);
  }
  view::Listing arrows;
  for (const view::Diagram::Arrow& arrow : block.arrows) {
    arrows.lines.push_back({fmt::format("{} --{}--> {}", block.boxes.at(arrow.from).tag,
                                        arrow.label, block.boxes.at(arrow.to).tag),
                            arrow.is_marked});
  }
  return block_text(boxes) + (arrows.lines.empty() ? "" : "\n" + block_text(arrows));
}

std::string block_text(const view::Plot& /*block*/) { return ""; }

}  // namespace

std::string format_section(const view::Section& section) {
  std::string text;
  for (const view::Block& block : section.blocks) {
    const std::string lines = std::visit([](const auto& each) { return block_text(each); }, block);
    text += (text.empty() || lines.empty() ? "" : "\n") + lines;
  }
  return section.title.empty() ? text : printable(section.title) + "\n" + text;
}

std::string format_page(const view::Page& page) {
  std::string text = printable(page.title) + "\n";
  for (const view::Section& section : page.sections) text += "\n" + format_section(section);
  return text;
}

}  // namespace uvasim::report
