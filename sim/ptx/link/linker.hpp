#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/ptx/module.hpp"
#include "sim/ptx/operations/layout.hpp"
#include "sim/ptx/operations/operation.hpp"
#include "sim/ptx/syntax/tree.hpp"

namespace uvasim::ptx {

struct DecodedModule {
  Source source;
  syntax::Module tree;
  ModuleLayout layout;
  std::vector<std::optional<Function>> functions;  // as in the tree
  bool as_written = false;                         // then no instruction is folded, moved or merged

  /// Decodes it at its first use. It must have a body.
  const Function& function(std::uint32_t index);
};

/// Makes one program of the kernel at `index` and all that it may call.
Kernel link_kernel(DecodedModule& module, std::uint32_t index);

}  // namespace uvasim::ptx
