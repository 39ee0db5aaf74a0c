#include "tools/analysis/inspect/checks/shadow.hpp"

#include "sim/base/units.hpp"

namespace uvasim::inspect {

Shadow::Shadow(std::uint64_t bytes) : chunks_(ceil_div(bytes, page_bytes * chunk_pages)) {}

void Shadow::clear() {
  for (const std::unique_ptr<Chunk>& chunk : chunks_) {
    if (chunk) *chunk = {};
  }
}

void Shadow::Page::split(int finer_bits) {
  const int growth = cell_bits - finer_bits;
  for (Plane* plane : {&writes, &others[0], &others[1]}) {
    plane->resize(plane->size() << growth);
    for (std::size_t cell = plane->size(); cell-- > 0;) (*plane)[cell] = (*plane)[cell >> growth];
  }
  cell_bits = finer_bits;
}

}  // namespace uvasim::inspect
