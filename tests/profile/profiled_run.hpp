#pragma once

#include <catch2/catch.hpp>
#include <string>
#include <vector>

#include "sim/base/result/result.hpp"
#include "tools/analysis/report/profile.hpp"

namespace uvasim::driver {
class Observer;
}

namespace uvasim::report {

/// A run with the platform and kernels of tests/models. Making one requires that its result is the
/// same as without the profiler.
struct ProfiledRun {
  explicit ProfiledRun(const std::string& scenario, const std::vector<std::string>& settings = {},
                       bool functional = false, std::vector<driver::Observer*> others = {});

  Counter count(const std::string& statistic) const;
  const StepResult& step(const std::string& name) const;
  /// Of all its lanes.
  std::vector<Span> spans(const std::string& group, const std::string& track) const;
  double total(const std::string& series) const;
  const BufferCost::Use& use(const std::string& buffer) const;
  /// The line of the first kernel that starts so.
  const LineCost& line(const std::string& start) const;
  std::vector<std::string> hint_titles() const;

  Result result;
  Profile profile;
};

}  // namespace uvasim::report
