#pragma once

#include <vector>

#include "tools/teaching/litmus/budget.hpp"
#include "tools/teaching/litmus/execution.hpp"

namespace uvasim::litmus {

/// Whether the names and quorums of all barriers are known, with the loads chosen so far.
bool barriers_are_known(const Execution& execution);

/// Each way in which the barriers can open, as Execution::barriers. None if one never does.
std::vector<Relation> ways_to_open_barriers(const Execution& execution, Budget& budget);

}  // namespace uvasim::litmus
