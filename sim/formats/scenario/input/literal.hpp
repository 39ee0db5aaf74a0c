#pragma once

#include <cstddef>
#include <string_view>

#include "sim/formats/scenario/input/quantity.hpp"
#include "sim/formats/scenario/input/yaml.hpp"

namespace uvasim::scenario {

/// Ends a message on a decimal comma or a thousands separator.
inline constexpr std::string_view number_advice =
    "; numbers are written as 1.5 and 1_000, with no decimal comma or other separator";

/// Reads the digits of a number from byte `at` of a scalar on, and moves `at` past them.
Quantity read_literal(const Yaml& scalar, std::size_t& at);

}  // namespace uvasim::scenario
