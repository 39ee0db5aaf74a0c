#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/hardware/translation/page_table.hpp"
#include "sim/base/random.hpp"
#include "sim/base/result/view.hpp"

namespace uvasim::exercises {

inline constexpr std::string_view address_fields =
    "Bits 47-39 of an address index the root table, bits 38-30 the next, bits 29-21 the next and "
    "bits 20-12 the last. An entry has 8 bytes. Entries that are not listed are empty.";

/// A page table in a memory of its own, to be printed and walked by hand.
class PaperTable {
 public:
  struct Walk {
    std::vector<PhysicalAddress> entries;  // those read
    std::optional<PhysicalAddress> result;
    std::string working;

    /// The result, or else `fault`.
    std::string answer_or(std::string_view fault) const;
  };

  explicit PaperTable(Random& random);

  PageTable& table() { return table_; }
  view::Table listing() const;
  Walk walk(VirtualAddress address, bool is_write = false) const;

 private:
  PhysicalMemory memory_;
  RangeAllocator frames_;
  PageTable table_;
};

/// The start of what entry `index` maps, in the table at `level` that a walk for `near` passes.
VirtualAddress with_index(VirtualAddress near, unsigned level, std::uint64_t index);

/// `count` different indices into a table.
std::vector<std::uint64_t> some_indices(Random& random, std::size_t count);

}  // namespace uvasim::exercises
