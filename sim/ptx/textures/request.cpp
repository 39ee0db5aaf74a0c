#include "sim/ptx/textures/request.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/ptx/device_services.hpp"
#include "sim/ptx/instructions/lanewise.hpp"
#include "sim/ptx/operations/expansion.hpp"

namespace uvasim::ptx {

const Texture& texture_of(const Lane& lane) {
  const u64 handle = lane.source(0);
  const DeviceServices* const services = lane.context.memory->services;
  const Texture* const texture = services != nullptr ? services->find_texture(handle) : nullptr;
  if (texture != nullptr && !texture->levels.empty()) return *texture;
  lane.fail(FaultKind::illegal_address,
            fmt::format("{:#x} is not a texture or surface object", handle));
}

std::vector<Operand> coordinates_in(const Operation& written, Expansion& code) {
  const Geometry geometry = Geometry::of(written);
  const unsigned needed = geometry.coordinates() + (geometry.is_layered ? 1 : 0);
  if (written.list_lengths[0] < needed) {
    code.fail(fmt::format("this takes {} coordinates, not {}", needed, written.list_lengths[0]));
  }
  std::vector<Operand> all(4, Operand::word(0));
  std::copy_n(written.sources.begin() + 1, needed, all.begin() + (geometry.is_layered ? 0 : 1));
  return all;
}

}  // namespace uvasim::ptx
