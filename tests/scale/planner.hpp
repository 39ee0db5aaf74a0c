#pragma once

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <string>

#include "tests/support/program.hpp"

namespace uvasim::end_to_end {

using Catch::Contains;

/// Writes scenarios that are too long to type.
struct Planner : User {
  /// As case.yaml, with the kernels of the models' tests.
  void save(json scenario) const {
    write("kernels.ptx", project_file("tests/models/kernels.ptx"));
    scenario["modules"] = {"kernels.ptx"};
    write("case.yaml", scenario.dump(1));
  }
};

/// 32 words that start at zero.
inline json words_in(const std::string& memory) {
  json buffer{{"type", "u32"}, {"count", 32}, {"fill", 0}};
  if (!memory.empty()) buffer["memory"] = memory;
  return buffer;
}

/// Adds one to each of 32 words.
inline json bump(const std::string& pointer, json keys = json::object()) {
  keys.update({{"kernel", "bump"}, {"grid", 1}, {"block", 32}, {"args", {pointer, 4}}});
  return {{"launch", keys}};
}

inline json expect_first(const std::string& buffer, const json& value) {
  return {{"expect", {{"buffer", buffer}, {"values", {value}}}}};
}

inline std::string gpu(int number) { return fmt::format("gpu{}", number); }

/// H100s in eights behind switches, below one more. `has_nvlink` joins them all.
inline json platform_of(int gpus, bool has_nvlink) {
  json platform{{"extends", "h100-pcie5"}};
  json& nodes = platform["nodes"];
  nodes["top"] = {{"type", "switch"}, {"parent", "root"}};
  json members;
  for (int each = 0; each < gpus; ++each) {
    const std::string parent = fmt::format("switch{}", each / 8);
    nodes[parent] = {{"type", "switch"}, {"parent", "top"}};
    nodes[gpu(each)] = {{"type", "gpu"}, {"part", "h100"}, {"parent", parent}};
    members.push_back(gpu(each));
  }
  if (has_nvlink) platform["links"]["nvlink0"] = {{"between", members}, {"bandwidth", "450 GB/s"}};
  return platform;
}

}  // namespace uvasim::end_to_end
