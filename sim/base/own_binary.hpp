#pragma once

#include <filesystem>
#include <optional>

namespace uvasim {

/// The shared library that holds the simulator, unless that is part of the program itself.
std::optional<std::filesystem::path> own_library();

}  // namespace uvasim
