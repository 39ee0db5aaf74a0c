#pragma once

#include <array>
#include <string_view>

#include "sim/formats/scenario/presets.hpp"

namespace uvasim::cli {

struct PresetGroup {
  scenario::PresetKind kind;
  std::string_view name;
  std::string_view heading;
};

inline constexpr std::array<PresetGroup, 5> preset_groups{{
    {scenario::PresetKind::workload, "workloads", "Workloads (uvasim run NAME)"},
    {scenario::PresetKind::study, "studies", "Studies (uvasim run NAME)"},
    {scenario::PresetKind::platform, "platforms", "Platforms (--platform NAME)"},
    {scenario::PresetKind::design, "designs", "Designs (--design NAME)"},
    {scenario::PresetKind::part, "parts", "Parts (part: NAME, in a platform's node)"},
}};

}  // namespace uvasim::cli
