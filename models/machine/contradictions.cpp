#include "models/machine/contradictions.hpp"

#include <fmt/format.h>

#include <map>

namespace uvasim {

std::vector<std::string> contradictions_of(const scenario::Scenario& scenario) {
  std::map<std::string_view, std::string> wanted;
  for (const ResolvedSetting& setting : scenario.platform.by_design) {
    wanted[setting.path] = format_setting(setting.kind, setting.value);
  }
  std::vector<std::string> contradictions;
  for (const ResolvedSetting& setting : scenario.config) {
    const auto found = wanted.find(setting.path);
    if (found == wanted.end()) continue;
    const std::string value = format_setting(setting.kind, setting.value);
    // A nested IOMMU translates too.
    if (value == found->second || (value == "nested" && found->second == "translate")) continue;
    contradictions.push_back(fmt::format("{} is {}, but the design {} has {}", setting.path, value,
                                         scenario.design, found->second));
  }
  return contradictions;
}

}  // namespace uvasim
