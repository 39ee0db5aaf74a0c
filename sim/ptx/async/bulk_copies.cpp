// The instructions that start bulk copies, wait for them, and build tensor maps.

#include <fmt/core.h>

#include <array>
#include <cstddef>

#include "sim/ptx/async/team.hpp"
#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/instructions/selectors.hpp"
#include "sim/ptx/operations/expansion.hpp"

namespace uvasim::ptx {
namespace bulk_instructions {
namespace {

using Route = BulkOrder::Route;
using Kind = simt::Signal::Kind;

/// The sources of a copy, whatever its form. An address is a base and an offset.
// clang-format off
enum Source : u8 { far_end, near_end = 2, mbarrier = 4, size = 6, multicast, shifts, coordinates = shifts + 3 };
// clang-format on
/// What its `offset` holds.
enum Flag : u8 { is_multicast = 1, is_reduction = 2, is_of_tensor = 4, is_of_pixels = 8 };

void start_copies(const Instruction& instruction, Context& context, LaneMask lanes) {
  const u64 flags = instruction.offset;
  const auto route = static_cast<Route>(instruction.mode.variant);
  for_each_bit(lanes, [&](unsigned index) {
    const Lane lane{instruction, context, index};
    const auto address = [&](Source at) { return lane.source(at) + lane.source(at + 1U); };
    BulkOrder order{route,
                    route == Route::to_peer ? static_cast<u32>(address(far_end)) : address(far_end),
                    static_cast<u32>(address(near_end)), static_cast<u32>(lane.source(size)),
                    static_cast<u32>(address(mbarrier))};
    if ((flags & is_multicast) != 0) order.multicast = static_cast<u16>(lane.source(multicast));
    if ((flags & is_reduction) != 0) order.reduction = instruction.mode.atomic;
    if ((flags & is_of_tensor) != 0) {
      BoxPlace box{static_cast<unsigned>(instruction.lists->sources.size() - coordinates),
                   (flags & is_of_pixels) != 0};
      for (unsigned axis = 0; axis < box.rank; ++axis)
        box.start.at(axis) = static_cast<s32>(lane.source(coordinates + axis));
      for (unsigned axis = 0; axis < box.shifts.size(); ++axis)
        box.shifts.at(axis) = static_cast<u16>(lane.source(shifts + axis));
      order.box = box;
    }
    context.memory->team->copies.add(instruction, context, index, order);
  });
  *context.signal = {Kind::copies,
                     {.joins = route == Route::store},
                     static_cast<u32>(std::popcount(lanes)),
                     (flags & is_of_tensor) != 0};
}

constexpr Opcode copy_start{"cp",          "", "", "", Cost::service, rare_handler<start_copies>,
                            Effect::signal};

template <Route Way>
void expand_copy(Operation written, Expansion& code) {
  std::vector<Operand> sources(coordinates);
  auto next = written.sources.begin();
  const auto take = [&](std::size_t place, std::size_t count) {
    if (written.sources.end() - next < static_cast<std::ptrdiff_t>(count))
      code.fail("an operand is missing");
    sources.resize(std::max(sources.size(), place + count));
    for (; count > 0; --count) sources[place++] = *next++;
  };
  const bool of_tensor = written.has("tensor");
  const unsigned rank = of_tensor ? written.choice_among({"1d", "2d", "3d", "4d", "5d"}) + 1U : 0;
  if (of_tensor && written.list_lengths[0] != rank)
    code.fail(fmt::format("this takes {} coordinates, not {}", rank, written.list_lengths[0]));

  if (Way == Route::load) take(near_end, 2);
  take(far_end, 2);
  take(coordinates, rank);
  if (Way == Route::store || Way == Route::to_peer) take(near_end, 2);
  if (!of_tensor) take(size, 1);
  if (Way == Route::load || Way == Route::to_peer) take(mbarrier, 2);
  if (written.has("im2col")) {
    if (written.list_lengths[1] != rank - 2)
      code.fail(fmt::format("this takes {} offsets", rank - 2));
    take(shifts, rank - 2);
  }
  if (written.has("multicast::cluster")) take(multicast, 1);

  Operation& start = code.add(copy_start, {}, std::move(sources));
  start.mode.variant = static_cast<u8>(Way);
  start.mode.ordering = simt::Ordering::release;
  start.mode.type = Type::b128;
  if (start.mode.atomic.type == simt::AtomicType::f32)
    start.mode.atomic.type = simt::AtomicType::f32_with_subnormals;
  start.offset = (written.has("multicast::cluster") ? is_multicast : 0) |
                 (written.has("reduce") ? is_reduction : 0) | (of_tensor ? is_of_tensor : 0) |
                 (written.has("im2col") || written.has("im2col_no_offs") ? is_of_pixels : 0);
}

template <Kind Awaited, bool Commits>
void order_groups(const Instruction& instruction, Context& context, LaneMask /*lanes*/) {
  const auto spared =
      static_cast<u8>(std::min(Lanes<u32>(context, instruction.sources[0])[0], 255U));
  *context.signal = {Awaited, {.commits = Commits, .waits = !Commits, .spared = spared}};
}

void forget_maps(const Instruction& /*instruction*/, Context& context, LaneMask /*lanes*/) {
  context.memory->team->copies.forget_maps();
}
constexpr Opcode map_fence{"fence",       "", "", "", Cost::control, rare_handler<forget_maps>,
                           Effect::signal};

void expand_map_fence(Operation written, Expansion& code) {
  if (written.has("acquire")) {
    code.add(map_fence, {}, {});
  } else {
    code.add(written.has("cta") ? "fence.cta" : "fence.gpu", {}, {});
  }
}

/// A store to that field of our layout.
void expand_replacement(Operation written, Expansion& code) {
  struct Field {
    std::string_view name;
    std::size_t offset;
    std::size_t count;
    unsigned bytes;
    bool is_less_one;
  };
  constexpr unsigned dimensions = TensorMap::max_rank;
  static constexpr auto fields = std::to_array<Field>({
      {"global_address", offsetof(TensorMap, address), 1, 8, false},
      {"global_stride", offsetof(TensorMap, strides), dimensions - 1, 8, false},
      {"global_dim", offsetof(TensorMap, last_index), dimensions, 4, true},
      {"box_dim", offsetof(TensorMap, last_in_box), dimensions, 1, true},
      {"element_stride", offsetof(TensorMap, skipped), dimensions, 1, true},
      {"rank", offsetof(TensorMap, last_dimension), 1, 1, false},
      {"elemtype", offsetof(TensorMap, element), 1, 1, false},
      {"interleave_layout", offsetof(TensorMap, interleave), 1, 1, false},
      {"swizzle_mode", offsetof(TensorMap, swizzle), 1, 1, false},
      {"fill_mode", offsetof(TensorMap, fills_nan), 1, 1, false},
  });
  const Field& field =
      *std::ranges::find_if(fields, [&](const Field& each) { return written.has(each.name); });
  const Operand place = field.count > 1 ? written.sources[1] : Operand::word(0);
  if (!place.is_immediate() || place.value >= field.count)
    code.fail(fmt::format("the dimension must be a constant below {}", field.count));
  Operand value = written.sources.back();
  if (field.is_less_one) value = code.compute("sub.u32", {value, Operand::word(1)});
  Operation& write = code.add(field.bytes == 8   ? "st.b64"
                              : field.bytes == 4 ? "st.b32"
                                                 : "st.b8",
                              {}, {written.sources[0], value});
  write.mode.space = written.mode.space;
  write.offset = written.offset + field.offset + place.value * field.bytes;
}

/// Each lane copies a word.
void expand_map_copy(Operation written, Expansion& code) {
  const auto own_word = [&](Operand base) {
    if (base.width == Width::word) base = code.compute("cvt.u64.u32", {base});
    return code.compute("mad.wide.u32", {Operand::of(Special::laneid), Operand::word(4), base});
  };
  const std::vector<Operand>& in = written.sources;
  const Operand word = code.temporary(Width::word);
  code.add("bar.warp.sync", {}, {Operand::word(simt::all_lanes)});
  code.add("ld.shared.b32", {word}, {own_word(in[2])}).offset = in[3].value;
  code.add("st.global.b32", {}, {own_word(in[0]), word}).offset = in[1].value;
  code.add("bar.warp.sync", {}, {Operand::word(simt::all_lanes)});
  expand_map_fence(std::move(written), code);
}

void expand_to_nothing(Operation /*written*/, Expansion& code) { code.add("pmevent", {}, {}); }

/// Its effect makes the decoder read the operation and its type.
template <Route Way>
constexpr Opcode reduction(std::string_view modifiers, std::string_view types,
                           std::string_view operands) {
  return {"cp",    modifiers,         types,           operands, Cost::memory,
          nullptr, Effect::reduction, expand_copy<Way>};
}

// clang-format off
constexpr auto rows = std::to_array<Opcode>({
    expanded("cp", "async bulk shared::cta|shared::cluster global mbarrier::complete_tx::bytes "
             "multicast::cluster? L2::cache_hint?", "", "[shared] [global] u32 [shared] mask hint",
             expand_copy<Route::load>),
    expanded("cp", "async bulk global shared::cta bulk_group L2::cache_hint?", "",
             "[global] [shared] u32 hint", expand_copy<Route::store>),
    expanded("cp", "async bulk shared::cluster shared::cta mbarrier::complete_tx::bytes", "",
             "[shared] [shared] u32 [shared]", expand_copy<Route::to_peer>),
    expanded("cp", "async bulk prefetch L2 global L2::cache_hint?", "", "[global] u32 hint",
             expand_copy<Route::prefetch>),
    reduction<Route::store>(
        "reduce async bulk global shared::cta bulk_group add|min|max|inc|dec|and|or|xor noftz? "
        "L2::cache_hint?", "b32|u32|s32|b64|u64|s64|f16|bf16|f32|f64", "[global] [shared] u32 hint"),
    reduction<Route::to_peer>(
        "reduce async bulk shared::cluster shared::cta mbarrier::complete_tx::bytes "
        "add|min|max|inc|dec|and|or|xor", "b32|u32|s32|u64", "[shared] [shared] u32 [shared]"),

    expanded("cp", "async bulk tensor 1d|2d|3d|4d|5d shared::cta|shared::cluster global tile? "
             "mbarrier::complete_tx::bytes multicast::cluster? L2::cache_hint?", "",
             "[shared] [map] [shared] mask hint", expand_copy<Route::load>),
    expanded("cp", "async bulk tensor 3d|4d|5d shared::cta|shared::cluster global im2col "
             "mbarrier::complete_tx::bytes multicast::cluster? L2::cache_hint?", "",
             "[shared] [map] [shared] halves mask hint", expand_copy<Route::load>),
    expanded("cp", "async bulk tensor 1d|2d|3d|4d|5d global shared::cta tile|im2col_no_offs? "
             "bulk_group L2::cache_hint?", "", "[map] [shared] hint", expand_copy<Route::store>),
    reduction<Route::store>(
        "reduce async bulk tensor 1d|2d|3d|4d|5d global shared::cta add|min|max|inc|dec|and|or|xor "
        "tile|im2col_no_offs? bulk_group L2::cache_hint?", "", "[map] [shared] hint"),
    expanded("cp", "async bulk prefetch tensor 1d|2d|3d|4d|5d L2 global tile? L2::cache_hint?", "",
             "[map] hint", expand_copy<Route::prefetch>),
    expanded("cp", "async bulk prefetch tensor 3d|4d|5d L2 global im2col L2::cache_hint?", "",
             "[map] halves hint", expand_copy<Route::prefetch>),

    {"cp", "async bulk commit_group", "", "", Cost::control,
     rare_handler<order_groups<Kind::copy_groups, true>>, Effect::signal},
    {"cp", "async bulk wait_group", "", "u32", Cost::control,
     rare_handler<order_groups<Kind::copy_groups, false>>, Effect::signal},
    {"cp", "async bulk wait_group read", "", "u32", Cost::control,
     rare_handler<order_groups<Kind::copy_reads, false>>, Effect::signal},

    expanded("tensormap", "replace tile global_address global|shared::cta? b1024", "b64", "[] T",
             expand_replacement),
    expanded("tensormap", "replace tile global_stride global|shared::cta? b1024", "b64", "[] u32 T",
             expand_replacement),
    expanded("tensormap", "replace tile box_dim|global_dim|element_stride global|shared::cta? b1024",
             "b32", "[] u32 T", expand_replacement),
    expanded("tensormap", "replace tile rank|elemtype|interleave_layout|swizzle_mode|fill_mode "
             "global|shared::cta? b1024", "b32", "[] T", expand_replacement),
    expanded("tensormap", "cp_fenceproxy global shared::cta tensormap::generic release "
             "cta|cluster|gpu|sys sync aligned", "", "[global] [shared] u32", expand_map_copy),
    expanded("fence", "proxy tensormap::generic release cta|cluster|gpu|sys", "", "",
             expand_map_fence),
    expanded("fence", "proxy tensormap::generic acquire cta|cluster|gpu|sys", "", "[] u32",
             expand_map_fence),
    expanded("prefetch", "tensormap const|param?", "", "[]", expand_to_nothing),
});
// clang-format on

}  // namespace
}  // namespace bulk_instructions

std::span<const Opcode> bulk_copy_opcodes() { return bulk_instructions::rows; }

}  // namespace uvasim::ptx
