#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <vector>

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

}  // namespace uvasim::api
