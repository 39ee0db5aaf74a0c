#include "tests/sim/scenario/bench.hpp"

#include <fmt/format.h>

namespace uvasim::scenario {

SettingsCatalogue small_catalogue() {
  using Kind = SettingKind;
  const SettingsSchema link{{"link.gen", Kind::count, std::uint64_t{3}, {1, 6}},
                            {"link.lanes", Kind::count, std::uint64_t{16}, {1, 32, true}}};
  SettingsSchema gpu = link;
  gpu.insert(gpu.end(), {{"clock", Kind::frequency, Frequency{1e9}, {1e3, 1e12}},
                         {"watchdog", Kind::time, Time(1s)},
                         {"memory.size", Kind::size, GiB, {MiB, TiB}},
                         {"memory.bandwidth", Kind::bandwidth, Bandwidth{1e11}, {1e3, 1e16}},
                         {"memory.latency", Kind::latency, Latency::of_cycles(100)},
                         {"memory.efficiency", Kind::real, 0.9, {0, 1}},
                         {"ats", Kind::flag, false}});
  const SettingInfo mode{
      "mode", Kind::choice, std::string("translate"), {}, {"disabled", "translate"}};
  return {.nodes = {{"cpu", NodeType::cpu},
                    {"root_complex", NodeType::root_complex},
                    {"iommu", NodeType::iommu, {mode}},
                    {"switch", NodeType::pcie_switch, link},
                    {"gpu", NodeType::gpu, gpu},
                    {"fpga", NodeType::fpga, link},
                    {"memory", NodeType::memory},
                    {"external", NodeType::external}},
          .link = {{"bandwidth", Kind::bandwidth, Bandwidth{1e11}, {1e3, 1e16}},
                   {"coherent", Kind::flag, false}},
          .driver = {{"staging", Kind::size, MiB, {KiB, GiB}}},
          .sim = {{"seed", Kind::count, std::uint64_t{1}, {0, 0x1p64}}}};
}

Bench::Bench() {
  write("plain.yaml", "description: Changes nothing");
  write("small.yaml", R"(
features: [p2p]
nodes:
  cpu: {type: cpu}
  root: {type: root_complex}
  iommu: {type: iommu, parent: root}
  switch0: {type: switch, parent: root}
  gpu0: {type: gpu, parent: switch0, link: {gen: 2}}
  gpu1: {type: gpu, parent: switch0}
)");
}

Scenario Bench::load(const std::string& text, LoadOptions options) const {
  const auto lacks = [&](const std::string& key) { return text.find(key) == std::string::npos; };
  if (!options.platform && lacks("platform:")) options.platform = path("small.yaml");
  if (!options.design && lacks("design:")) options.design = path("plain.yaml");
  return load_scenario(SourceFile{path("case.yaml"), text}, options, small_catalogue());
}

std::string Bench::error(const std::string& text, const LoadOptions& options) const {
  try {
    load(text, options);
  } catch (const InputError& error) {
    return fmt::format("{}:{}: {}", error.where().line, error.where().column, error.message());
  }
  return "no error";
}

std::vector<Step> Bench::steps(const std::string& text) const {
  const Scenario scenario = load(text);
  std::vector<Step> all;
  for (const Thread& thread : scenario.threads) {
    StepCursor cursor(thread.steps);
    while (const Step* step = cursor.next()) all.push_back(*step);
  }
  CHECK(all.size() == scenario.step_count);
  return all;
}

std::string setting(const Scenario& scenario, const std::string& path) {
  for (const ResolvedSetting& resolved : scenario.config) {
    if (resolved.path == path) return format_setting(resolved.kind, resolved.value);
  }
  return "no setting";
}

std::string npy_file(const std::string& dtype, const std::string& shape, const std::string& data,
                     int version) {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}\n", dtype, shape);
  const std::string length =
      bytes_of<std::uint64_t>({header.size()}).substr(0, version == 1 ? 2 : 4);
  return std::string("\x93NUMPY") + static_cast<char>(version) + '\0' + length + header + data;
}

}  // namespace uvasim::scenario
