#pragma once

#include <bitset>
#include <string_view>
#include <uvasim/policy.hpp>

// The driver's choices for memory that migrates. Views and references hold only during a call.
namespace uvasim::api {

inline constexpr std::uint64_t page_bytes = 4096;
inline constexpr std::uint64_t block_bytes = 512 * page_bytes;

/// Some of a block's pages.
using Pages = std::bitset<block_bytes / page_bytes>;

/// Up to 2 MiB of a buffer.
struct Block {
  std::uint32_t process = 0;
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  std::string_view buffer;

  /// Tells it from every other block that exists.
  std::uint64_t id() const { return std::uint64_t{process} << 48 | address; }
};

/// The blocks that a GPU holds. They join at the back, and there is at least one. A place beyond
/// them ends the run.
class EvictionQueue {
 public:
  virtual ~EvictionQueue() = default;
  virtual std::size_t size() const = 0;
  virtual Block at(std::size_t place) = 0;
  virtual void move_to_back(std::size_t place) = 0;
  /// Reads and clears the block's accessed bit. Only a page walk sets that, so the GPU's TLBs
  /// forget the block. It is set the first time.
  virtual bool take_accessed(std::size_t place) = 0;
};

/// For driver.eviction. Each GPU has one of its own.
class EvictionPolicy {
 public:
  virtual ~EvictionPolicy() = default;
  virtual void on_arrival(const Block& /*block*/) {}
  /// A fault or a prefetch asks for more of it. Returns whether it goes to the back again.
  virtual bool on_use(const Block& /*block*/) { return false; }
  /// It was evicted, has migrated, or was freed.
  virtual void on_departure(const Block& /*block*/) {}
  /// A place in the queue. If that block is being moved, the next that is not goes instead.
  virtual std::size_t victim(EvictionQueue& queue) = 0;
};

/// Pages of one block that a processor has asked for. Processors go by their nodes' names.
struct Demand {
  Block block;
  std::string_view processor;
  std::string_view holder;  // of most of those pages; empty if they are nowhere yet
  Pages faulted;
  Pages written;   // among those
  Pages resident;  // at the processor already
  Pages existing;
  double time_ns = 0;
};

/// For driver.prefetcher. Advice and thrashing may leave some of its choices out.
class PagePrefetcher {
 public:
  virtual ~PagePrefetcher() = default;
  /// Pages of the same block that come with those that faulted.
  virtual Pages choose(const Demand& demand) = 0;
  /// Addresses in other blocks, which then follow whole while the processor goes on. Those outside
  /// the buffer are passed over.
  virtual std::vector<std::uint64_t> choose_blocks(const Demand& /*demand*/) { return {}; }
};

/// For driver.placement, where no advice decides.
class PlacementPolicy {
 public:
  virtual ~PlacementPolicy() = default;
  /// The CPU or the GPU that is to hold pages that faulted. If the processor that asks cannot map
  /// them there, they come to it.
  virtual std::string place(const Demand& demand) = 0;
  /// Whether pages migrate that the access counters have found in use over a link.
  virtual bool follows_counters(const Demand& /*demand*/) { return true; }
};

void add_eviction_policy(const std::string& name, Maker<EvictionPolicy> make,
                         const PolicySettings& settings = {});
void add_page_prefetcher(const std::string& name, Maker<PagePrefetcher> make,
                         const PolicySettings& settings = {});
void add_placement_policy(const std::string& name, Maker<PlacementPolicy> make,
                          const PolicySettings& settings = {});

}  // namespace uvasim::api
