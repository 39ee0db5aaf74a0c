#pragma once

#include <cstdint>
#include <vector>

#include "models/hardware/common/policy_registry.hpp"
#include "models/hardware/translation/translation.hpp"

namespace uvasim {

/// Guesses from a TLB's misses which pages will be used next. It is made with its degree: the
/// number of pages that each guess fetches.
class TlbPrefetcher {
 public:
  virtual ~TlbPrefetcher() = default;

  struct Miss {
    SpaceId space = 0;
    VirtualAddress page;
    std::uint64_t page_size = 0;
    Time time{};
  };

  /// Adds an address in each page that is to be walked for.
  virtual void on_miss(const Miss& miss, std::vector<VirtualAddress>& guesses) = 0;
};

using TlbPrefetchers = PolicyRegistry<TlbPrefetcher, std::uint32_t>;

}  // namespace uvasim
