#pragma once

#include <span>
#include <string>

#include "sim/base/diagnostics.hpp"

namespace uvasim::ptx {

/// Links modules into the text of one, in which what each has kept to itself has a name of its own,
/// and one of each weak definition is used. Throws an InputError if one is not valid PTX.
std::string join_modules(std::span<const SourceFile> modules);

}  // namespace uvasim::ptx
