#include <fmt/core.h>

#include <array>

#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/instructions/selectors.hpp"
#include "sim/ptx/operations/expansion.hpp"
#include "sim/ptx/textures/request.hpp"

/// Accesses to surfaces, which are global ones once their addresses are found, and queries.
namespace uvasim::ptx {
namespace surfaces {
namespace {

enum class OutOfRange : std::uint8_t { trap, clamp, zero };

/// From the handle, x in bytes, y and z, gives an address and whether to use it.
void locate(const Lane& lane) {
  const Mode& mode = lane.instruction.mode;
  const auto policy = static_cast<OutOfRange>(mode.variant);
  const Texture& surface = texture_of(lane);
  const Texture::Level& level = surface.levels[0];
  const s64 bytes = mode.lane_bytes();
  const std::array<s64, 3> last{(s64{level.width} * surface.texel_bytes() / bytes - 1) * bytes,
                                level.height - 1, level.depth - 1};
  std::array<s64, 3> at{};
  std::array<u64, 3> within{};
  bool inside = true;
  for (unsigned axis = 0; axis < 3; ++axis) {
    at[axis] = static_cast<s32>(lane.source(1 + axis));
    within[axis] = static_cast<u64>(std::max<s64>(std::min(at[axis], last[axis]), 0));
    inside &= at[axis] >= 0 && at[axis] <= last[axis];
  }
  if (!inside && policy == OutOfRange::trap) {
    lane.fail(
        FaultKind::illegal_address,
        fmt::format("byte {} of row {} of slice {} is outside the surface", at[0], at[1], at[2]));
  }
  lane.give(level.address + (within[2] * level.height + within[1]) * level.row_bytes + within[0]);
  lane.give(inside || (policy == OutOfRange::clamp && last[0] >= 0) ? 1 : 0, 1);
}

constexpr Opcode locate_step{"suld", "", "", "", Cost::texture, rare_handler<in_each_lane<locate>>};

void expand_access(Operation written, Expansion& code) {
  const std::vector<Operand> at = coordinates_in(written, code);
  const Operand address = code.temporary(Width::double_word);
  const Operand usable = code.temporary(Width::predicate);
  code.add(locate_step, {address, usable},
           {written.sources[0], at[1], at[2], Geometry::of(written).is_layered ? at[0] : at[3]});

  for (const Operand& result : written.results) {
    code.move(result, Operand::immediate(0, result.width));
  }
  std::vector<Operand> sources(written.sources.begin() + written.list_lengths[0],
                               written.sources.end());
  sources[0] = address;
  Operation& access =
      code.add(written.is("suld") ? "ld.global.b32" : "st.global.b32", written.results, sources);
  access.guard = usable;
  access.mode.type = written.mode.type;
  access.mode.vector = written.mode.vector;
  if (!written.is("sured")) return;
  access.effect = Effect::reduction;
  access.mode.ordering = simt::Ordering::relaxed;
  access.mode.atomic = written.mode.atomic;
}

void query(const Lane& lane) {
  const Texture& texture = texture_of(lane);
  const Texture::Level& level =
      texture.levels[std::min<u64>(static_cast<u32>(lane.source(1)), texture.levels.size() - 1)];
  const auto mode = [&](unsigned axis) {
    constexpr std::array<u64, 4> numbers{0, 3, 1, 4};  // PTX has an order of its own
    return numbers[static_cast<std::size_t>(texture.address_modes[axis])];
  };
  const std::array<u64, 10> answers{level.width,
                                    level.height,
                                    level.depth,
                                    level.depth,
                                    texture.levels.size(),
                                    texture.normalised_coordinates,
                                    texture.linear_filter,
                                    mode(0),
                                    mode(1),
                                    mode(2)};
  lane.give(answers[lane.instruction.mode.variant]);
}

constexpr auto answer = rare_handler<in_each_lane<query>>;
constexpr std::string_view data = "b8|b16|b32|b64";

constexpr auto rows = std::to_array<Opcode>({
    expanded("suld", "trap|clamp|zero b 1d|2d|3d|a1d|a2d ca|cg|cs|cv? v2|v4?", data, "={T} [*]",
             expand_access),
    expanded("sust", "trap|clamp|zero b 1d|2d|3d|a1d|a2d wb|cg|cs|wt? v2|v4?", data, "[*] {T}",
             expand_access),
    {"sured", "trap|clamp|zero b add|min|max|and|or 1d|2d|3d", "u32|u64|s32|s64|b32", "[*] T",
     Cost::memory, nullptr, Effect::reduction, expand_access},
    {"txq",
     "width|height|depth|array_size|num_mipmap_levels|normalized_coords|filter_mode|addr_mode_0|"
     "addr_mode_1|addr_mode_2",
     "b32", "=T []", Cost::match, answer},
    {"txq", "width|height|depth level", "b32", "=T [] s32", Cost::match, answer},
    {"suq", "width|height|depth|array_size", "b32", "=T []", Cost::match, answer},
});

}  // namespace
}  // namespace surfaces

std::span<const Opcode> surface_opcodes() { return surfaces::rows; }

}  // namespace uvasim::ptx
