#include "sim/base/result/unfelt.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

namespace uvasim {

std::string describe_unfelt(std::string_view opening, std::span<const UnfeltSetting> settings) {
  std::vector<std::string_view> reasons;
  std::map<std::string_view, std::vector<std::string_view>> paths;
  for (const UnfeltSetting& setting : settings) {
    if (!paths.contains(setting.reason)) reasons.emplace_back(setting.reason);
    paths[setting.reason].emplace_back(setting.path);
  }
  std::vector<std::string> groups;
  for (const std::string_view reason : reasons) {
    groups.push_back(fmt::format("{}", fmt::join(paths[reason], ", ")));
    if (!reason.empty()) groups.back() += fmt::format(" ({})", reason);
  }
  return groups.empty() ? "" : fmt::format("{} {}.", opening, fmt::join(groups, "; "));
}

void UnfeltByAll::add(std::span<const UnfeltSetting> of_run) {
  if (!std::exchange(has_runs_, true)) settings_.assign(of_run.begin(), of_run.end());
  std::map<std::string_view, std::string_view> reasons;
  for (const UnfeltSetting& setting : of_run) reasons[setting.path] = setting.reason;
  std::erase_if(settings_, [&](const UnfeltSetting& each) { return !reasons.contains(each.path); });
  for (UnfeltSetting& setting : settings_) {
    if (reasons[setting.path] != setting.reason) setting.reason.clear();
  }
}

}  // namespace uvasim
