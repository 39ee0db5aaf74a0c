#pragma once

#include <catch2/catch.hpp>
#include <map>
#include <string>
#include <vector>

#include "sim/base/result/result.hpp"
#include "tests/properties/dice.hpp"
#include "tools/analysis/report/profile.hpp"

namespace uvasim::causes {

using properties::Dice;
using Words = std::vector<std::string>;

/// Settings that widen a limit, as patterns. Those after a '/' are times, which shrink.
const std::map<Limit, Words>& reliefs();

/// A scenario with the kernels of tests/models, and by default their platform.
struct Trial {
  std::string scenario;
  Words settings;
  std::string design = "uva";
  std::string platform = UVASIM_SOURCE_DIR "/tests/models/platform.yaml";

  Result run(report::Profile* profile = nullptr) const;
  Trial with(const Words& more) const;
  /// With the limit `factor` times as wide.
  Trial scaled(Limit limit, double factor) const;
  /// With one of these far too narrow, and another a little.
  Trial narrowed(const std::vector<Limit>& limits, Dice& dice) const;
  std::string describe() const;
};

}  // namespace uvasim::causes
