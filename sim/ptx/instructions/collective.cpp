#include <array>

#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/instructions/selectors.hpp"

namespace uvasim::ptx {
namespace collective {
namespace {

/// Calls `visit(members)` for each group of `lanes` that names the same members.
template <class Visit>
void for_each_group(const Instruction& instruction, const Context& context, LaneMask lanes,
                    Visit visit) {
  if (instruction.effect == Effect::none) return visit(lanes);  // the forms from before .sync
  const Lanes<u32> named(context, instruction.sources[instruction.source_count - 1U]);
  while (lanes != 0) {
    const auto first = first_lane(lanes);
    const LaneMask members = (named[first] | lane_bits[first]) & lanes;
    visit(members);
    lanes &= ~members;
  }
}

void broadcast(const Context& context, Location at, LaneMask lanes, u32 value) {
  write_lanes(context, at, lanes, [value](unsigned /*lane*/) { return value; });
}

enum class Shuffle : std::uint8_t { up, down, butterfly, index };

template <Shuffle Kind>
void shuffle(const Instruction& instruction, Context& context, LaneMask lanes) {
  const Lanes<u32> value(context, instruction.sources[0]);
  const Lanes<s32> distance(context, instruction.sources[1]);
  const Lanes<s32> control(context, instruction.sources[2]);
  alignas(64) PerLane<u32> from;
  LaneMask in_range = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const auto self = static_cast<s32>(lane);
    const s32 step = distance[lane] & 31;
    const s32 segment = control[lane] >> 8 & 31;
    const s32 bound = (self & segment) | (control[lane] & 31 & ~segment);
    const s32 other = Kind == Shuffle::up          ? self - step
                      : Kind == Shuffle::down      ? self + step
                      : Kind == Shuffle::butterfly ? self ^ step
                                                   : (self & segment) | (step & ~segment);
    const s32 margin = Kind == Shuffle::up ? other - bound : bound - other;
    const s32 beyond = margin >> 31;  // all ones, without a branch for the vectoriser to trip on
    from[lane] = static_cast<u32>(blend(beyond, self, other));
    in_range |= lane_bits[lane] & ~static_cast<u32>(beyond);
  }
  write_lanes(context, instruction.results[0], lanes,
              [&](unsigned lane) { return value[from[lane]]; });
  write_predicate(context, instruction.results[1], lanes, in_range);
}

Handlers select_shuffle(const Operation& operation) {
  constexpr std::array kinds{
      fast_handler<shuffle<Shuffle::up>>, fast_handler<shuffle<Shuffle::down>>,
      fast_handler<shuffle<Shuffle::butterfly>>, fast_handler<shuffle<Shuffle::index>>};
  return kinds.at(operation.mode.variant)(operation);
}

void vote(const Instruction& instruction, Context& context, LaneMask lanes) {
  const LaneMask votes = read_predicate(context, instruction.sources[0]);
  for_each_group(instruction, context, lanes, [&](LaneMask members) {
    const LaneMask ayes = votes & members;
    if (instruction.mode.type != Type::pred) {
      return broadcast(context, instruction.results[0], members, ayes);
    }
    const std::array<bool, 3> outcomes{ayes == members, ayes != 0, ayes == members || ayes == 0};
    write_predicate(context, instruction.results[0], members,
                    ones_if<LaneMask>(outcomes[instruction.mode.variant]));
  });
}

template <class T>
void match(const Instruction& instruction, Context& context, LaneMask lanes) {
  const Lanes<T> values(context, instruction.sources[0]);
  const bool wants_all = instruction.mode.variant == 1;
  PerLane<LaneMask> results{};
  LaneMask unanimous = 0;
  for_each_group(instruction, context, lanes, [&](LaneMask members) {
    for_each_bit(members, [&](unsigned lane) {
      const LaneMask peers = lanes_like(values, lane) & members;
      if (peers == members) unanimous |= members;
      results[lane] = wants_all && peers != members ? 0 : peers;
    });
  });
  write_lanes(context, instruction.results[0], lanes, [&](unsigned lane) { return results[lane]; });
  write_predicate(context, instruction.results[1], lanes, unanimous);
}

Handlers select_match(const Operation& operation) {
  return for_type(Words(), operation.mode.type,
                  [&]<class T>(T) { return fast_handler<match<T>>(operation); });
}

void reduce(const Instruction& instruction, Context& context, LaneMask lanes) {
  const Lanes<u32> values(context, instruction.sources[0]);
  const u32 flip = is_signed(instruction.mode.type) ? 1U << 31 : 0;  // to order them as unsigned
  const auto join = [&](u32 a, u32 b) {
    const bool less = (a ^ flip) < (b ^ flip);
    return std::array{
        a + b, less ? a : b, less ? b : a, a & b, a | b, a ^ b}[instruction.mode.variant];
  };
  for_each_group(instruction, context, lanes, [&](LaneMask members) {
    u32 total = values[first_lane(members)];
    for_each_bit(members & (members - 1),
                 [&](unsigned lane) { total = join(total, values[lane]); });
    broadcast(context, instruction.results[0], members, total);
  });
}

void elect(const Instruction& instruction, Context& context, LaneMask lanes) {
  for_each_group(instruction, context, lanes, [&](LaneMask members) {
    const auto leader = first_lane(members);
    broadcast(context, instruction.results[0], members, leader);
    write_predicate(context, instruction.results[1], members, lane_bits[leader]);
  });
}

void read_active_mask(const Instruction& instruction, Context& context, LaneMask lanes) {
  broadcast(context, instruction.results[0], lanes, lanes);
}

/// The Warp has already brought the members together.
void meet(const Instruction& instruction, Context& context, LaneMask lanes) {
  if (context.observer == nullptr) return;
  for_each_group(instruction, context, lanes,
                 [&](LaneMask members) { context.observer->on_warp_barrier(members); });
}

constexpr Effect waits = Effect::collective;

constexpr auto rows = std::to_array<Opcode>({
    {"shfl", "up|down|bfly|idx sync", "b32", "=T|pred T T T b32", Cost::shuffle, select_shuffle,
     waits},
    {"shfl", "up|down|bfly|idx", "b32", "=T|pred T T T", Cost::shuffle, select_shuffle},
    {"vote", "all|any|uni sync", "pred", "=T pred b32", Cost::vote, rare_handler<vote>, waits},
    {"vote", "all|any|uni", "pred", "=T pred", Cost::vote, rare_handler<vote>},
    {"vote", "ballot sync", "b32", "=T pred b32", Cost::vote, rare_handler<vote>, waits},
    {"vote", "ballot", "b32", "=T pred", Cost::vote, rare_handler<vote>},
    {"match", "any|all sync", "b32|b64", "=b32|pred T b32", Cost::match, select_match, waits},
    {"redux", "add|min|max|and|or|xor sync", "u32|s32|b32", "=T T b32", Cost::shuffle,
     rare_handler<reduce>, waits},
    {"elect", "sync", "", "=b32|pred b32", Cost::vote, rare_handler<elect>, waits},
    {"activemask", "", "b32", "=T", Cost::vote, rare_handler<read_active_mask>},
    {"bar", "warp sync", "", "b32", Cost::vote, rare_handler<meet>, Effect::warp_barrier},
});

}  // namespace
}  // namespace collective

std::span<const Opcode> collective_opcodes() { return collective::rows; }

}  // namespace uvasim::ptx
