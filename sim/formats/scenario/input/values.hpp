#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/units.hpp"
#include "sim/formats/scenario/input/params.hpp"
#include "sim/formats/scenario/input/yaml.hpp"

// Each of these reads one kind of value, and throws an InputError at anything else.
namespace uvasim::scenario {

/// A number or a size, from byte `start` of the scalar on.
Quantity read_number(const Yaml& value, const Params& params, std::size_t start = 0);
/// A number that was read from `value`, as an integer within inclusive bounds.
Integer to_integer(const Yaml& value, const Number& number, Integer min, Integer max);
std::uint64_t read_unsigned(const Yaml& value, const Params& params, std::uint64_t min = 0,
                            std::uint64_t max = std::numeric_limits<std::uint64_t>::max());
/// A finite number.
double read_real(const Yaml& value, const Params& params);

Time read_time(const Yaml& value, const Params& params);
Latency read_latency(const Yaml& value, const Params& params);
Frequency read_frequency(const Yaml& value, const Params& params);
Bandwidth read_bandwidth(const Yaml& value, const Params& params);

bool read_flag(const Yaml& value);
/// A name that an expression or a path can hold. `what` says what is named, such as "buffer".
const std::string& read_name(const Yaml& value, std::string_view what);
std::vector<std::string> read_words(const Yaml& list);

/// The position of the value among `choices`. `what` says what is chosen, such as "pattern".
std::size_t read_choice(const Yaml& value, std::string_view what,
                        std::span<const std::string_view> choices);

/// The items of a list, or else the value by itself.
std::vector<const Yaml*> one_or_many(const Yaml& value);

}  // namespace uvasim::scenario
