#pragma once

#include <span>

#include "sim/base/result/unfelt.hpp"
#include "sim/formats/scenario/scenario.hpp"

namespace uvasim::cli {

/// A setting that a run may feel, and what to try in its place.
struct Relief {
  std::string path;  // with a `*` for nodes that are alike
  std::string value;
  std::string basis;  // "measured", "fitted", "published", "assumed" or "given"
  /// Of each list, the first that the machine allows is to be tried.
  std::vector<std::vector<std::string>> trials;
  std::vector<std::string> burdens;  // the other way
};

/// Has the result name every setting that its run cannot feel, and not only the user's.
void ask_what_is_felt(scenario::Scenario& scenario);

std::vector<Relief> reliefs_for(const scenario::Scenario& scenario,
                                std::span<const UnfeltSetting> unfelt);

}  // namespace uvasim::cli
