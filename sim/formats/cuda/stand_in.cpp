#include "sim/formats/cuda/stand_in.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <fstream>
#include <sstream>
#include <utility>

#include "sim/formats/cuda/elf_file.hpp"
#include "sim/host/own_binary.hpp"
#include "sim/host/process.hpp"

namespace uvasim::cuda {
namespace {

// By how their own and their functions' names start. Each goes to the GPU's driver itself.
constexpr std::array<std::pair<std::string_view, std::string_view>, 11> closed_libraries{
    {{"cublas", "cuBLAS"},
     {"cudnn", "cuDNN"},
     {"cufft", "cuFFT"},
     {"curand", "cuRAND's host API"},
     {"cusolver", "cuSOLVER"},
     {"cusparse", "cuSPARSE"},
     {"cutensor", "cuTENSOR"},
     {"nccl", "NCCL"},
     {"nppi", "NPP"},
     {"npps", "NPP"},
     {"nvjpeg", "nvJPEG"}}};

std::string soname_of(int major) { return fmt::format("libcudart.so.{}", major); }

std::optional<std::string> object_to_import(std::string_view name,
                                            const std::vector<std::string_view>& libraries) {
  const auto needs = [&](std::string_view stem) {
    return std::ranges::any_of(libraries, [stem](std::string_view library) {
      return library.starts_with("lib") && library.substr(3).starts_with(stem);
    });
  };
  for (const auto& [prefix, library] : closed_libraries) {
    if (!name.starts_with(prefix) || !needs(prefix)) continue;
    return fmt::format(
        "calls {} of {}, a closed library whose machine code cannot be simulated; replace the call "
        "with a kernel of your own, or with Thrust, CUB or CUTLASS",
        name, library);
  }
  if (name.size() > 2 && name.starts_with("cu") && std::isupper(name[2]) != 0 && needs("cuda.so")) {
    return fmt::format(
        "calls {} of CUDA's driver API, and uvasim stands in only for the runtime API; use the "
        "cuda… calls instead, or launch the PTX from a scenario with 'uvasim run'",
        name);
  }
  return std::nullopt;
}

/// Narrows `versions` to the one that it asks for.
std::optional<std::string> object_to(const ElfFile& program, std::vector<int>& versions) {
  const std::vector<std::string_view> libraries = program.needed_libraries();
  for (const ElfFile::Symbol& symbol : program.symbols(".dynsym")) {
    if (symbol.is_defined) continue;
    if (auto objection = object_to_import(symbol.name, libraries)) return objection;
  }
  for (const std::string_view library : libraries) {
    if (!library.starts_with("libcudart.so")) continue;
    std::erase_if(versions, [&](int major) { return library != soname_of(major); });
    if (!versions.empty()) return std::nullopt;
    return fmt::format("needs {}; build it with CUDA 12 or 13", library);
  }
  if (!program.section(".nv_fatbin")) return std::nullopt;
  return "has CUDA's runtime linked in statically; build it with 'nvcc -cudart shared' (in CMake, "
         "set CMAKE_CUDA_RUNTIME_LIBRARY to Shared)";
}

}  // namespace

std::filesystem::path stand_in_runtime(int major) {
  const std::filesystem::path folder =
      own_library().value_or(std::filesystem::read_symlink("/proc/self/exe")).parent_path();
  for (const auto& root : {folder, folder.parent_path()}) {
    std::filesystem::path library = root / "lib" / "uvasim" / soname_of(major);
    if (std::filesystem::exists(library)) return library;
  }
  throw InputError({},
                   "lib/uvasim/{} is neither in {} nor beside that folder; build or "
                   "install uvasim again",
                   soname_of(major), folder.string());
}

ProgramFile inspect_program(const std::string& name, const SourceLocation& where) {
  const std::optional<std::filesystem::path> path = find_program(name);
  if (!path) {
    const bool is_here = name.find('/') == std::string::npos && find_program("./" + name);
    throw InputError(where, "there is no program '{}' that can be run{}", name,
                     is_here ? "; did you mean './" + name + "'?" : "");
  }
  ProgramFile file{*path, {runtime_versions.begin(), runtime_versions.end()}};
  std::ostringstream contents;
  contents << std::ifstream(*path, std::ios::binary).rdbuf();
  if (!ElfFile::is_one(contents.view())) return file;
  try {
    const auto objection = object_to(ElfFile(contents.view()), file.runtime_versions);
    if (objection) throw InputError(where, "'{}' {}", name, *objection);
  } catch (const DamagedBinary& damage) {
    throw InputError(where, "'{}' is damaged: {}", name, damage.what());
  }
  return file;
}

}  // namespace uvasim::cuda
