#pragma once

#include <iosfwd>
#include <span>

#include "sim/base/result/result.hpp"
#include "tools/analysis/report/comparison.hpp"

namespace uvasim::report {

/// With its quotes.
std::string json_string(const std::string& text);

/// Streams the result, an entry to a line, so that a long list of steps is never held as text.
void write_json(std::ostream& out, const Result& result);

/// Each design's result under its name. One that has none has the status "error", and says why.
void write_comparison_json(std::ostream& out, const Comparison& comparison);

/// A result's `version` and `config` alone, for commands that run nothing.
void write_config_json(std::ostream& out, std::span<const ResolvedSetting> config);

}  // namespace uvasim::report
