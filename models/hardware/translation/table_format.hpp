#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "models/hardware/common/machine_fault.hpp"
#include "models/hardware/common/policy_registry.hpp"
#include "models/hardware/memory/physical_memory.hpp"
#include "models/hardware/memory/range_allocator.hpp"
#include "models/hardware/translation/translation.hpp"

namespace uvasim {

struct TableSettings {
  std::string format = "radix";
  std::uint32_t levels = 4;
  std::uint32_t buckets = 1 << 18;
  bool promotion = false;
  CustomValues custom;

  void declare(SettingsDeclarer& declarer);
};

/// The simulated memory in which tables lie. Frames that are taken or given back are zero.
struct TableMemory {
  ByteStore& bytes;
  RangeAllocator& frames;

  std::uint64_t load(PhysicalAddress word) const {
    std::uint64_t value = 0;
    std::memcpy(&value, bytes.find(word), sizeof value);
    return value;
  }
  void store(PhysicalAddress word, std::uint64_t value) const {
    std::memcpy(bytes.to_write(word), &value, sizeof value);
  }
  PhysicalAddress take(std::uint64_t size) const {
    const auto frame = frames.allocate(size, std::min(size, base_page_size));
    if (!frame) throw MachineFault(FaultKind::out_of_memory, "", "no room for more page tables");
    return {*frame};
  }
};

/// A page as a word of a table: its frame, the bits of its size, and whether it may be written.
/// The low bits of any other word are zero.
constexpr std::uint64_t encode_page(const Translation& page) {
  return page.frame.value | std::uint64_t{page.page_bits} << 1 | (page.writable ? 1 : 0);
}
constexpr std::optional<Translation> decode_page(std::uint64_t word) {
  const auto page_bits = static_cast<std::uint8_t>(word >> 1 & 63);
  if (page_bits == 0) return std::nullopt;
  return Translation{{word & ~(base_page_size - 1)}, page_bits, (word & 1) != 0};
}

/// How a page table is laid out in memory, and so what a walk has to read.
class TableFormat {
 public:
  /// Where a walk reads next.
  struct Position {
    PhysicalAddress node;
    unsigned level = 0;
  };
  /// What it finds there: a page, a way on, or neither.
  struct Entry {
    std::optional<Translation> page;
    std::optional<Position> next;
  };
  /// Bits of an address that choose among entries.
  struct Field {
    std::string name;
    unsigned low_bit = 0;
    unsigned bits = 0;
  };

  virtual ~TableFormat() = default;

  virtual Position start_of(VirtualAddress address) const = 0;
  virtual PhysicalAddress entry_address(Position position, VirtualAddress address) const = 0;
  virtual Entry read(Position position, VirtualAddress address) const = 0;
  /// The low address bits within which all walks come to this position; zero if that is not so.
  virtual unsigned reach_bits(Position position) const = 0;
  /// How many neighbours of this size a walk sees in the cache line that it reads last.
  virtual unsigned pages_per_line(unsigned page_bits) const = 0;

  virtual void add(VirtualAddress address, const Translation& page) = 0;
  /// With `keeps_tables`, nothing is freed that a walk cache may point to.
  virtual void remove(VirtualAddress address, std::uint64_t bytes, bool keeps_tables) = 0;

  /// For people. The fields are those above a page of this size, highest first.
  virtual std::string describe(Position position, VirtualAddress address) const = 0;
  virtual std::vector<Field> fields(unsigned page_bits) const = 0;
};

using TableFormats = PolicyRegistry<TableFormat, const TableSettings&, TableMemory>;

}  // namespace uvasim
