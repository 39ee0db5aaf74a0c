#pragma once

#include "sim/ptx/operations/layout.hpp"
#include "sim/ptx/operations/operation.hpp"
#include "sim/ptx/syntax/tree.hpp"

namespace uvasim::ptx {

/// Checks a function that has a body. If it is valid but not supported, it has no blocks.
Function decode_function(const syntax::Module& module, const syntax::Function& syntax,
                         const ModuleLayout& layout, const Source& source);

}  // namespace uvasim::ptx
