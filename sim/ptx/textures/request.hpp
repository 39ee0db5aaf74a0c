#pragma once

#include <cstdint>
#include <vector>

#include "sim/ptx/operations/operation.hpp"
#include "sim/ptx/texture.hpp"

namespace uvasim::ptx {

struct Lane;

/// What an instruction takes a texture or surface to be.
struct Geometry {
  static Geometry of(const Operation& operation) {
    const bool is_cube = operation.has("cube") || operation.has("acube");
    const bool is_line = operation.has("1d") || operation.has("a1d");
    const std::uint8_t dimensions = is_line ? 1 : operation.has("3d") ? 3 : 2;
    return {dimensions, is_cube,
            operation.has("a1d") || operation.has("a2d") || operation.has("acube")};
  }

  /// Without the layer, which comes before them.
  unsigned coordinates() const { return is_cube ? 3 : dimensions; }

  std::uint8_t dimensions = 1;  // of a face or a layer
  bool is_cube = false;
  bool is_layered = false;
};

/// Throws a WarpFault if the first source is not the handle of a texture or surface.
const Texture& texture_of(const Lane& lane);

/// The layer, or zero, and three coordinates, from the list that follows the handle.
std::vector<Operand> coordinates_in(const Operation& written, Expansion& code);

}  // namespace uvasim::ptx
