#include "tools/cudart/core/loaded_object.hpp"

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/cudart/core/core.hpp"

namespace uvasim::cudart {
namespace {

// The loader only ever adds to the end of its list, and its lock is held throughout.
unsigned long long unloaded_objects = 0;
std::size_t seen_objects = 0;

int look_at(dl_phdr_info* object, std::size_t /*size*/, void* counter) {
  if (object->dlpi_subs != unloaded_objects) seen_objects = 0;
  unloaded_objects = object->dlpi_subs;
  if (++*static_cast<std::size_t*>(counter) <= seen_objects) return 0;
  ++seen_objects;
  const char* const path = object->dlpi_name[0] != '\0' ? object->dlpi_name : "/proc/self/exe";
  redirect_static_runtime(path, object->dlpi_addr);
  redirect_closed_library(path, object->dlpi_addr);
  return 0;
}

[[gnu::constructor]] void look_at_new_objects() {
  const int error = errno;
  std::size_t counter = 0;
  dl_iterate_phdr(look_at, &counter);
  errno = error;
}

}  // namespace

// Every object calls this profilers' hook before its constructors, which register its kernels.
// NOLINTNEXTLINE(readability-identifier-naming)
UVASIM_EXPORT void __gmon_start__() { look_at_new_objects(); }

template <class T>
std::span<const T> LoadedObject::part(std::uint64_t offset, std::uint64_t count) const {
  if (offset > file_.size() || count > (file_.size() - offset) / sizeof(T)) return {};
  return {reinterpret_cast<const T*>(file_.data() + offset), count};
}

LoadedObject::LoadedObject(const char* path, std::uintptr_t base, unsigned table) : base_(base) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  struct stat status {};
  fstat(file, &status);
  const auto bytes = static_cast<std::size_t>(status.st_size);
  void* const start = map_plainly(nullptr, bytes, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (start == MAP_FAILED) return;
  file_ = {static_cast<std::byte*>(start), bytes};
  const std::span header = part<Elf64_Ehdr>(0, 1);
  if (header.empty()) return;
  const std::span sections = part<Elf64_Shdr>(header[0].e_shoff, header[0].e_shnum);
  for (const Elf64_Shdr& section : sections) {
    if (section.sh_type != table || section.sh_link >= sections.size()) continue;
    const Elf64_Shdr& names = sections[section.sh_link];
    symbols_ = part<Elf64_Sym>(section.sh_offset, section.sh_size / sizeof(Elf64_Sym));
    names_ = part<char>(names.sh_offset, names.sh_size);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (table == SHT_DYNSYM)
      names_ = {reinterpret_cast<const char*>(base + names.sh_addr), names_.size()};
  }
}

LoadedObject::~LoadedObject() {
  if (!file_.empty()) munmap(file_.data(), file_.size());
}

bool LoadedObject::mentions(const char* name) const {
  return !names_.empty() &&
         memmem(names_.data(), names_.size(), name, std::strlen(name) + 1) != nullptr;
}

}  // namespace uvasim::cudart
