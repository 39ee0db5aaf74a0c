#pragma once

#include <catch2/catch.hpp>
#include <string>
#include <vector>

#include "sim/formats/trace/format.hpp"
#include "sim/formats/trace/reading.hpp"
#include "tests/sim/trace/samples.hpp"

namespace uvasim::testing {

using Catch::Contains;
using Catch::StartsWith;
using Lines = std::vector<std::string>;

/// What a trace holds, as a line of text for each record.
struct Read {
  trace::Format format{};
  Lines records;
  std::string notes;
};

Read read(trace::Source& source, trace::Selection selection = {});
Read read(const std::string& bytes, trace::Selection selection = {});
/// The error for a file named "t"; empty if there is none.
std::string refusal(const std::string& bytes, trace::Selection selection = {});

}  // namespace uvasim::testing
