#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "sim/formats/scenario/data/elements.hpp"
#include "sim/formats/scenario/fill.hpp"

namespace uvasim::scenario {

using FillPointer = std::shared_ptr<const Fill>;

template <class Write>
FillPointer fill_by(Write write, std::uint64_t pointer_spacing = 0, bool is_zero = false) {
  return std::make_shared<Fill>(Fill{std::move(write), pointer_spacing, is_zero});
}

/// These bytes, over and over.
FillPointer repeating_fill(std::shared_ptr<const std::string> bytes);
FillPointer iota_fill(ElementType type);

/// From `min` on, among `values` integers; zero stands for 2^64 of them.
FillPointer random_integer_fill(ElementType type, std::uint64_t seed, std::uint64_t min,
                                std::uint64_t values);
FillPointer random_float_fill(ElementType type, std::uint64_t seed, double min, double max);

/// One random cycle through `nodes` nodes of `buffer`, each of which starts with the next one's
/// address. The stride is a multiple of eight.
FillPointer ring_fill(BufferIndex buffer, std::uint64_t seed, std::uint64_t nodes,
                      std::uint64_t stride);
/// Pointers into `target`, each `stride` times the matching element of `index` from its start.
FillPointer pointers_fill(BufferIndex target, FillPointer index, ElementType index_type,
                          std::uint64_t stride);

}  // namespace uvasim::scenario
