#include "sim/formats/cuda/stand_in.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <utility>

#include "sim/base/lookup.hpp"
#include "sim/formats/cuda/elf_file.hpp"
#include "sim/host/own_binary.hpp"
#include "sim/host/process.hpp"

namespace uvasim::cuda {
namespace {

constexpr std::array<std::string_view, 4> stand_in_names{"libuvasim-client.so", "libcuda.so.1",
                                                         "libcudart.so.12", "libcudart.so.13"};

std::optional<std::string> object_to(const ElfFile& program) {
  for (const std::string_view library : program.needed_libraries()) {
    if (library.starts_with("libcudart.so") && !is_among(library, stand_in_names))
      return fmt::format("needs {}; build it with CUDA 12 or 13", library);
  }
  const auto registers = [](const ElfFile::Symbol& symbol) {
    return symbol.name == "__cudaRegisterFatBinary";
  };
  if (!program.section(".nv_fatbin") ||
      std::ranges::any_of(program.symbols(".dynsym"), registers) ||
      std::ranges::any_of(program.symbols(".symtab"), registers))
    return std::nullopt;
  return std::string(objection_to_own_runtime);
}

}  // namespace

std::vector<std::filesystem::path> stand_in_libraries() {
  const std::filesystem::path folder =
      own_library().value_or(std::filesystem::read_symlink("/proc/self/exe")).parent_path();
  for (const auto& root : {folder, folder.parent_path()}) {
    std::vector<std::filesystem::path> libraries;
    for (const std::string_view name : stand_in_names)
      libraries.push_back(root / "lib" / "uvasim" / name);
    if (std::ranges::all_of(libraries, [](const auto& each) { return exists(each); }))
      return libraries;
  }
  throw InputError({},
                   "lib/uvasim, with libcudart.so.13 and the like, is neither in {} nor beside "
                   "that folder; build or "
                   "install uvasim again",
                   folder.string());
}

std::filesystem::path inspect_program(const std::string& name, const SourceLocation& where) {
  const std::optional<std::filesystem::path> path = find_program(name);
  if (!path) {
    const bool is_here = name.find('/') == std::string::npos && find_program("./" + name);
    throw InputError(where, "there is no program '{}' that can be run{}", name,
                     is_here ? "; did you mean './" + name + "'?" : "");
  }

  std::ostringstream contents;
  contents << std::ifstream(*path, std::ios::binary).rdbuf();
  if (!ElfFile::is_one(contents.view())) return *path;
  try {
    const auto objection = object_to(ElfFile(contents.view()));
    if (objection) throw InputError(where, "'{}' {}", name, *objection);
  } catch (const DamagedBinary& damage) {
    throw InputError(where, "'{}' is damaged: {}", name, damage.what());
  }
  return *path;
}

}  // namespace uvasim::cuda
