#pragma once

#include "models/machine/run_evidence.hpp"

namespace uvasim {

/// Adds to a finished run's result the settings that the user gave and that it cannot feel.
void note_unfelt_settings(const scenario::Scenario& scenario, const Statistics& statistics,
                          bool had_managed_memory, Result& result);

}  // namespace uvasim
