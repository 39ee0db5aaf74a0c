#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/formats/scenario/scenario.hpp"
#include "tools/analysis/report/comparison.hpp"

namespace uvasim::cli {

/// A design that is loaded and checked.
struct Candidate {
  scenario::Scenario scenario;
  std::optional<InputError> refusal;
};

/// Runs each candidate in a process of its own, and gives their rows in the same order. One that
/// its settings contradict is not run, since its row would bear the wrong name.
std::vector<report::ComparedDesign> race(std::span<const Candidate> candidates, bool functional,
                                         std::size_t at_once, unsigned threads);

}  // namespace uvasim::cli
