#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>

#include "models/hardware/device/recent_uses.hpp"
#include "models/hardware/gpu/untimed/strand.hpp"

namespace uvasim::gpu {

/// What a GPU has in place of its SMs for the grids that run untimed.
struct UntimedCores {
  /// However many host threads there are, since results depend on it.
  static constexpr std::size_t most_strands = 32;

  /// What a kernel's blocks have been like so far.
  struct Habits {
    double length = 0;  // of those that have ended; zero if none has
    double lines = 0;   // that each stores
  };

  /// For a module that is being built.
  UntimedCores(SharedParts& parts, DirectPort& direct, RecentUses& uses, BusInterface& bus)
      : shared(parts),
        port(direct),
        attachment(bus.attachment),
        recent(uses),
        pages(parts, direct),
        far(parts, direct, bus) {}

  SharedParts& shared;
  DirectPort& port;
  const Attachment& attachment;
  RecentUses& recent;
  PageDirectory pages;
  FarAccesses far;
  std::deque<Strand> strands;  // made as they are needed
  std::uint64_t last_grid = 0;
  std::map<std::string, Habits> habits;
};

}  // namespace uvasim::gpu
