#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/result/limit.hpp"
#include "sim/base/units.hpp"

namespace uvasim {

/// How a limit holds work up. Up to `window`, each keeps those below it full while it is the limit.
enum class LimitKind : std::uint8_t {
  service,     // the OS or the driver, which takes one request at a time
  bandwidth,   // a part that many share, and that works at a rate
  pipeline,    // the same within an SM or a core
  misses,      // of a TLB, while other requests go on
  queue,       // room on the way
  tags,        // room for a device's requests
  window,      // room at the source
  stall,       // the work stands still meanwhile
  round_trip,  // over a link, with nothing full
  latency,     // any other wait for the step before
  overhead,    // software, between the hardware's turns
};

LimitKind kind_of(Limit limit);
/// As the JSON has it: "dram_bandwidth".
std::string_view id_of(Limit limit);
std::optional<Limit> limit_with_id(std::string_view id);

/// Whether it is for want of a translation in a TLB.
constexpr bool is_translation(Limit limit) {
  return limit == Limit::walkers || limit == Limit::tlb_misses || limit == Limit::cpu_walks;
}

/// What a part of an activity's time went on.
struct Cause {
  Limit limit = Limit::link;
  std::vector<std::string> nodes;  // whose parts they were, the worst first
  std::string description;         // "gpu0's downstream link"
  Time time{};                     // of the activity's share
  Time duration{};                 // the same with what it shared with other activities
};

}  // namespace uvasim
