#pragma once

#include "tools/teaching/litmus/test.hpp"
#include "tools/teaching/litmus/tokens.hpp"

namespace uvasim::litmus {

/// Reads the table that has a column for each thread, up to the final condition.
void read_threads(Tokens& tokens, Test& test);

bool at_final_clauses(const Tokens& tokens);

/// Reads `locations`, `filter` and the condition, each of which may be missing, to the file's end.
void read_final_clauses(Tokens& tokens, Test& test);

}  // namespace uvasim::litmus
