#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace uvasim {

/// The implementations of a policy, by the names that settings use. Each registers itself from
/// its own file: `const bool registered = Registry::add<Mine>("mine");`.
template <class Policy, class... Arguments>
class PolicyRegistry {
 public:
  using Factory = std::function<std::unique_ptr<Policy>(Arguments...)>;

  static void add(const std::string& name, Factory factory) {
    factories()[name] = std::move(factory);
  }
  template <class Implementation>
  static bool add(const std::string& name) {
    add(name,
        [](Arguments... arguments) { return std::make_unique<Implementation>(arguments...); });
    return true;
  }

  static std::vector<std::string> names() {
    std::vector<std::string> names;
    for (const auto& entry : factories()) names.push_back(entry.first);
    return names;
  }

  static std::unique_ptr<Policy> make(const std::string& name, Arguments... arguments) {
    return factories().at(name)(arguments...);
  }

 private:
  static auto& factories() {
    static std::map<std::string, Factory> factories;
    return factories;
  }
};

}  // namespace uvasim
