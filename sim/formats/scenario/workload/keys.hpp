#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace uvasim::scenario {

enum class Takes : std::uint8_t {
  text,
  name,
  names,
  pointer,
  pointers,
  real,
  flag,
  whole,
  tolerance,
  reals,
  duration,
  measure,
  choice,
  dimensions,
  arguments,
  memory,
  fill,
  steps
};

/// A key of a step or a buffer. The loader allows just those that are declared, and the schema is
/// made from them.
struct Key {
  enum class Need : std::uint8_t { optional, required, alternative };

  std::string_view name;
  Takes takes = Takes::text;
  std::string_view meaning;
  double least = 0;  // of a whole number
  std::span<const std::string_view> choices;
  Need need = Need::optional;  // of the alternatives, exactly one is given
};
using Keys = std::vector<Key>;

const Keys& buffer_keys();
const Keys& tensor_keys();

}  // namespace uvasim::scenario
