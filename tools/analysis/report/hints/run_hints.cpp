#include <algorithm>

#include "tools/analysis/report/hints/evidence.hpp"

namespace uvasim::report {

std::vector<Hint> hints_for(const Result& result, const Profile& profile) {
  if (result.functional) return {};
  Evidence evidence{result, profile};
  examine_transfers(evidence);
  examine_kernels(evidence);
  std::stable_sort(evidence.hints.begin(), evidence.hints.end(),
                   [](const Hint& a, const Hint& b) { return a.weight > b.weight; });
  return evidence.hints;
}

}  // namespace uvasim::report
