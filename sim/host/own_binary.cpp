#include "sim/host/own_binary.hpp"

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

std::vector<std::filesystem::path> private_libraries() {
  std::vector<std::filesystem::path> libraries;
  const auto note = [](dl_phdr_info* object, std::size_t /*size*/, void* list) {
    const std::string_view name = object->dlpi_name;
    if (name.find('/') != name.npos && !name.starts_with("/lib") && !name.starts_with("/usr/lib")) {
      static_cast<decltype(libraries)*>(list)->emplace_back(name);
    }
    return 0;
  };
  dl_iterate_phdr(note, &libraries);
  return libraries;
}

}  // namespace uvasim
