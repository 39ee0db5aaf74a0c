#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "models/machine/simulation.hpp"

namespace uvasim::cli {

/// Tells early, and once, that a run which times everything is going to be long.
class LongRunAdvice {
 public:
  /// `elapsed` is the host's time since the run began.
  std::optional<std::string> consider(const Progress& progress,
                                      std::chrono::duration<double> elapsed);

 private:
  bool is_given_ = false;
  std::chrono::duration<double> measured_from_{};
  double behind_then_ = 0;
};

}  // namespace uvasim::cli
