#pragma once

#include <functional>

#include "sim/formats/scenario/input/params.hpp"
#include "sim/formats/scenario/input/yaml.hpp"

namespace uvasim::scenario {

/// Whether with_values() could change it.
bool has_placeholders(const Yaml& value);

/// With each `$NAME` of a param or an index, and each `$(EXPRESSION)`, replaced by its value. Any
/// other `$` stays, since names in PTX have them, except within a word under a `for`. Steps within
/// it, and the names of kernels and files, stay too.
const Yaml& with_values(const Yaml& value, const Params& params);

/// Calls `visit` once, or once for each value of the mapping's `for`, which `params` then has.
void for_each_instance(const Yaml& mapping, Params& params,
                       const std::function<void(const Params::Indices&)>& visit);

/// The same for each entry of a mapping, whose name and value then have their values.
void for_each_named(const Yaml& mapping, Params& params,
                    const std::function<void(const Yaml::Entry&, const Params::Indices&)>& visit);

/// Throws the error again, with the values for which it arose.
[[noreturn]] void fail_for(const Params::Indices& indices, const InputError& error);

}  // namespace uvasim::scenario
