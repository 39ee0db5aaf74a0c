#include <algorithm>
#include <cmath>
#include <optional>

#include "sim/ptx/textures/sampler.hpp"

namespace uvasim::ptx {
namespace {

using AddressMode = Texture::AddressMode;
constexpr auto whole = static_cast<std::int64_t>(Tap::whole);

/// The two texels along one axis, each nothing if it is the border, and the second one's weight.
struct Span {
  std::array<std::optional<std::uint64_t>, 2> texels{0, 0};
  unsigned fraction = 0;
};

std::optional<std::uint64_t> addressed(std::int64_t index, std::int64_t size, AddressMode mode) {
  const auto modulo = [index](std::int64_t period) { return (index % period + period) % period; };
  if (index >= 0 && index < size) return index;
  switch (mode) {
    case AddressMode::wrap: return modulo(size);
    case AddressMode::mirror: return std::min(modulo(2 * size), 2 * size - 1 - modulo(2 * size));
    case AddressMode::border: return std::nullopt;
    default: return index < 0 ? 0 : size - 1;
  }
}

Span span_along(const Texture& texture, const SamplePoint& point, unsigned axis,
                std::int64_t size) {
  const bool normalised =
      !point.in_texels && (texture.normalised_coordinates || point.geometry.is_cube);
  AddressMode mode = texture.is_buffer ? AddressMode::border : texture.address_modes[axis];
  if (!normalised && mode != AddressMode::border) mode = AddressMode::clamp;
  const double given = std::isnan(point.at[axis]) ? 0 : point.at[axis];
  const double steps = size > 16384 ? 0x1p22 : 0x1p21;  // a normalised coordinate is truncated
  const double scaled =
      normalised ? std::floor(given * steps) / steps * static_cast<double>(size) : given;
  const double at = std::clamp(scaled, -0x1p40, 0x1p40) + point.offsets[axis];

  const bool filters =
      point.gathers || (texture.linear_filter && !point.in_texels && !texture.is_buffer);
  if (!filters) return {{addressed(static_cast<std::int64_t>(std::floor(at)), size, mode)}};
  auto fixed = static_cast<std::int64_t>(std::floor((at - 0.5) * whole + 0.5));
  if (mode == AddressMode::clamp && !point.gathers)
    fixed = std::clamp<std::int64_t>(fixed, 0, (size - 1) * whole);
  return {{addressed(fixed >> 8, size, mode), addressed((fixed >> 8) + 1, size, mode)},
          static_cast<unsigned>(fixed & 255)};
}

unsigned share(unsigned total, unsigned fraction) {
  return (total * fraction + Tap::whole / 2) / Tap::whole;
}

/// Weights have 8 bits after the point, and always add up to `weight`.
void find_in_level(const Texture& texture, const Texture::Level& level, const SamplePoint& point,
                   unsigned weight, std::span<Tap> taps) {
  const std::array sizes{level.width, level.height, level.depth};
  std::array<Span, 3> spans;
  for (unsigned axis = 0; axis < point.geometry.dimensions; ++axis)
    spans[axis] = span_along(texture, point, axis, sizes[axis]);
  if (point.geometry.dimensions < 3) spans[2].texels[0] = std::min(point.layer, level.depth - 1);

  for (unsigned corner = 0; corner < taps.size(); ++corner) {
    const unsigned x = corner & 1;
    const unsigned y = corner >> 1 & 1;
    const unsigned z = corner >> 2;
    const auto part = [](unsigned total, unsigned fraction, bool is_named) {
      return is_named ? share(total, fraction) : total - share(total, fraction);
    };
    const unsigned column =
        part(part(weight, spans[2].fraction, z == 1), spans[0].fraction, x == 1);
    const unsigned own =
        part(column, x == 1 ? spans[1].fraction : Tap::whole - spans[1].fraction, x == y);
    taps[corner] = {0, point.gathers ? Tap::whole : own};
    if (taps[corner].weight == 0 || !spans[0].texels[x] || !spans[1].texels[y] ||
        !spans[2].texels[z])
      continue;
    taps[corner].address =
        level.address +
        (*spans[2].texels[z] * level.height + *spans[1].texels[y]) * level.row_bytes +
        *spans[0].texels[x] * texture.texel_bytes();
  }
}

unsigned major_axis(const std::array<double, 3>& direction) {
  const auto size = [&](unsigned axis) { return std::abs(direction[axis]); };
  return size(2) >= size(0) && size(2) >= size(1) ? 2 : size(1) >= size(0) ? 1 : 0;
}

/// Turns a direction into a place on a face, which is a layer.
void project_onto_cube(const Texture& texture, SamplePoint& point) {
  const auto [x, y, z] = point.at;
  const unsigned axis = major_axis(point.at);
  const unsigned face = 2 * axis + (point.at[axis] < 0 ? 1 : 0);
  const std::array<std::array<double, 2>, 6> places{
      {{-z, -y}, {z, -y}, {x, z}, {x, -z}, {x, -y}, {-x, -y}}};
  const double distance = std::abs(point.at[axis]);
  point.at = {(places[face][0] / distance + 1) / 2, (places[face][1] / distance + 1) / 2};
  point.layer = 6 * std::min(point.layer, (texture.levels[0].depth - 1) / 6) + face;
}

}  // namespace

void find_taps(const Texture& texture, SamplePoint point, std::span<Tap> found) {
  if (point.geometry.is_cube) project_onto_cube(texture, point);
  std::ranges::fill(found, Tap{});
  const std::size_t corners = std::min(std::size_t{1} << point.geometry.dimensions, found.size());
  const auto last = static_cast<double>(texture.levels.size() - 1);
  const double wanted =
      std::fmin(std::fmax(point.level + texture.level_bias, texture.min_level), texture.max_level);
  const auto fixed = static_cast<unsigned>(std::fmin(std::fmax(wanted, 0), last) * Tap::whole);

  const bool between = texture.linear_between_levels && found.size() > corners;
  const unsigned level = (between ? fixed : fixed + Tap::whole / 2) / Tap::whole;
  const unsigned fraction = between ? fixed % Tap::whole : 0;
  find_in_level(texture, texture.levels[level], point, Tap::whole - fraction, found.first(corners));
  if (fraction != 0)
    find_in_level(texture, texture.levels[level + 1], point, fraction, found.subspan(corners));
}

double level_for(const Texture& texture, const SamplePoint& point,
                 const std::array<double, 3>& in_x, const std::array<double, 3>& in_y) {
  const Texture::Level& base = texture.levels[0];
  const auto length = [&](std::array<double, 3> step) {
    if (!point.geometry.is_cube)
      return std::hypot(step[0] * base.width, step[1] * base.height, step[2] * base.depth);
    const unsigned axis = major_axis(point.at);
    step[axis] = 0;
    return std::hypot(step[0], step[1], step[2]) * base.width / (2 * std::abs(point.at[axis]));
  };
  return std::log2(std::max(length(in_x), length(in_y)));
}

}  // namespace uvasim::ptx
