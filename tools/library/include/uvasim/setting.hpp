#pragma once

#include <cstdint>
#include <limits>
#include <string>

namespace uvasim::api {

/// A whole number that belongs to a model or a policy, and that scenarios set as
/// OWNER.custom.NAME.KEY.
struct ModelSetting {
  std::string key;
  std::uint64_t default_value = 0;
  std::string meaning;
  std::uint64_t min = 0;
  std::uint64_t max = std::numeric_limits<std::uint64_t>::max();
};

}  // namespace uvasim::api
