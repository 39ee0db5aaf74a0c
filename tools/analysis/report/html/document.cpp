#include "tools/analysis/report/html/document.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <ostream>

#include "tools/analysis/report/html/assets.hpp"
#include "tools/analysis/report/html/page.hpp"
#include "tools/analysis/report/terminal_text.hpp"

namespace uvasim::report::html {
namespace {

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>uvasim</title>
)";

/// Control characters would make an exported SVG unreadable.
void make_printable(Json& value) {
  if (value.is_string()) value = printable(value.get_ref<const std::string&>(), "\n\t");
  if (!value.is_structured()) return;
  for (Json& each : value) make_printable(each);
}

/// With no '<', nothing in it can end its script element.
std::string script_data(const Json& data) {
  const std::string text = data.dump(-1, ' ', false, Json::error_handler_t::replace);
  return boost::replace_all_copy(text, "<", "\\u003c");
}

void write_parts(std::ostream& out, std::string_view extension) {
  for (const EmbeddedFile& file : page_parts()) {
    if (file.path.ends_with(extension)) out << file.text;
  }
}

}  // namespace

Document::Document(const std::string& title, const std::string& subtitle)
    : page_{{"title", title}, {"subtitle", subtitle}, {"sections", Json::array()}} {}

void Document::start_section(const std::string& title) {
  page_["sections"].push_back({{"title", title}, {"blocks", Json::array()}});
}

void Document::add(const view::Section& section) {
  start_section(section.title);
  for (const view::Block& block : section.blocks) add(block);
}

void Document::add(const view::Block& block) {
  page_["sections"].back()["blocks"].push_back(block_json<Json>(block));
}

void Document::add_unless_empty(view::Table table) {
  if (table.rows.empty()) return;
  for (auto column = std::ssize(table.columns) - 1; column >= 0; --column) {
    const auto is_empty = [&](const view::Table::Row& row) {
      return row.cells.begin()[column].empty();
    };
    if (!std::ranges::all_of(table.rows, is_empty)) continue;
    table.columns.erase(table.columns.begin() + column);
    for (view::Table::Row& row : table.rows) row.cells.erase(row.cells.begin() + column);
  }
  add(std::move(table));
}

void Document::add_hints(const std::vector<Hint>& hints) {
  const auto hint = [](const Hint& each) -> Json {
    return {{"title", each.title}, {"text", each.text}};
  };
  if (!hints.empty()) add("hints", {{"hints", list_json(hints, hint)}});
}

void Document::add(const char* kind, Json block) {
  block["kind"] = kind;
  page_["sections"].back()["blocks"].push_back(std::move(block));
}

void Document::write(std::ostream& out) && {
  make_printable(page_);
  out << page_head << "<style>\n";
  write_parts(out, ".css");
  out << "</style>\n</head>\n<body>\n<noscript>This report needs JavaScript.</noscript>\n"
      << R"(<script type="application/json" id="page">)" << script_data(page_)
      << "</script>\n<script type=\"text/plain\" id=\"licence\">\n"
      << plotting_library_files().front().text << "</script>\n<script>\n"
      << plotting_library_files().back().text << "</script>\n<script>\n'use strict';\n";
  write_parts(out, ".js");
  out << "</script>\n</body>\n</html>\n";
}

}  // namespace uvasim::report::html

void uvasim::report::write_html(std::ostream& out, const view::Page& page) {
  html::Document document(page.title);
  for (const view::Section& section : page.sections) document.add(section);
  std::move(document).write(out);
}
