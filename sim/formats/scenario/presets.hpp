#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace uvasim::scenario {

enum class PresetKind : std::uint8_t { platform, design, part, workload, study };

constexpr std::string_view name_of(PresetKind kind) {
  constexpr std::array<std::string_view, 5> names{"platform", "design", "part", "workload",
                                                  "study"};
  return names.at(static_cast<std::size_t>(kind));
}

/// A YAML file that is built into the program.
struct Preset {
  std::string name;
  std::string description;  // its `description`, or else a workload's `name`
};

/// Sorted by name.
std::vector<Preset> presets(PresetKind kind);

}  // namespace uvasim::scenario
