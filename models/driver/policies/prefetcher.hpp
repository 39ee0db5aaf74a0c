#pragma once

#include "models/driver/policies/block_facts.hpp"
#include "models/hardware/common/policy_registry.hpp"

namespace uvasim::driver {

/// Chooses the pages of a block to bring for some that faulted.
class Prefetcher {
 public:
  virtual ~Prefetcher() = default;

  /// Of the same block.
  virtual PageMask choose(const PageDemand& demand) = 0;
  /// Addresses in other blocks of the buffer, which are to follow whole.
  virtual std::vector<VirtualAddress> choose_blocks(const PageDemand& /*demand*/) { return {}; }

 protected:
  static constexpr std::size_t region_pages = 64 * KiB / base_page_size;

  /// The whole 64 KiB regions in which the pages lie.
  static PageMask widen(const PageMask& pages) { return widened(pages, 64 * KiB); }
};

using Prefetchers = PolicyRegistry<Prefetcher>;

}  // namespace uvasim::driver
