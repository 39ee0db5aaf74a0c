#pragma once

namespace uvasim {

/// Asks for the next stretch of the heap in huge pages. A simulated GPU's state is tens of
/// megabytes that are all in use at once, which is far more than the host's TLB reaches otherwise.
void prefer_huge_heap();

}  // namespace uvasim
