#pragma once

#include <catch2/catch.hpp>
#include <optional>
#include <string>
#include <vector>

#include "sim/base/result/result.hpp"
#include "sim/formats/scenario/scenario.hpp"

namespace uvasim::testing {

using Catch::Contains;

/// Each is "PATH=VALUE".
using Settings = std::vector<std::string>;
using Names = std::vector<std::string>;

/// A result, with times in nanoseconds and steps by their names.
struct Outcome : Result {
  Counter count(const std::string& statistic) const;
  /// A statistic that is a time.
  double nanoseconds(const std::string& statistic) const;
  std::optional<std::uint64_t> address(const std::string& buffer, const std::string& device) const;
  const StepResult& step(const std::string& step_name, std::uint64_t index = 0) const;
  double start(const std::string& step_name) const { return to_nanoseconds(step(step_name).start); }
  double end(const std::string& step_name) const { return to_nanoseconds(step(step_name).end); }
  double duration(const std::string& step_name) const { return end(step_name) - start(step_name); }
  /// The copies that kept mirrored buffers up to date, such as "a to gpu0".
  Names implicit_copies() const;
  /// Its faults and mismatches, a line for each.
  std::string complaints() const;
};

enum class Mode : std::uint8_t { timed, functional, one_shot };

/// Loads a scenario with the kernels of kernels.ptx, on platform.yaml unless it has its own.
scenario::Scenario load(const std::string& text, const Settings& settings = {});

/// Both lists; a later setting overrides an earlier one.
Settings operator+(Settings first, const Settings& second);

Outcome attempt(const std::string& text, const Settings& settings = {}, Mode mode = Mode::timed);
/// Requires that the run ends well, and so that every `expect` and `fault` in it holds.
Outcome run(const std::string& text, const Settings& settings = {}, Mode mode = Mode::timed);
/// Requires that one fault ends the run.
Fault fault_of(const std::string& text, const Settings& settings = {}, Mode mode = Mode::timed);

/// What a link of platform.yaml carries in packets of 256 bytes, in bytes per nanosecond: gen 3
/// x8, by the pcie-bench model.
inline constexpr double link_write_rate = 52.92 / 8;
inline constexpr double link_read_rate = 53.69 / 8;

}  // namespace uvasim::testing
