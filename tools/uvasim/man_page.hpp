#pragma once

#include <span>
#include <string>

#include "tools/uvasim/command.hpp"

namespace uvasim::cli {

/// uvasim(1), in roff.
std::string man_page(std::span<const Command> commands);

}  // namespace uvasim::cli
