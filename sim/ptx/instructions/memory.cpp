#include <algorithm>
#include <array>
#include <cstring>
#include <deque>

#include "sim/ptx/instructions/direct_accesses.hpp"
#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/instructions/memory_shapes.hpp"
#include "sim/ptx/instructions/own_memory.hpp"
#include "sim/ptx/instructions/selectors.hpp"

namespace uvasim::ptx {
namespace memory {
namespace {

// As Shape does, for any other shape, with registers wider than their elements or signs to extend.

void pack_register(const Context& context, Location from, LaneMask lanes, const Mode& mode,
                   std::byte* packed) {
  for_each_bit(lanes, [&](unsigned lane) {
    const u64 value = read_lane(context, from, lane);
    std::memcpy(packed + std::size_t{lane} * mode.lane_bytes(), &value, bytes_of(mode.type));
  });
}

void pack_any(const Instruction& instruction, Context& context, LaneMask lanes) {
  const Mode& mode = instruction.mode;
  simt::MemoryAccess& access = *context.access;
  const Location* source = &instruction.sources[1];
  const auto pack_into = [&](std::byte* packed) {
    for (unsigned part = 0; part < mode.vector; ++part) {
      pack_register(context, *source++, lanes, mode,
                    packed + std::size_t{part} * bytes_of(mode.type));
    }
  };
  if (mode.atomic.op == simt::AtomicOp::compare_and_swap) pack_into(access.fill_expected());
  pack_into(access.data.data());
}

void unpack_any(const Instruction& instruction, Context& context, LaneMask lanes) {
  const Type type = instruction.mode.type;
  for_each_bit(lanes, [&](unsigned lane) {
    for (unsigned part = 0; part < instruction.mode.vector; ++part) {
      u64 value = 0;
      std::memcpy(&value, context.access->data_of(lane) + std::size_t{part} * bytes_of(type),
                  bytes_of(type));
      write_lane(context, instruction.results[part], lane, extend(value, type));
    }
  });
}

void pack_nothing(const Instruction& /*instruction*/, Context& /*context*/, LaneMask /*lanes*/) {}

constexpr simt::AccessKind kind_of(Effect effect) {
  return static_cast<simt::AccessKind>(static_cast<int>(effect) - static_cast<int>(Effect::load));
}
static_assert(kind_of(Effect::atomic) == simt::AccessKind::atomic &&
              kind_of(Effect::prefetch) == simt::AccessKind::prefetch);

template <Handler Pack>
void begin(const Instruction& instruction, Context& context, LaneMask lanes) {
  const Mode& mode = instruction.mode;
  simt::MemoryAccess& access = *context.access;
  access.space = simt::Space::global;
  access.kind = kind_of(instruction.effect);
  access.ordering = mode.ordering;
  access.scope = mode.scope;
  access.bypasses_l1 = mode.bypasses_l1;
  access.lane_bytes =
      static_cast<u8>(instruction.effect == Effect::prefetch ? 1 : mode.lane_bytes());
  access.atomic = mode.atomic;
  access.copies = {};
  access.lanes = lanes;
  compute_addresses(instruction, context, lanes, access.addresses);
  u64 bits = 0;
  for (const u64 address : access.addresses) bits |= address;
  if ((bits & (access.lane_bytes - 1U)) != 0) {
    find_fault(instruction, lanes, access.addresses, ~u64{0});
  }
  Pack(instruction, context, lanes);
  if (mode.space != StateSpace::global) access_own_memory(instruction, context);
}

void access_any_at_once(const Instruction& instruction, Context& context, LaneMask lanes) {
  simt::MemoryAccess access;
  Context inner = context;
  inner.access = &access;
  (instruction.effect == Effect::load ? begin<pack_nothing> : begin<pack_any>)(instruction, inner,
                                                                               lanes);
  if (instruction.mode.space != StateSpace::shared || context.observer == nullptr) return;
  PerLane<u32> offsets;
  std::ranges::copy(access.addresses, offsets.begin());
  context.observer->on_shared_access({instruction.index, offsets, lanes, access.lane_bytes,
                                      instruction.effect >= Effect::atomic,
                                      instruction.effect == Effect::store});
}

Handlers for_any_shape(const Operation& operation) {
  if (!operation.is_event()) return {access_any_at_once, unpack_any};
  return {writes_memory(operation.effect) ? begin<pack_any> : vectorised<begin<pack_nothing>>(),
          unpack_any};
}

template <class Element, unsigned Count>
Handlers for_shape(const Operation& operation) {
  using Data = Shape<Element, Count>;
  const bool loads = operation.effect == Effect::load;
  if (operation.is_event()) {
    Handlers handlers{loads ? vectorised<begin<pack_nothing>>() : vectorised<begin<Data::pack>>(),
                      vectorised<Data::unpack>()};
    if (operation.mode.space != StateSpace::local && operation.effect <= Effect::store &&
        operation.mode.ordering == simt::Ordering::weak &&
        operation.sources[0].width == Width::double_word) {
      using Direct = DirectAccesses<Element, Count>;
      handlers.direct = loads ? shortcut<Direct::load>() : shortcut<Direct::store>();
    }
    return handlers;
  }
  const StateSpace space = operation.mode.space;
  if (space == StateSpace::shared && operation.effect == Effect::store) {
    return {vectorised<Data::store_at_once>()};
  }
  if (loads && (space == StateSpace::shared || space == StateSpace::constant)) {
    return {vectorised<Data::load_at_once>()};
  }
  return {access_any_at_once, vectorised<Data::unpack>()};
}

Handlers select(const Operation& operation) {
  const Mode& mode = operation.mode;
  const auto fits = [&](const Operand& operand) { return operand.width == width_of(mode.type); };
  const bool extends_sign = is_signed(mode.type) && bytes_of(mode.type) < 4;
  if (operation.effect == Effect::prefetch || operation.has("cas") || extends_sign ||
      !std::ranges::all_of(operation.results, fits) ||
      !std::all_of(operation.sources.begin() + 1, operation.sources.end(), fits)) {
    return for_any_shape(operation);
  }
  const auto is = [&](unsigned bytes, unsigned count) {
    return bytes_of(mode.type) == bytes && mode.vector == count;
  };
  if (is(1, 1)) return for_shape<u8, 1>(operation);
  if (is(2, 1)) return for_shape<u16, 1>(operation);
  if (is(4, 1)) return for_shape<u32, 1>(operation);
  if (is(4, 2)) return for_shape<u32, 2>(operation);
  if (is(4, 4)) return for_shape<u32, 4>(operation);
  if (is(8, 1)) return for_shape<u64, 1>(operation);
  if (is(8, 2)) return for_shape<u64, 2>(operation);
  return for_any_shape(operation);
}

constexpr std::string_view data = "b8|b16|b32|b64|u8|u16|u32|u64|s8|s16|s32|s64|f32|f64";

// Of the cache operators and hints, only .cg and .cv have an effect.
constexpr auto rows = std::to_array<Opcode>({
    {"ld",
     "weak|volatile|relaxed|acquire? mmio? cta|cluster|gpu|sys? "
     "global|shared|shared::cta|shared::cluster|local|const|param|param::entry|param::func? v2|v4? "
     "ca|cg|cs|lu|cv? nc? "
     "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate? "
     "L2::evict_normal|L2::evict_first|L2::evict_last? L2::cache_hint? L2::64B|L2::128B|L2::256B?",
     data, "={T} [] hint", Cost::memory, select, Effect::load},
    {"ld",
     "weak|volatile|relaxed|acquire? mmio? cta|cluster|gpu|sys? "
     "global|shared|shared::cta|shared::cluster|local|const|param? ca|cg|cs|lu|cv? nc?",
     "b128", "={T} []", Cost::memory, select, Effect::load},
    {"st",
     "weak|volatile|relaxed|release? mmio? cta|cluster|gpu|sys? "
     "global|shared|shared::cta|shared::cluster|local|param? wb|cg|cs|wt?",
     "b128", "[] {T}", Cost::memory, select, Effect::store},
    {"ldu", "global? v2|v4?", data, "={T} []", Cost::memory, select, Effect::load},
    {"st",
     "weak|volatile|relaxed|release? mmio? cta|cluster|gpu|sys? "
     "global|shared|shared::cta|shared::cluster|local|param|param::func? v2|v4? wb|cg|cs|wt? "
     "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate? "
     "L2::evict_normal|L2::evict_first|L2::evict_last? L2::cache_hint?",
     data, "[] {T} hint", Cost::memory, select, Effect::store},
    {"prefetch", "L1|L2|L2::evict_last|L2::evict_normal global|local?", "", "[]", Cost::memory,
     select, Effect::prefetch},
    {"prefetchu", "L1", "", "[]", Cost::memory, select, Effect::prefetch},
});

constexpr std::string_view atomic_qualifiers =
    " relaxed|acquire|release|acq_rel? cta|cluster|gpu|sys? "
    "global|shared|shared::cta|shared::cluster? "
    "L2::cache_hint?";

std::vector<Opcode> with_atomics(std::vector<Opcode> all) {
  static std::deque<std::string> patterns;
  const auto add_atom = [&](std::string own, std::string_view types, std::string_view operands) {
    patterns.push_back(own.append(atomic_qualifiers));
    all.push_back({"atom", patterns.back(), types, operands, Cost::memory, select, Effect::atomic});
  };
  const auto add_atom_and_red = [&](const std::string& own, std::string_view types) {
    add_atom(own, types, "={T} [] {T} hint");
    all.push_back(
        {"red", patterns.back(), types, "[] {T} hint", Cost::memory, select, Effect::reduction});
  };
  add_atom_and_red("and|or|xor", "b32|b64");
  add_atom_and_red("add", "u32|s32|u64|s64|f32|f64");
  add_atom_and_red("inc|dec", "u32");
  add_atom_and_red("min|max", "u32|s32|u64|s64");
  add_atom_and_red("add noftz", "f16|f16x2|bf16|bf16x2");
  add_atom_and_red("add|min|max noftz v2|v4", "f16|f16x2|bf16|bf16x2");
  add_atom_and_red("add v2|v4", "f32");
  add_atom("exch", "b32|b64|b128", "={T} [] {T} hint");
  add_atom("cas", "b16|b32|b64|b128", "={T} [] {T} {T}");
  return all;
}

}  // namespace
}  // namespace memory

std::span<const Opcode> memory_opcodes() {
  static const auto all = memory::with_atomics({memory::rows.begin(), memory::rows.end()});
  return all;
}

}  // namespace uvasim::ptx
