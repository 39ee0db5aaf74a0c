#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "sim/base/diagnostics.hpp"

namespace uvasim::cuda {

inline constexpr std::array runtime_versions{12, 13};

/// The stand-in libcudart, in the build tree or the installation that holds the running program.
/// Throws an InputError if it is in neither.
std::filesystem::path stand_in_runtime(int major);

struct ProgramFile {
  std::filesystem::path path;
  std::vector<int> runtime_versions;  // all of them where it does not tell, as a script does not
};

/// Finds a program as a shell would. Throws an InputError that says what to do if it cannot run on
/// the stand-in.
ProgramFile inspect_program(const std::string& name, const SourceLocation& where);

}  // namespace uvasim::cuda
