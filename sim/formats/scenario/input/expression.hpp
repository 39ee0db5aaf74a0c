#pragma once

#include <cstddef>
#include <string_view>

#include "sim/formats/scenario/input/params.hpp"
#include "sim/formats/scenario/input/quantity.hpp"
#include "sim/formats/scenario/input/yaml.hpp"

namespace uvasim::scenario {

/// Works out the expression that is a scalar's text from byte `start` on.
Quantity evaluate(const Yaml& scalar, const Params& params, std::size_t start = 0);

/// Whether expressions know `name` by themselves, as they do "ceil" and "inf".
bool is_builtin_name(std::string_view name);

}  // namespace uvasim::scenario
