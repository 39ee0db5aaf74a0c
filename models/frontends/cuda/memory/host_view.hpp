#pragma once

#include <map>
#include <set>

#include "models/driver/policies/page_mask.hpp"
#include "models/driver/terms/allocation.hpp"
#include "models/driver/terms/region.hpp"
#include "models/frontends/cuda/link/remote_process.hpp"
#include "models/hardware/memory/physical_memory.hpp"

namespace uvasim::runtime {

/// Orders of one kind for `bytes` of an allocation's host frames. The program's end starts at
/// `address`, with `layout`.
Orders orders_for(link::Order::Kind kind, const driver::Allocation& allocation, std::uint64_t bytes,
                  std::uint64_t address, const driver::Layout& layout = {});

/// The simulated frames that the program has mapped. Its protections follow the simulated CPU's
/// table, so that it faults where that CPU would.
class HostView {
 public:
  HostView(RemoteProcess& process, PhysicalMemory& frames) : process_(process), frames_(frames) {}

  /// Maps an allocation at its address. For one with a fixed address, the program's private pages
  /// move into its frames, and its shared pages become them. False if the program's system refuses.
  bool add(const driver::AllocationPtr& allocation);
  void remove(const driver::Allocation& allocation);
  const std::map<VirtualAddress, driver::AllocationPtr>& allocations() const { return mapped_; }

  /// Whether the program may write all of a range of its own; nothing if it may not even read it.
  std::optional<bool> is_writable(VirtualAddress start, std::uint64_t bytes);

  /// For a block of managed memory.
  void allow(VirtualAddress start, const driver::PageMask& readable,
             const driver::PageMask& writable);
  /// For one whose rights the program sets.
  void follow_right(const driver::Allocation& allocation);
  /// Counts the changes of protections.
  std::uint64_t changes() const { return changes_; }

  /// From now on the first read and the first write of each page fault, for an observer.
  void catch_touches();
  void note_touch(VirtualAddress address, bool is_write);
  /// Until they are let go, the program faults on these pages and so waits for its turn.
  void hold(const std::vector<std::uint64_t>& pages, bool is_held);
  /// Whether the program's own table lets it read there.
  bool is_readable(VirtualAddress address);

 private:
  struct Rights {
    driver::PageMask read;
    driver::PageMask write;
  };
  struct Block {
    Rights allowed;
    Rights touched;
    Rights applied;
    driver::PageMask held;
  };
  using Blocks = std::map<VirtualAddress, Block>;

  bool lend(const driver::Allocation& loan);
  bool lend(const Mappings::Piece& piece, PhysicalAddress frames);
  void take_back(const driver::Allocation& loan);
  Blocks::iterator block_of(VirtualAddress address);
  static void update(Blocks::value_type& entry, Orders& orders);
  void protect(const Orders& orders);

  RemoteProcess& process_;
  PhysicalMemory& frames_;
  std::map<VirtualAddress, driver::AllocationPtr> mapped_;  // by first page
  std::map<std::uint64_t, Mappings::Piece> moved_;          // the private pages of loans
  Blocks blocks_;
  std::set<VirtualAddress> touched_blocks_;
  std::uint64_t changes_ = 0;
};

}  // namespace uvasim::runtime
