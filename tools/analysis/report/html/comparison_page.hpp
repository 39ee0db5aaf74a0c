#pragma once

#include <iosfwd>

#include "tools/analysis/report/comparison.hpp"

namespace uvasim::report {

void write_html(std::ostream& out, const Comparison& comparison);

}  // namespace uvasim::report
