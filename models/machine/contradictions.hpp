#pragma once

#include <string>
#include <vector>

#include "sim/formats/scenario/scenario.hpp"

namespace uvasim {

/// What the design sets and a later setting undoes, so that the machine is no longer that design.
/// Each reads as "driver.default_memory is managed, but the design uva has mirrored".
std::vector<std::string> contradictions_of(const scenario::Scenario& scenario);

}  // namespace uvasim
