#include <algorithm>

#include "tools/analysis/report/hints/evidence.hpp"

namespace uvasim::report {

std::vector<Hint> hints_for(const Result& result, const Profile& profile) {
  if (result.functional) return {};
  Evidence evidence{result, profile};
  examine_transfers(evidence);
  examine_kernels(evidence);
  std::ranges::stable_sort(evidence.hints, std::greater(), &Hint::weight);
  return evidence.hints;
}

}  // namespace uvasim::report
