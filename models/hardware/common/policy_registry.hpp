#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "models/hardware/common/custom.hpp"

namespace uvasim {

/// The implementations of a policy, by the names that settings use. Each registers itself from
/// its own file: `const bool registered = Registry::add<Mine>("mine");`.
template <class Policy, class... Arguments>
class PolicyRegistry {
 public:
  using Factory = std::function<std::unique_ptr<Policy>(const PolicySite&, Arguments...)>;

  static void add(const std::string& name, Factory factory,
                  std::vector<CustomSetting> settings = {}) {
    entries()[name] = {std::move(factory), std::move(settings)};
  }

  template <class Implementation>
  static bool add(const std::string& name) {
    add(name, [](const PolicySite& /*site*/, Arguments... arguments) {
      return std::make_unique<Implementation>(arguments...);
    });
    return true;
  }

  static void declare_settings(SettingsDeclarer& declarer, CustomValues& values) {
    for (const auto& [name, entry] : entries())
      declare_custom(declarer, name, entry.settings, values);
  }

  static std::vector<std::string> names() {
    std::vector<std::string> names;
    for (const auto& entry : entries()) names.push_back(entry.first);
    return names;
  }

  static std::unique_ptr<Policy> make(const std::string& name, Arguments... arguments) {
    return make_for({}, name, arguments...);
  }

  static std::unique_ptr<Policy> make_for(const PolicySite& site, const std::string& name,
                                          Arguments... arguments) {
    return entries().at(name).factory(site, arguments...);
  }

 private:
  struct Entry {
    Factory factory;
    std::vector<CustomSetting> settings;
  };

  static auto& entries() {
    static std::map<std::string, Entry> all;
    return all;
  }
};

}  // namespace uvasim
