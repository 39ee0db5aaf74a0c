#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace uvasim {

/// The shared library that holds the simulator, unless that is part of the program itself.
std::optional<std::filesystem::path> own_library();

/// The loaded libraries that are not the system's. They may hold a program's policies or models.
std::vector<std::filesystem::path> private_libraries();

}  // namespace uvasim
