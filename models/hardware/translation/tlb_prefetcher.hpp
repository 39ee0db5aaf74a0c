#pragma once

#include <cstdint>

#include "models/hardware/common/policy_registry.hpp"
#include "models/hardware/translation/translation.hpp"

namespace uvasim {

/// Guesses from a TLB's misses which pages will be used next. It is made with its degree: the
/// number of pages that each guess fetches.
class TlbPrefetcher {
 public:
  virtual ~TlbPrefetcher() = default;

  /// Gives the distance, in pages, at which they follow this one; zero for no guess.
  virtual std::int64_t on_miss(SpaceId space, std::int64_t page) = 0;
};

using TlbPrefetchers = PolicyRegistry<TlbPrefetcher, std::uint32_t>;

}  // namespace uvasim
