#pragma once

#include <string>

#include "sim/base/result/view.hpp"

namespace uvasim::report {

/// For a terminal.
std::string format_section(const view::Section& section);
std::string format_page(const view::Page& page);

}  // namespace uvasim::report
