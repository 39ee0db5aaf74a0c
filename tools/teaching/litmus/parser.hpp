#pragma once

#include <memory>

#include "tools/teaching/litmus/test.hpp"

namespace uvasim::litmus {

/// Reads a test in the PTX dialect of `.litmus` files. Throws an InputError at its first mistake.
Test parse(const std::shared_ptr<const SourceFile>& source);

}  // namespace uvasim::litmus
