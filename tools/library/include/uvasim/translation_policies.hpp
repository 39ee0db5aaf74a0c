#pragma once

#include <optional>
#include <uvasim/policy.hpp>

// The choices of the CPU's, a GPU's and the IOMMU's walkers, each of which has its own policies.
namespace uvasim::api {

struct TlbMiss {
  std::uint32_t space = 0;  // tells page tables apart
  std::uint64_t page = 0;   // its address
  std::uint64_t page_bytes = 0;
  std::uint32_t degree = 1;  // the setting tlb_prefetch.degree
  double time_ns = 0;
};

/// For tlb_prefetch.policy.
class TlbPrefetcher {
 public:
  virtual ~TlbPrefetcher() = default;
  /// An address in each page that is to be walked for. Those that are not mapped are passed over.
  virtual std::vector<std::uint64_t> on_miss(const TlbMiss& miss) = 0;
};

struct WaitingWalk {
  std::uint32_t space = 0;
  std::uint64_t address = 0;
  std::size_t waiters = 0;  // the misses that it will answer; none for a prefetch
  unsigned reads = 0;       // the entries that it would read if it started now
  double waited_ns = 0;
};

/// For walk_scheduling.
class WalkScheduler {
 public:
  virtual ~WalkScheduler() = default;
  /// The place of the walk that a free walker takes. There is at least one, and the oldest is
  /// first.
  virtual std::size_t choose(const std::vector<WaitingWalk>& walks) = 0;
};

struct Page {
  std::uint64_t frame = 0;  // its physical address, which is a multiple of its size
  unsigned bits = 12;       // of its size: from 12 to 47
  bool is_writable = true;
};

/// Simulated memory, in aligned words of 64 bits.
class TableMemory {
 public:
  virtual ~TableMemory() = default;
  virtual std::uint64_t load(std::uint64_t address) = 0;
  virtual void store(std::uint64_t address, std::uint64_t word) = 0;
  /// Room for a table, full of zeros. It starts a page, or if it is smaller, at a multiple of its
  /// size.
  virtual std::uint64_t allocate(std::uint64_t bytes) = 0;
  virtual void free(std::uint64_t address, std::uint64_t bytes) = 0;
};

/// How a walker finds a page. Each step takes the time of one read, of the entry.
class TableLayout {
 public:
  struct Position {
    std::uint64_t node = 0;
    unsigned level = 0;  // means what the layout likes
  };
  /// A page, a way on, or neither.
  struct Step {
    std::optional<Page> page;
    std::optional<Position> next;
  };

  virtual ~TableLayout() = default;
  virtual Position start_of(std::uint64_t address) const = 0;
  virtual std::uint64_t entry_address(Position position, std::uint64_t address) const = 0;
  /// It is also called to look ahead, so it must change nothing.
  virtual Step read(Position position, std::uint64_t address, TableMemory& memory) const = 0;
  /// The low address bits within which all walks come to this position, which the walk cache may
  /// then keep. Zero if that is not so.
  virtual unsigned reach_bits(Position /*position*/) const { return 0; }
};

/// For page_table.format: a layout, and the OS's side of it. Each address space has one of its own.
class TableFormat : public TableLayout {
 public:
  /// Before anything else.
  virtual void create(TableMemory& memory) = 0;
  virtual void add(std::uint64_t address, Page page, TableMemory& memory) = 0;
  /// Every page that the range touches. With `keeps_tables`, free nothing that a walk cache may
  /// know.
  virtual void remove(std::uint64_t address, std::uint64_t bytes, bool keeps_tables,
                      TableMemory& memory) = 0;
};

void add_tlb_prefetcher(const std::string& name, Maker<TlbPrefetcher> make,
                        const PolicySettings& settings = {});
void add_walk_scheduler(const std::string& name, Maker<WalkScheduler> make,
                        const PolicySettings& settings = {});
void add_table_format(const std::string& name, Maker<TableFormat> make,
                      const PolicySettings& settings = {});

}  // namespace uvasim::api
