#pragma once

#include <string>

#include "sim/formats/scenario/scenario.hpp"
#include "tools/uvasim/sweep/point_draft.hpp"

namespace uvasim::cli {

/// Whether a path, in which a '*' matches any text, stands for the setting `name`.
bool stands_for(const std::string& path, const std::string& name);

/// Throws an InputError if the axes leave one of them, or an option, nothing to set at this point.
void refuse_overridden(const SweepRequest& request, const PointDraft& point,
                       const scenario::Scenario& loaded);

}  // namespace uvasim::cli
