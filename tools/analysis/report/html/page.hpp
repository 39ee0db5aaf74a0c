#pragma once

#include <iosfwd>

#include "sim/base/result/result.hpp"
#include "tools/analysis/report/comparison.hpp"
#include "tools/analysis/report/profile.hpp"
#include "tools/analysis/report/sweep_table.hpp"

namespace uvasim::report {

/// Each writes one HTML file that needs no other, and no network.
void write_html(std::ostream& out, const view::Page& page);
void write_html(std::ostream& out, const Result& result, const Profile& profile);
void write_html(std::ostream& out, const sweep::Table& table);
void write_html(std::ostream& out, const Comparison& comparison);

}  // namespace uvasim::report
