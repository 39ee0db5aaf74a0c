#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace uvasim::trace {

/// The names of a profile's kernels, by a number that an event can hold. Beyond the first
/// thousand, a kernel has none.
class KernelNames {
 public:
  using Number = std::uint16_t;

  Number add(std::string_view name) {
    if (name.ends_with(']')) name = name.substr(0, name.rfind(" ["));  // nvprof counts its launches
    name = name.substr(0, most_bytes);
    if (const auto known = numbers_.find(name); known != numbers_.end()) return known->second;
    if (names_.size() > most_names) return 0;
    names_.emplace_back(name);
    return numbers_[names_.back()] = static_cast<Number>(names_.size() - 1);
  }

  /// Empty for 0.
  const std::string& operator[](Number number) const { return names_[number]; }

 private:
  static constexpr std::size_t most_names = 1000;
  static constexpr std::size_t most_bytes = 4096;

  std::vector<std::string> names_{""};
  std::map<std::string, Number, std::less<>> numbers_;
};

}  // namespace uvasim::trace
