#pragma once

#include <cstdint>

#include "models/hardware/common/policy_registry.hpp"

namespace uvasim {

struct TlbShape {
  std::uint32_t sets = 1;
  std::uint32_t ways = 1;
  std::uint64_t seed = 0;
};

/// Chooses the entry that leaves a full set of a TLB.
class ReplacementPolicy {
 public:
  virtual ~ReplacementPolicy() = default;

  virtual void on_hit(std::uint32_t set, std::uint32_t way) = 0;
  virtual void on_fill(std::uint32_t set, std::uint32_t way) = 0;
  virtual std::uint32_t victim(std::uint32_t set) = 0;
};

using ReplacementPolicies = PolicyRegistry<ReplacementPolicy, TlbShape>;

}  // namespace uvasim
