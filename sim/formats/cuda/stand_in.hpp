#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "sim/base/diagnostics.hpp"

namespace uvasim::cuda {

/// What they share, libcuda and each libcudart, in the build tree or the installation that holds
/// the running program. Throws an InputError if they are in neither.
std::vector<std::filesystem::path> stand_in_libraries();

/// Follows the name of a file.
inline constexpr std::string_view objection_to_own_runtime =
    "has CUDA's runtime linked in, and is stripped of the symbols by which that is found, or older "
    "than CUDA 12; build it "
    "again with NVCC_APPEND_FLAGS='-cudart shared' in the environment";

/// Finds a program as a shell would. Throws an InputError that says what to do if it cannot run on
/// the stand-ins.
std::filesystem::path inspect_program(const std::string& name, const SourceLocation& where);

}  // namespace uvasim::cuda
