#pragma once

#include <cstdint>
#include <string>

#include "tools/analysis/report/digest.hpp"

/// Wording that the summary and the pages share.
namespace uvasim::report {

/// Zero if `whole` is.
double ratio_of(std::uint64_t part, std::uint64_t whole);
std::string percent(double fraction);
/// "1,048,576".
std::string with_commas(std::uint64_t count);

/// "ok, 1.2 ms simulated, 2 expectations held".
std::string verdict(const Result& result);

/// "Where the time went", and since when.
std::string breakdown_title(const Result& result);

std::string label_of(const StepGroup& group);
/// Empty if it moved nothing.
std::string rate_of(const StepGroup& group);

}  // namespace uvasim::report
