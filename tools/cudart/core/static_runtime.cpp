// nvcc links CUDA's runtime into a program unless it is told not to. Its functions keep their
// documented names among the program's symbols, so each is sent to the stand-in's.

#include "tools/cudart/core/core.hpp"
#include "tools/cudart/core/loaded_object.hpp"

namespace uvasim::cudart {

// One that is left as it is asks the driver for its tables, and is then told what to do.
void redirect_static_runtime(const char* path, std::uintptr_t base) {
  const LoadedObject object(path, base, SHT_SYMTAB);
  // A program's own functions may be named like CUDA's, but never like this.
  if (!object.mentions("__cudaRegisterFatBinary") || std::strstr(path, "/libcudart.so") != nullptr)
    return;
  bool has_runtime = false;
  object.for_each_function([&](const LoadedObject::Function& function) {
    has_runtime = has_runtime || std::strcmp(function.name, "__cudaRegisterFatBinary") == 0;
  });
  const bool is_12 = object.mentions("cudaGetDeviceProperties_v2");
  if (!has_runtime || !(is_12 || object.mentions("__cudaLaunchKernel"))) return;

  Redirections redirections(object.most_functions());
  object.for_each_function([&](const LoadedObject::Function& function) {
    const std::string_view name = function.name;
    if (!name.starts_with("cuda") && !name.starts_with("__cuda")) return;
    void* const ours =
        dlvsym(RTLD_NEXT, function.name, is_12 ? "libcudart.so.12" : "libcudart.so.13");
    if (ours != nullptr && ours != function.entry) redirections.add(function, ours);
  });
  dlerror();  // what was not found is none of the program's business
  redirections.apply();
}

}  // namespace uvasim::cudart
