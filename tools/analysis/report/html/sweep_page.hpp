#pragma once

#include <iosfwd>

#include "tools/analysis/report/sweep_table.hpp"

namespace uvasim::report {

void write_html(std::ostream& out, const sweep::Table& table);

}  // namespace uvasim::report
