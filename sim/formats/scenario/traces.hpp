#pragma once

#include "sim/formats/scenario/scenario.hpp"
#include "sim/formats/trace/accesses/script.hpp"
#include "sim/formats/trace/input/input.hpp"

namespace uvasim::scenario {

/// The CPU, and then the platform's devices in order. The step's is the chosen one.
trace::Processors processors_for(const Trace& step, const Platform& platform);

/// Reads what the scenario's steps select of their traces, without replaying it. Throws an
/// InputError where one is damaged.
void verify_traces(const Scenario& scenario);

}  // namespace uvasim::scenario
