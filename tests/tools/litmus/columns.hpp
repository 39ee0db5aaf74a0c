#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "tools/teaching/litmus/analysis.hpp"
#include "tools/teaching/litmus/parser.hpp"

namespace uvasim::litmus {

using Columns = std::vector<std::string>;

inline Test parse_text(const std::string& text) {
  return parse(std::make_shared<SourceFile>(SourceFile{"test", text}));
}

/// Each column is a thread's cells with ';' between them. One that does not start with a place,
/// such as "@cpu;", has a block of its own on GPU 0.
inline Test test_of(const Columns& columns, const std::string& condition,
                    const std::string& initial = "") {
  std::vector<std::vector<std::string>> rows;
  for (std::size_t thread = 0; thread < columns.size(); ++thread) {
    const std::string& code = columns[thread];
    const std::string place = code.starts_with('@') ? "" : fmt::format("@cta {},gpu 0;", thread);
    std::istringstream cells(fmt::format("P{}{}{}", thread, place, code));
    std::size_t row = 0;
    for (std::string cell; std::getline(cells, cell, ';'); ++row) {
      if (row == rows.size()) rows.emplace_back(columns.size());
      rows[row][thread] = cell;
    }
  }
  std::string text = fmt::format("PTX test\n{{{}}}\n", initial);
  for (const auto& row : rows) text += fmt::format("{};\n", fmt::join(row, "|"));
  return parse_text(text + condition);
}

inline bool allows(const Columns& columns, const std::string& outcome,
                   const std::string& initial = "") {
  return analyse(test_of(columns, "exists " + outcome, initial)).holds;
}

}  // namespace uvasim::litmus
