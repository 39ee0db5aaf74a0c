#pragma once

#include <iosfwd>

#include "sim/base/result/view.hpp"

namespace uvasim::report {

/// One HTML file that needs no other, and no network.
void write_html(std::ostream& out, const view::Page& page);

}  // namespace uvasim::report
