// NVIDIA's libraries hold only machine code, and go to its driver by ways of their own. Programs
// often link one, or make its handle, without computing with it.

#include <algorithm>

#include "tools/cudart/core/core.hpp"
#include "tools/cudart/core/loaded_object.hpp"

namespace uvasim::cudart {
namespace {

bool has_any(std::string_view name, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [name](auto part) { return name.find(part) != name.npos; });
}

int make_handle(void* handle, Word /*b*/, Word /*c*/, Word /*d*/, Word /*e*/, const char* name) {
  // Room for the functions that are left alone to look into.
  static std::array<std::byte, 1 << 16> nothing;
  const void* const start = nothing.data();
  if (handle == nullptr) return 0;
  std::string_view(name).starts_with("cufft") ? void(*static_cast<int*>(handle) = 1)
                                              : void(*static_cast<const void**>(handle) = start);
  return 0;
}

int succeed() { return 0; }

int refuse(Word /*a*/, Word /*b*/, Word /*c*/, Word /*d*/, Word /*e*/, const char* name) {
  request(link::closed_library_call, name);
  give_up();
}

/// Null for those that only tell something, and need no GPU.
void* stand_in_for(std::string_view name) {
  if (has_any(name, {"GetVersion", "GetProperty", "GetErrorString", "GetErrorName", "GetStatus",
                     "GetCudartVersion"}))
    return nullptr;
  if (name.ends_with("Create") || name.ends_with("Create_v2") || name == "curandCreateGenerator" ||
      name == "cusparseCreateMatDescr" ||
      (name.starts_with("cudnnCreate") && name.ends_with("Descriptor")))
    return reinterpret_cast<void*>(make_handle);
  const bool only_sets_up = has_any(
      name, {"Destroy", "SetStream", "SetMathMode", "SetPointerMode", "SetAtomicsMode",
             "SetWorkspace", "SetMatType", "SetMatIndexBase", "SetPseudoRandomGeneratorSeed"});
  return only_sets_up ? reinterpret_cast<void*>(succeed) : reinterpret_cast<void*>(refuse);
}

}  // namespace

void redirect_closed_library(const char* path, std::uintptr_t base) {
  const char* const folder_end = std::strrchr(path, '/');
  const std::string_view file = folder_end != nullptr ? folder_end + 1 : path;
  const link::ClosedLibrary* const library =
      file.starts_with("lib") ? link::closed_library_of(file.data() + 3) : nullptr;
  if (library == nullptr) return;
  const LoadedObject object(path, base, SHT_DYNSYM);
  Redirections redirections(object.most_functions());
  object.for_each_function([&](const LoadedObject::Function& function) {
    if (!std::string_view(function.name).starts_with(library->prefix)) return;
    if (void* const ours = stand_in_for(function.name))
      redirections.add(function, ours, function.name);
  });
  redirections.apply();
}

}  // namespace uvasim::cudart
