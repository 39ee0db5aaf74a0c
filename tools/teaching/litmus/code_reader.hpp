#pragma once

#include "tools/teaching/litmus/test.hpp"
#include "tools/teaching/litmus/tokens.hpp"

namespace uvasim::litmus {

/// Reads the table that has a column for each thread, up to the final condition.
void read_threads(Tokens& tokens, Test& test);

}  // namespace uvasim::litmus
