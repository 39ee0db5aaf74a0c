#pragma once

#include <vector>

#include "sim/formats/scenario/input/yaml.hpp"
#include "sim/formats/scenario/scenario.hpp"

namespace uvasim::scenario {

std::vector<LatencyProbe> read_latencies(const Yaml& mapping, const std::vector<Thread>& threads);

}  // namespace uvasim::scenario
