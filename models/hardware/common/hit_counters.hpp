#pragma once

#include "models/hardware/common/context.hpp"

namespace uvasim {

/// How the look-ups of a cache or TLB ended.
struct HitCounters {
  Counter hits = 0;
  Counter misses = 0;
  Counter merged = 0;

  void add_to(const Context& context) {
    context.add_statistic("hits", hits, "Look-ups that found their entry");
    context.add_statistic("misses", misses, "Look-ups that started a fill");
    context.add_statistic("merged", merged, "Look-ups that waited for another's fill");
  }
};

}  // namespace uvasim
