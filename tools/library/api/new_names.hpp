#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <uvasim/setting.hpp>
#include <vector>

#include "models/hardware/common/custom.hpp"
#include "sim/base/lookup.hpp"
#include "sim/formats/scenario/input/names.hpp"

namespace uvasim::api {

/// For what a program adds, and scenarios then name.
inline void require_new_name(const std::string& name, std::string_view what,
                             const std::vector<std::string>& taken) {
  if (name.empty() || scenario::leading_name(name) != name) {
    throw std::invalid_argument(fmt::format(
        "'{}' cannot name a {}: use letters, digits and '_', and start with a letter", name, what));
  }
  if (is_among(name, taken)) {
    throw std::invalid_argument(fmt::format("'{}' is taken, and cannot name a new {}", name, what));
  }
}

inline std::vector<CustomSetting> checked_settings(const std::vector<ModelSetting>& settings) {
  std::vector<CustomSetting> checked;
  std::vector<std::string> keys;
  for (const ModelSetting& setting : settings) {
    require_new_name(setting.key, "setting", keys);
    if (setting.default_value < setting.min || setting.default_value > setting.max) {
      throw std::invalid_argument(
          fmt::format("the default of '{}' is outside its range", setting.key));
    }
    keys.push_back(setting.key);
    checked.push_back({setting.key,
                       setting.default_value,
                       {static_cast<double>(setting.min), static_cast<double>(setting.max)},
                       setting.meaning});
  }
  return checked;
}

}  // namespace uvasim::api
