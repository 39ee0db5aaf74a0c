#pragma once

#include <iosfwd>

#include "sim/base/result/result.hpp"
#include "tools/analysis/report/profile.hpp"

namespace uvasim::report {

void write_html(std::ostream& out, const Result& result, const Profile& profile);

}  // namespace uvasim::report
