#pragma once

#include "models/hardware/common/journal.hpp"
#include "models/hardware/translation/translation.hpp"

namespace uvasim {

/// Enters a TLB's look-up in the journal. `page` is null for a miss.
inline void note_look_up(const Witness& tlb, Time time, VirtualAddress address,
                         const Translation* page) {
  if (!tlb) return;
  if (page == nullptr) {
    tlb.note(time, "miss for {:#x}", address.value);
  } else {
    tlb.note(time, "hit: {:#x} is {:#x}", address.value, page->apply(address).value);
  }
}

}  // namespace uvasim
