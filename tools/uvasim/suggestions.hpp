#pragma once

#include <span>
#include <string>

#include "sim/formats/scenario/presets.hpp"
#include "tools/uvasim/command.hpp"

// What shells offer for the values that several commands take.
namespace uvasim::cli {

Suggestions as_suggestions(std::span<const std::string> words);
void add_presets(Suggestions& suggestions, scenario::PresetKind kind);

template <scenario::PresetKind... Kinds>
Suggestions suggest_presets(const Arguments& /*earlier*/, const std::string& /*typed*/) {
  Suggestions presets;
  (add_presets(presets, Kinds), ...);
  return presets;
}

inline constexpr Suggest suggest_workloads =
    suggest_presets<scenario::PresetKind::workload, scenario::PresetKind::study>;

// These look at the platform and the params that the earlier words name.
Suggestions suggest_gpus(const Arguments& earlier, const std::string& typed);
Suggestions suggest_processors(const Arguments& earlier, const std::string& typed);
/// Up to the next dot.
Suggestions suggest_setting_paths(const Arguments& earlier, const std::string& typed);
/// "PATH=", and then its values if they are few.
Suggestions suggest_assignments(const Arguments& earlier, const std::string& typed);

}  // namespace uvasim::cli
