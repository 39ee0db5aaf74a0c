#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/analysis/inspect/views/warp_trace.hpp"

namespace uvasim::inspect {

std::string_view name_of(simt::Space space);
std::string_view name_of(simt::AccessKind kind);

/// Lines that say where an access goes and what it costs. The details are each cache line, or
/// each bank that has a conflict.
std::vector<std::string> describe_access(const AccessShape& access, bool with_details);

}  // namespace uvasim::inspect
