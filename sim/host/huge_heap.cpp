#include "sim/host/huge_heap.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

namespace uvasim {

void prefer_huge_heap() {
  constexpr int stretch = 96 << 20;
  constexpr int largest_block = 32 << 20;  // the most that mallopt allows
  auto* const start = static_cast<char*>(sbrk(0));
  mallopt(M_MMAP_THRESHOLD, largest_block);
  mallopt(M_TOP_PAD, stretch);
  mallopt(M_TRIM_THRESHOLD, 2 * stretch);
  // Too large for what is left of the heap, which therefore grows by the stretch.
  void* volatile const block = std::malloc(largest_block / 2);  // NOLINT(*-no-malloc)
  std::free(block);                                             // NOLINT(*-no-malloc)
  mallopt(M_TOP_PAD, 1 << 20);
  madvise(start, static_cast<std::size_t>(static_cast<char*>(sbrk(0)) - start), MADV_HUGEPAGE);
}

}  // namespace uvasim
