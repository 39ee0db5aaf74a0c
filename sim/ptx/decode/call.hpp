#pragma once

#include "sim/ptx/operations/names.hpp"
#include "sim/ptx/operations/operation.hpp"
#include "sim/ptx/syntax/tree.hpp"

namespace uvasim::ptx {

/// Decodes the operands of `call (results), function, (arguments), prototype;`
void decode_call(const syntax::Statement& statement, Names& names, Operation& call);

}  // namespace uvasim::ptx
