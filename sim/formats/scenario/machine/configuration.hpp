#pragma once

#include <vector>

#include "sim/formats/scenario/machine/platform_reader.hpp"

namespace uvasim::scenario {

/// Applies the platform's own assignments and then `overrides`, and checks the topology.
Platform configure(PlatformDraft draft, const Assignments& overrides, Params& params,
                   const SettingsCatalogue& catalogue);

/// Every setting and parent, with the defaults of those that nobody set.
std::vector<ResolvedSetting> resolved_settings(const Platform& platform,
                                               const SettingsCatalogue& catalogue);

}  // namespace uvasim::scenario
