#pragma once

#include <iosfwd>

#include "sim/base/result/result.hpp"
#include "tools/analysis/report/timeline/timeline.hpp"

namespace uvasim::report {

/// In the Trace Event format, which Perfetto opens.
void write_trace_events(std::ostream& out, const Result& result, const Timeline& timeline);

}  // namespace uvasim::report
