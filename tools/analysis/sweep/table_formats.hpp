#pragma once

#include <iosfwd>
#include <string>

#include "tools/analysis/report/sweep_table.hpp"

namespace uvasim::sweep {

/// RFC 4180 in UTF-8. Text that a spreadsheet would take for a formula follows an apostrophe.
void write_csv(std::ostream& out, const Table& table);

/// An object for each point, with the columns of the CSV as its keys.
void write_table_json(std::ostream& out, const Table& table);

/// For a terminal: every point of a small sweep, or the ends of a large one, and what went wrong.
std::string format_table(const Table& table);

}  // namespace uvasim::sweep
