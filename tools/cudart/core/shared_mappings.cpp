// The simulator reaches a shared mapping by mapping the same object, for which it needs a
// descriptor. A program may close its own, and anonymous memory has none. So one is kept here for
// as long as the mapping lasts.

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "tools/cudart/core/core.hpp"

namespace uvasim::cudart {
namespace {

struct KeptObject {
  std::uintptr_t start = 0;
  std::uintptr_t end = 0;  // zero while the place is free
  int descriptor = -1;
  ino_t inode = 0;
};

constexpr int first_kept_descriptor = 512;  // out of the way of the program's own
std::array<KeptObject, 256> kept_objects;
pthread_mutex_t kept_lock = PTHREAD_MUTEX_INITIALIZER;

// By O_PATH, since closing any other descriptor would end the program's locks on the file.
void keep_object(int file, std::uintptr_t start, std::size_t bytes) {
  std::array<char, 32> name{};
  std::snprintf(name.data(), name.size(), "/proc/self/fd/%d", file);
  const int opened = open(name.data(), O_PATH | O_CLOEXEC);
  if (opened < 0) return;
  pthread_mutex_lock(&kept_lock);
  auto* place = std::find_if(kept_objects.begin(), kept_objects.end(),
                             [](const KeptObject& each) { return each.end == 0; });
  struct stat status {};
  if (place != kept_objects.end() && fstat(opened, &status) == 0) {
    const int descriptor = fcntl(opened, F_DUPFD_CLOEXEC, first_kept_descriptor);
    if (descriptor >= 0) *place = {start, start + bytes, descriptor, status.st_ino};
  }
  pthread_mutex_unlock(&kept_lock);
  close(opened);
}

void drop_objects(std::uintptr_t start, std::size_t bytes) {
  const auto page = static_cast<std::uintptr_t>(getpagesize());
  const std::uintptr_t end = (start + bytes + page - 1) / page * page;
  pthread_mutex_lock(&kept_lock);
  for (KeptObject& each : kept_objects) {
    if (end <= each.start || each.end <= start) continue;
    if (start <= each.start) {
      each.start = end;
    } else if (each.end <= end) {
      each.end = start;
    }
    if (each.start < each.end) continue;
    struct stat status {};  // the program may have closed it, and used the number again
    if (fstat(each.descriptor, &status) == 0 && status.st_ino == each.inode) close(each.descriptor);
    each = {};
  }
  pthread_mutex_unlock(&kept_lock);
}

int make_object(std::size_t bytes) {
  const int object = memfd_create("shared", MFD_CLOEXEC);
  const auto page = static_cast<std::size_t>(getpagesize());
  if (object < 0 || ftruncate(object, static_cast<off_t>((bytes + page - 1) / page * page)) == 0) {
    return object;
  }
  close(object);
  return -1;
}

[[gnu::constructor]] void keep_lock_over_forks() {
  const auto unlock = [] { pthread_mutex_unlock(&kept_lock); };
  pthread_atfork([] { pthread_mutex_lock(&kept_lock); }, unlock, unlock);
}

}  // namespace

// Not through dlsym, which allocates, while an allocator may be the caller.
void* map_plainly(void* address, std::size_t bytes, int protection, int flags, int file,
                  off_t offset) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void*>(
      syscall(SYS_mmap, address, bytes, long{protection}, long{flags}, long{file}, offset));
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

UVASIM_EXPORT void* mmap(void* address, size_t bytes, int protection, int flags, int file,
                         off_t offset) noexcept {
  const bool is_shared = (flags & MAP_SHARED) != 0 && (flags & MAP_HUGETLB) == 0;
  if (!is_shared) return map_plainly(address, bytes, protection, flags, file, offset);

  int error = errno;
  const int made = (flags & MAP_ANONYMOUS) != 0 ? make_object(bytes) : -1;
  void* const start = made >= 0
                          ? map_plainly(address, bytes, protection, flags & ~MAP_ANONYMOUS, made, 0)
                          : map_plainly(address, bytes, protection, flags, file, offset);
  if (start == MAP_FAILED) {
    error = errno;
  } else {
    drop_objects(reinterpret_cast<std::uintptr_t>(start), bytes);
    keep_object(made >= 0 ? made : file, reinterpret_cast<std::uintptr_t>(start), bytes);
  }
  if (made >= 0) close(made);
  errno = error;
  return start;
}

UVASIM_EXPORT void* mmap64(void* address, size_t bytes, int protection, int flags, int file,
                           off_t offset) noexcept {
  return mmap(address, bytes, protection, flags, file, offset);
}

UVASIM_EXPORT int munmap(void* address, size_t bytes) noexcept {
  // First, or another thread might have mapped something new there.
  const auto start = reinterpret_cast<std::uintptr_t>(address);
  if (bytes > 0) drop_objects(start, bytes);
  return static_cast<int>(syscall(SYS_munmap, address, bytes));
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace uvasim::cudart
