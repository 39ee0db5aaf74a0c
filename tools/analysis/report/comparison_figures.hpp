#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tools/analysis/report/comparison.hpp"

/// What the text and the page of a comparison both show for each design.
namespace uvasim::report {

struct FigureColumn {
  std::string heading;
  std::vector<std::string> figures;  // by design
  std::vector<std::string> ratios;   // to the best
};

/// The metric if it is a statistic, and the time of each lifetime.
std::vector<FigureColumn> figure_columns(const Comparison& comparison);

/// What a design assumes, and why it has no one-shot time.
std::vector<std::string> remarks_on(const Comparison& comparison, std::size_t row);

}  // namespace uvasim::report
