#pragma once

#include "models/hardware/common/journal.hpp"
#include "models/hardware/translation/tlb.hpp"

namespace uvasim {

/// Enters a TLB's look-up in the journal. `entry` is null for a miss.
inline void note_look_up(const Witness& tlb, Time time, VirtualAddress address,
                         const Tlb::Entry* entry) {
  if (!tlb) return;
  if (entry == nullptr) {
    tlb.note(time, "miss for {:#x}", address.value);
  } else {
    tlb.note(time, "hit: {:#x} is {:#x}", address.value, entry->translation.apply(address).value);
  }
}

}  // namespace uvasim
