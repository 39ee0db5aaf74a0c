#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "models/hardware/common/context.hpp"

// What a model or a policy from outside the tree has of its own.
namespace uvasim {

/// Of their settings and statistics, so that no name of ours can ever meet theirs.
inline constexpr std::string_view custom_prefix = "custom.";

struct CustomSetting {
  std::string key;
  std::uint64_t default_value = 0;
  Range range;
  std::string meaning;
};

/// By "NAME.KEY", where the name is the model's or the policy's.
using CustomValues = std::map<std::string, std::uint64_t>;

inline void declare_custom(SettingsDeclarer& declarer, const std::string& name,
                           std::span<const CustomSetting> settings, CustomValues& values) {
  for (const CustomSetting& setting : settings) {
    const std::string path = name + "." + setting.key;
    declarer.count(std::string(custom_prefix) + path, values[path] = setting.default_value,
                   setting.range, setting.meaning);
  }
}

/// The part for which a policy is made.
struct PolicySite {
  std::optional<Context> owner;
  CustomValues values;
};

}  // namespace uvasim
