#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/ptx/simt/half.hpp"
#include "sim/ptx/textures/sampler.hpp"

namespace uvasim::ptx {
namespace {

using Kind = Texture::Kind;

/// One channel of a texture.
class Channel {
 public:
  Channel(const Texture& texture, unsigned index)
      : texture_(texture),
        index_(index),
        bits_(8U * texture.channel_bytes),
        is_signed_(texture.kind == Kind::signed_integer),
        is_normalised_(texture.kind != Kind::real && texture.normalised_reads && bits_ < 32),
        is_srgb_(texture.srgb && is_normalised_ && bits_ == 8 && !is_signed_ && index < 3),
        one_(is_normalised_ ? (1U << (bits_ - (is_signed_ ? 1 : 0))) - 1 : 1) {}

  /// As one texel is given, unfiltered.
  std::uint32_t read(const Tap& tap, const Texel& texel) const {
    const std::uint32_t bits = bits_of(tap, texel);
    if (bits_ == 32 || (texture_.kind != Kind::real && !is_normalised_)) return bits;
    return as_result(
        std::max(value_of(bits) / (is_srgb_ ? 1 : one_), is_normalised_ ? -1.0 : -HUGE_VAL));
  }

  std::uint32_t filter(std::span<const Tap> taps, std::span<const Texel> texels) const {
    std::array<double, 16> values{};
    double greatest = 0;
    for (std::size_t tap = 0; tap < taps.size(); ++tap) {
      if (taps[tap].weight != 0) values[tap] = value_of(bits_of(taps[tap], texels[tap]));
      greatest = std::max(greatest, std::abs(values[tap]));
    }
    // Floats are first cut off four bits below the greatest one's precision.
    const int precision = bits_ == 32 ? 24 : 11;
    const bool is_real = texture_.kind == Kind::real || is_srgb_;
    const double unit = is_real ? unit_of(greatest, precision + 4) : 1;
    double sum = 0;
    for (std::size_t tap = 0; tap < taps.size(); ++tap)
      sum += std::trunc(values[tap] / unit) * taps[tap].weight;
    sum *= unit / Tap::whole;
    if (is_real)
      return as_result(std::round(sum / unit_of(sum, precision)) * unit_of(sum, precision));
    if (!is_normalised_) return static_cast<std::uint32_t>(std::llround(sum));
    const double steps = is_signed_ ? 32767 : 65535;
    return as_result(std::max(std::floor(sum * steps / one_ + 0.5), -steps) / steps);
  }

 private:
  static std::uint32_t as_result(double value) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  }

  /// The weight of the last of that many significant bits.
  static double unit_of(double value, int bits) {
    const auto exponent = std::bit_cast<std::uint64_t>(value) >> 52 & 0x7FF;
    return exponent == 0 || exponent == 0x7FF
               ? 1
               : std::bit_cast<double>((exponent + 1 - static_cast<unsigned>(bits)) << 52);
  }

  /// With any sign extended. The border is taken to the texels' format.
  std::uint32_t bits_of(const Tap& tap, const Texel& texel) const {
    if (tap.address == 0) {
      const float border = texture_.is_buffer ? 0 : texture_.border[index_];
      if (texture_.kind == Kind::real && bits_ == 16) return simt::Half::encode(border);
      if (!is_normalised_) return std::bit_cast<std::uint32_t>(border);
      const double within = std::fmin(std::fmax(border, is_signed_ ? -1 : 0), 1);
      return static_cast<std::uint32_t>(
          static_cast<std::int32_t>(std::ceil(static_cast<float>(within * one_) - 0.5)));
    }
    const std::uint32_t top = texel[index_ * bits_ / 32] >> index_ * bits_ % 32 << (32 - bits_);
    return is_signed_ ? static_cast<std::uint32_t>(static_cast<std::int32_t>(top) >> (32 - bits_))
                      : top >> (32 - bits_);
  }

  double value_of(std::uint32_t bits) const {
    if (texture_.kind == Kind::real)
      return bits_ == 32 ? std::bit_cast<float>(bits) : simt::Half::decode(bits);
    if (!is_srgb_) return is_signed_ ? static_cast<double>(static_cast<std::int32_t>(bits)) : bits;
    const double coded = bits / one_;
    const double linear = coded <= 0.04045 ? coded / 12.92 : std::pow((coded + 0.055) / 1.055, 2.4);
    const double unit = std::max(unit_of(linear, 8), 0x1p-14);
    return std::round(linear / unit) * unit;
  }

  const Texture& texture_;
  unsigned index_;
  unsigned bits_;
  bool is_signed_;
  bool is_normalised_;
  bool is_srgb_;
  double one_;  // the integer that stands for it
};

}  // namespace

Colour blend_taps(const Texture& texture, std::span<const Tap> taps,
                  std::span<const Texel> texels) {
  const bool filters = taps.size() > 1 && (texture.linear_filter || taps[0].weight != Tap::whole);
  Colour colour{};
  for (unsigned index = 0; index < std::min<unsigned>(texture.channels, 4); ++index) {
    const Channel channel(texture, index);
    colour[index] = filters ? channel.filter(taps, texels) : channel.read(taps[0], texels[0]);
  }
  return colour;
}

}  // namespace uvasim::ptx
