#include <array>
#include <cstring>

#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/instructions/plain_access.hpp"
#include "sim/ptx/instructions/selectors.hpp"
#include "sim/ptx/operations/expansion.hpp"
#include "sim/ptx/operations/names.hpp"
#include "sim/ptx/simt/half.hpp"
#include "sim/ptx/textures/sampler.hpp"

/// A sample takes three steps: finding its taps, a global load for each, and blending them.
namespace uvasim::ptx {
namespace texture_reads {
namespace {

constexpr std::size_t most_taps = 16;

/// All that is fixed about an instruction. It travels in place of an address's offset.
struct Plan {
  Geometry geometry;
  u8 taps = 1;
  bool in_texels = false;
  bool has_gradients = false;
  bool gathers = false;
  u8 channel = 0;  // that it gathers
};

/// A tap between the steps.
struct PackedTap {
  u64 address : 48;
  u64 weight : 11;
  u64 bytes : 5;  // zero if there is nothing to load
};

/// The sources of the first step.
enum Source : u8 {
  handle,
  layer,
  at,
  offsets = at + 3,
  level = offsets + 3,
  in_x = level,
  in_y = in_x + 3,
  source_count = in_y + 3
};

void locate(const Lane& lane) {
  const auto plan = std::bit_cast<Plan>(lane.instruction.offset);
  const auto word = [&](unsigned index) { return static_cast<s32>(lane.source(index)); };
  const auto real = [&](unsigned index) { return double{std::bit_cast<float>(word(index))}; };
  const auto reals = [&](unsigned first) {
    return std::array{real(first), real(first + 1), real(first + 2)};
  };
  const Texture& texture = texture_of(lane);
  SamplePoint point{plan.geometry,
                    static_cast<u32>(word(layer)),
                    reals(at),
                    {word(offsets), word(offsets + 1), word(offsets + 2)},
                    plan.in_texels,
                    plan.gathers,
                    plan.in_texels ? word(level) : real(level)};
  for (unsigned axis = 0; axis < 3 && plan.in_texels; ++axis) point.at[axis] = word(at + axis);
  if (plan.has_gradients) point.level = level_for(texture, point, reals(in_x), reals(in_y));

  std::array<Tap, most_taps> taps;
  find_taps(texture, point, std::span(taps).first(plan.taps));
  for (unsigned index = 0; index < plan.taps; ++index) {
    const Tap& tap = taps[index];
    const PackedTap packed{tap.address, tap.weight, tap.address == 0 ? 0 : texture.texel_bytes()};
    lane.give(std::bit_cast<u64>(packed), index);
  }
}

/// Lanes may have different textures, so all load as much as the one with the widest texels.
void begin_fetch(const Instruction& step, Context& context, LaneMask lanes) {
  const Lanes<u64> taps(context, step.sources[0]);
  unsigned widest = 1;
  for_each_bit(lanes, [&](unsigned lane) {
    const auto bytes = static_cast<unsigned>(std::bit_cast<PackedTap>(taps[lane]).bytes);
    if (bytes == 0) lanes &= ~lane_bits[lane];
    widest = std::max(widest, bytes);
  });
  simt::MemoryAccess& access =
      begin_plain_access(context, simt::AccessKind::load, lanes, std::bit_floor(widest));
  access.addresses.fill(0);
  for_each_bit(lanes, [&](unsigned lane) {
    const u64 address = std::bit_cast<PackedTap>(taps[lane]).address;
    access.addresses[lane] = address & ~u64{access.lane_bytes - 1U};
    access.fill_expected()[lane] = static_cast<std::byte>(address - access.addresses[lane]);
  });
}

void finish_fetch(const Instruction& step, Context& context, LaneMask lanes) {
  simt::MemoryAccess& access = *context.access;
  for_each_bit(lanes, [&](unsigned lane) {
    const auto skipped = static_cast<unsigned>(access.expected[lane]);
    Texel texel{};
    std::memcpy(texel.data(), access.data_of(lane) + skipped, access.lane_bytes - skipped);
    for (unsigned word = 0; word < texel.size(); ++word)
      store(context.address_of(step.results[word]), lane, texel[word]);
  });
}

/// After the handle, its sources are each tap and the four words of its texel.
void finish_sample(const Lane& lane) {
  const Instruction& step = lane.instruction;
  const auto plan = std::bit_cast<Plan>(step.offset);
  const Texture& texture = texture_of(lane);
  std::array<Tap, most_taps> taps;
  std::array<Texel, most_taps> texels;
  for (unsigned index = 0, next = 1; index < plan.taps; ++index) {
    const auto packed = std::bit_cast<PackedTap>(lane.source(next++));
    taps[index] = {packed.address, static_cast<unsigned>(packed.weight)};
    for (u32& word : texels[index]) word = static_cast<u32>(lane.source(next++));
  }
  const auto blend = [&](std::size_t first, std::size_t count) {
    return blend_taps(texture, std::span(taps).subspan(first, count),
                      std::span(texels).subspan(first, count));
  };
  const auto gather = [&](std::size_t tap) { return blend(tap, 1)[plan.channel]; };
  Colour colour =
      plan.gathers ? Colour{gather(2), gather(3), gather(1), gather(0)} : blend(0, plan.taps);

  if (element_of(step.mode.type) == Type::f16) {
    for (u32& channel : colour) channel = simt::Half::encode(std::bit_cast<float>(channel));
  }
  if (step.mode.type == Type::f16x2)
    colour = {colour[1] << 16 | colour[0], colour[3] << 16 | colour[2]};
  for (std::size_t index = 0; index < step.lists->results.size(); ++index) {
    lane.give(colour[index], index);
  }
}

Handlers select_fetch(const Operation& /*step*/) { return {begin_fetch, finish_fetch}; }

constexpr Opcode locate_step{"tex", "", "", "", Cost::texture, rare_handler<in_each_lane<locate>>};
constexpr Opcode fetch_step{"tex", "", "", "", Cost::memory, select_fetch, Effect::load};
constexpr Opcode blend_step{
    "tex", "", "", "", Cost::texture, rare_handler<in_each_lane<finish_sample>>};

std::vector<Operand> sources_to_locate(const Operation& written, Expansion& code) {
  std::vector<Operand> sources = coordinates_in(written, code);
  sources.insert(sources.begin(), written.sources[0]);
  sources.resize(source_count, Operand::word(0));
  std::vector<Source> places{offsets};
  if (written.has("level")) places = {level, offsets};
  if (written.has("grad")) places = {in_x, in_y, offsets};
  auto next = written.sources.begin() + 1 + written.list_lengths[0];
  for (std::size_t list = 1; list < written.list_lengths.size(); ++list) {
    const unsigned length = written.list_lengths[list];
    const Geometry geometry = Geometry::of(written);
    if (list > places.size() ||
        (places[list - 1] == offsets && (geometry.is_cube || length < geometry.dimensions))) {
      code.names().source().decline(written.position,
                                    "comparing depths in a texture is not supported");
    }
    std::copy_n(next, std::min(length, geometry.coordinates()), sources.begin() + places[list - 1]);
    next += length;
  }
  return sources;
}

void expand(Operation written, Expansion& code) {
  Plan plan{.geometry = Geometry::of(written),
            .in_texels = written.mode.source_type == Type::s32,
            .has_gradients = written.has("grad"),
            .gathers = written.is("tld4"),
            .channel = written.mode.variant};
  const bool has_levels = written.has("level") || plan.has_gradients;
  if (!plan.in_texels)
    plan.taps = static_cast<u8>((has_levels ? 2 : 1) << plan.geometry.dimensions);
  std::uint32_t& borrowed = code.names().function().borrowed_registers;
  borrowed = std::max(borrowed, 6U * (plan.taps - 1U));

  std::vector<Operand> taps(plan.taps);
  for (Operand& tap : taps) tap = code.temporary(Width::double_word);
  code.add(locate_step, taps, sources_to_locate(written, code)).offset = std::bit_cast<u64>(plan);
  std::vector<Operand> fetched{written.sources[0]};
  for (const Operand& tap : taps) {
    std::vector<Operand> words(std::tuple_size_v<Texel>);
    for (Operand& word : words) word = code.temporary(Width::word);
    Operation& fetch = code.add(fetch_step, words, {tap});
    fetch.mode = {.space = StateSpace::global, .vector = 4};
    fetch.modifiers = {"nc"};
    fetched.push_back(tap);
    fetched.insert(fetched.end(), words.begin(), words.end());
  }
  code.add(blend_step, written.results, fetched).offset = std::bit_cast<u64>(plan);
}

constexpr std::string_view channels = "u32|s32|f16|f32 s32|f32";
constexpr std::string_view pairs = "f16x2 s32|f32";
constexpr std::string_view plain = "={T} [*] *b32? *b32?";
constexpr std::string_view with_level = "={T} [*] *b32 *b32? *b32?";
constexpr std::string_view with_gradients = "={T} [*] *b32 *b32 *b32? *b32?";

constexpr auto rows = std::to_array<Opcode>({
    expanded("tex", "base? 1d|2d|3d|cube|a1d|a2d|acube v4", channels, plain, expand),
    expanded("tex", "base? 1d|2d|3d|cube|a1d|a2d|acube v2", pairs, plain, expand),
    expanded("tex", "level 1d|2d|3d|cube|a1d|a2d|acube v4", channels, with_level, expand),
    expanded("tex", "level 1d|2d|3d|cube|a1d|a2d|acube v2", pairs, with_level, expand),
    expanded("tex", "grad 1d|2d|3d|cube|a1d|a2d|acube v4", channels, with_gradients, expand),
    expanded("tex", "grad 1d|2d|3d|cube|a1d|a2d|acube v2", pairs, with_gradients, expand),
    expanded("tld4", "r|g|b|a 2d|a2d|cube|acube v4", "u32|s32|f32 f32", plain, expand),
});

}  // namespace
}  // namespace texture_reads

std::span<const Opcode> texture_opcodes() { return texture_reads::rows; }

}  // namespace uvasim::ptx
