#include <array>

#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/instructions/selectors.hpp"
#include "sim/ptx/operations/expansion.hpp"

namespace uvasim::ptx {
namespace moves {
namespace {

struct Copy {
  template <class T>
  static T of(T a) {
    return a;
  }
};

void copy_predicate(const Instruction& instruction, Context& context, LaneMask lanes) {
  write_predicate(context, instruction.results[0], lanes,
                  read_predicate(context, instruction.sources[0]));
}

/// Moves an address into or out of a window, or finds a variable in a stack frame.
template <class To>
void add_offset(const Instruction& instruction, Context& context, LaneMask lanes) {
  const Lanes<u64> base(context, instruction.sources[0]);
  const u64 offset = instruction.offset;
  write_own_lanes(context, instruction.results[0], lanes,
                  [=](unsigned lane) { return static_cast<To>(base[lane] + offset); });
}

u64 join_words(u32 low, u32 high) { return u64{high} << 32 | low; }

void split_words(const Instruction& instruction, Context& context, LaneMask lanes) {
  const Lanes<u64> whole(context, instruction.sources[0]);
  for (const unsigned half : {0U, 1U}) {
    write_own_lanes(context, instruction.results[half], lanes,
                    [=](unsigned lane) { return static_cast<u32>(whole[lane] >> 32 * half); });
  }
}

u32 join_halves(u32 low, u32 high) { return high << 16 | (low & 0xFFFF); }

void split_halves(const Instruction& instruction, Context& context, LaneMask lanes) {
  const Lanes<u32> whole(context, instruction.sources[0]);
  // The low half keeps all the bits, so the source is as it was even if that is its register.
  write_own_lanes(context, instruction.results[0], lanes,
                  [&](unsigned lane) { return whole[lane]; });
  write_own_lanes(context, instruction.results[1], lanes,
                  [&](unsigned lane) { return whole[lane] >> 16; });
}

/// Packs or unpacks parts of any size.
void regroup(const Instruction& instruction, Context& context, LaneMask lanes) {
  const unsigned source_bits = bits_of(instruction.mode.type) / instruction.source_count;
  const unsigned result_bits = bits_of(instruction.mode.type) / instruction.result_count;
  for_each_bit(lanes, [&](unsigned lane) {
    u64 whole = 0;
    for (unsigned part = 0; part < instruction.source_count; ++part) {
      const u64 value = read_lane(context, instruction.sources[part], lane);
      whole |= (value & ~u64{0} >> (64 - source_bits)) << part * source_bits;
    }
    for (unsigned part = 0; part < instruction.result_count; ++part) {
      write_lane(context, instruction.results[part], lane, whole >> part * result_bits);
    }
  });
}

Handlers select_move(const Operation& move) {
  const std::size_t operands = move.results.size() + move.sources.size();
  if (operands == 3 && bytes_of(move.mode.type) == 8) {
    return move.sources.size() == 2 ? fast<join_words>(move) : fast_handler<split_words>(move);
  }
  const auto is_word = [](const Operand& operand) { return operand.width == Width::word; };
  if (operands == 3 && bytes_of(move.mode.type) == 4 &&
      std::ranges::all_of(move.results, is_word) && std::ranges::all_of(move.sources, is_word)) {
    return move.sources.size() == 2 ? fast<join_halves>(move) : fast_handler<split_halves>(move);
  }
  if (operands > 2) return {regroup};
  if (move.mode.type == Type::pred) return {copy_predicate};
  if (move.results[0].width != move.sources[0].width) return {add_offset<u32>};
  return move.offset != 0 ? fast_handler<add_offset<u64>>(move) : fast_typed<Copy, Words>(move);
}

bool is_in_space(const Mode& mode, u64 address) {
  const StateSpace space = space_of_address(address);
  constexpr unsigned of_cluster = 3;  // among the modifiers
  if (space == StateSpace::shared && mode.variant != of_cluster &&
      simt::peer_of(static_cast<u32>(address)))
    return false;
  // A kernel's parameters also count as global memory.
  return space == mode.space || (space == StateSpace::param && mode.space == StateSpace::global);
}

void do_nothing(const Instruction& /*instruction*/, Context& /*context*/, LaneMask /*lanes*/) {}

constexpr auto nothing = rare_handler<do_nothing>;

void move_vector(Operation written, Expansion& code) {
  const std::string_view move = bytes_of(written.mode.type) == 8 ? "mov.b64" : "mov.b32";
  for (Operand& source : written.sources) source = code.compute(move, {source});  // they may swap
  for (std::size_t part = 0; part < written.results.size(); ++part) {
    code.add(move, {written.results[part]}, {written.sources[part]});
  }
}

void give_zero(Operation written, Expansion& code) {
  code.move(written.results[0], Operand::immediate(0, written.results[0].width));
}

constexpr auto rows = std::to_array<Opcode>({
    {"mov", "", "b16|b32|b64", "=<T> <T>", Cost::move, select_move},
    {"mov", "", "pred|u16|u32|u64|s16|s32|s64|f32|f64", "=T T", Cost::move, select_move},
    expanded("mov", "", "b128", "={T} {T}", move_vector),
    expanded("mov", "v2|v4", "b16|b32|b64|u16|u32|u64|s16|s32|s64|f32|f64", "={T} {T}",
             move_vector),
    {"cvta", "global|shared|shared::cta|shared::cluster|local|const|param|param::entry to?", "u64",
     "=T T", Cost::move, select_move},
    {"isspacep", "global|shared|shared::cta|shared::cluster|local|const|param|param::entry", "",
     "=pred u64", Cost::compare, rare<is_in_space>},
    // A kernel never starts before the one that it depends on has ended.
    {"griddepcontrol", "wait|launch_dependents", "", "", Cost::move, nothing},
    {"pmevent", "mask?", "", "u32", Cost::move, nothing},

    // Caches take no advice.
    {"applypriority", "global? L2::evict_normal", "", "[] u32", Cost::move, nothing},
    {"discard", "global? L2", "", "[] u32", Cost::move, nothing},
    expanded("createpolicy",
             "fractional L2::evict_last|L2::evict_normal|L2::evict_first|L2::evict_unchanged "
             "L2::evict_first|L2::evict_unchanged?",
             "b64", "=T f32?", give_zero),
    expanded("createpolicy",
             "range global? L2::evict_last|L2::evict_normal|L2::evict_first|L2::evict_unchanged "
             "L2::evict_first|L2::evict_unchanged?",
             "b64", "=T [] u32 u32", give_zero),
    expanded("createpolicy", "cvt L2", "b64", "=T T", give_zero),

    // Every proxy sees the same memory.
    {"fence", "proxy alias|async global|shared::cta|shared::cluster?", "", "", Cost::move, nothing,
     Effect::service},
    {"fence",
     "proxy async::generic acquire|release "
     "sync_restrict::shared::cta|sync_restrict::shared::cluster cluster",
     "", "", Cost::move, nothing, Effect::service},
    {"fence", "mbarrier_init release cluster", "", "", Cost::move, nothing, Effect::service},
    {"membar", "proxy alias", "", "", Cost::move, nothing, Effect::service},
});

}  // namespace
}  // namespace moves

std::span<const Opcode> move_opcodes() { return moves::rows; }

}  // namespace uvasim::ptx
