#include "sim/base/own_binary.hpp"

#include <dlfcn.h>
#include <link.h>

namespace uvasim {

std::optional<std::filesystem::path> own_library() {
  Dl_info unused{};
  void* found = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_library), &unused, &found, RTLD_DL_LINKMAP);
  const auto* object = static_cast<const link_map*>(found);
  if (object == nullptr || *object->l_name == '\0') return std::nullopt;
  return std::filesystem::weakly_canonical(object->l_name);
}

}  // namespace uvasim
