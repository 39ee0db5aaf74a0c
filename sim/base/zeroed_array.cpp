#include "sim/base/zeroed_array.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

#include "sim/base/units.hpp"

namespace uvasim::detail {

void FreeZeros::operator()(void* zeros) const {
  mapped_bytes > 0 ? void(munmap(zeros, mapped_bytes)) : std::free(zeros);
}

// calloc writes the zeros of whatever it takes from the heap.
std::unique_ptr<void, FreeZeros> take_zeros(std::size_t bytes, Usage usage) {
  constexpr std::size_t least_mapped = 128 * KiB;
  constexpr std::size_t huge_page = 2 * MiB;
  if (bytes < least_mapped) {
    void* const zeros = std::calloc(bytes + 1, 1);
    if (zeros == nullptr) throw std::bad_alloc();
    return {zeros, {}};
  }
  // Linux aligns a mapping whose length is whole huge pages.
  const bool is_huge = usage == Usage::dense && bytes >= huge_page / 2;
  if (is_huge) bytes = round_up(bytes, huge_page);
  void* const zeros =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (zeros == MAP_FAILED) throw std::bad_alloc();
  if (is_huge) madvise(zeros, bytes, MADV_HUGEPAGE);
  return {zeros, {bytes}};
}

}  // namespace uvasim::detail
