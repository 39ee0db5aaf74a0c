#pragma once

#include <optional>
#include <vector>

#include "sim/formats/scenario/scenario.hpp"

namespace uvasim::frontend {

/// What a scenario's steps will do with a buffer, as its programmer would know beforehand.
struct Forecast {
  bool is_input = false;  // it has a fill, or is read before it is written
  bool is_flag = false;
  bool is_mapped = false;                           // by the DMA API
  std::optional<scenario::NodeIndex> first_device;  // that runs a kernel or DMA on it
};

/// One for each buffer.
std::vector<Forecast> forecast(const scenario::Scenario& scenario);

}  // namespace uvasim::frontend
