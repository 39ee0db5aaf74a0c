#pragma once

#include <string>

#include "sim/base/result/result.hpp"

namespace uvasim::report {

/// The result for people, in at most 40 lines of 80 columns, and then its `sections`.
std::string format_summary(const Result& result);

/// The mismatches, faults and findings, for standard error. Empty after a run that went well.
std::string format_problems(const Result& result);

}  // namespace uvasim::report
