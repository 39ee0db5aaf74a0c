#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace uvasim::api {

struct TlbShape {
  std::uint32_t sets = 1;
  std::uint32_t ways = 1;
  std::uint64_t seed = 0;  // follows from sim.seed, and differs from TLB to TLB
};

/// Chooses the entry that leaves a full set. Each TLB has one of its own.
class TlbPolicy {
 public:
  virtual ~TlbPolicy() = default;

  virtual void on_hit(std::uint32_t set, std::uint32_t way) = 0;
  /// A new entry, in an empty way or in that of the last victim.
  virtual void on_fill(std::uint32_t set, std::uint32_t way) = 0;
  /// One of the set's ways.
  virtual std::uint32_t victim(std::uint32_t set) = 0;
};

/// Makes `name` a value of every TLB's setting `replacement`, in place of any built-in policy of
/// that name. Throws std::invalid_argument if it was added before, or is more than letters, digits
/// and '_'. Not during a run.
void add_tlb_policy(const std::string& name,
                    std::function<std::unique_ptr<TlbPolicy>(const TlbShape&)> make);

}  // namespace uvasim::api
