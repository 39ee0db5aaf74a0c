#include <algorithm>
#include <array>
#include <cstring>

#include "sim/ptx/async/copies.hpp"
#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/instructions/own_memory.hpp"
#include "sim/ptx/instructions/plain_access.hpp"
#include "sim/ptx/instructions/selectors.hpp"

namespace uvasim::ptx {
namespace copies {
namespace {

using simt::AccessKind;
using simt::MemoryAccess;

// A bulk copy is one thread's, but each step of it moves a piece for every lane of the warp. Its
// steps' sources are the global address, the shared one, and the bytes that are left.

constexpr u32 piece_bytes = 16;
constexpr u32 step_bytes = piece_bytes * warp_size;

LaneMask lanes_with_work(const Lanes<u32>& left, LaneMask lanes) {
  simt::for_each_bit(lanes, [&](unsigned lane) {
    if (left[lane] == 0) lanes &= ~lane_bits[lane];
  });
  return lanes;
}

void begin_bulk_step(const Instruction& copy, Context& context, LaneMask lanes) {
  const bool loads = copy.effect == Effect::load;
  MemoryAccess& access =
      begin_plain_access(context, loads ? AccessKind::load : AccessKind::store, 0, piece_bytes);
  access.bypasses_l1 = true;
  access.copies.joins = loads;
  access.addresses.fill(0);
  const Lanes<u32> left(context, copy.sources[2]);
  if (lanes = lanes_with_work(left, lanes); lanes == 0) return;

  const unsigned owner = first_lane(lanes);
  const u64 address = read_lane(context, copy.sources[0], owner) + copy.offset;
  if (address % piece_bytes != 0) fail_access(copy, owner, StateSpace::global, address, 0);
  if (left[owner] % piece_bytes != 0) {
    throw WarpFault{FaultKind::misaligned_address, copy.index, owner,
                    "a bulk copy's size must be a multiple of 16 bytes", address};
  }
  PerLane<u32> offsets{};
  for (unsigned piece = 0; piece < std::min(left[owner], step_bytes) / piece_bytes; ++piece) {
    offsets[piece] = Lanes<u32>(context, copy.sources[1])[owner] + piece * piece_bytes;
    check_shared(copy, context, owner, offsets[piece]);
    access.lanes |= lane_bits[piece];
    access.addresses[piece] = address + u64{piece} * piece_bytes;
    store(access.expected.data(), piece, Landing{offsets[piece], piece_bytes});
    if (!loads)
      std::memcpy(access.data_of(piece), &context.memory->shared[offsets[piece]], piece_bytes);
  }
}

/// Gives the bytes that each lane's copy has just moved, and whether any lane has more.
void measure_bulk_step(const Instruction& step, Context& context, LaneMask lanes) {
  const Lanes<u32> left(context, step.sources[0]);
  const LaneMask working = lanes_with_work(left, lanes);
  const unsigned owner = working == 0 ? 0 : first_lane(working);
  const u32 moved = working == 0 ? 0 : std::min(left[owner], step_bytes);
  const bool more = (working & (working - 1)) != 0 || (working != 0 && moved < left[owner]);
  write_lanes(context, step.results[0], lanes,
              [&](unsigned lane) { return lane == owner ? moved : 0; });
  write_predicate(context, step.results[1], lanes, ones_if<LaneMask>(more));
}

constexpr Opcode bulk_load{"cp", "", "", "", Cost::memory, landing<begin_bulk_step>, Effect::load};
constexpr Opcode bulk_store{"cp",         "", "", "", Cost::memory, landing<begin_bulk_step>,
                            Effect::store};
constexpr Opcode bulk_measure{"cp", "", "", "", Cost::control, rare_handler<measure_bulk_step>};

void expand_bulk(Operation written, Expansion& code) {
  const std::vector<Operand>& in = written.sources;
  const bool loads = !written.has("bulk_group");
  const Operand* const in_global = &in[loads ? 2 : 0];
  const Operand* const in_shared = &in[loads ? 0 : 2];
  const auto convert = [&](const Operand& base, Width width) {
    if (base.width == width) return base;
    return code.compute(width == Width::word ? "cvt.u32.u64" : "cvt.u64.u32", {base});
  };
  const Operand global =
      code.compute("add.u64", {convert(in_global[0], Width::double_word), in_global[1]});
  const Operand shared = code.compute(
      "add.u32", {convert(in_shared[0], Width::word), Operand::word(in_shared[1].value)});
  const Operand left = code.compute("mov.b32", {in[4]});
  const Operand moved = code.temporary(Width::word);
  const Operand more = code.temporary(Width::predicate);

  const std::uint32_t loop = code.here();
  add_event(code, loads ? bulk_load : bulk_store, {global, shared, left}, piece_bytes);
  code.add(bulk_measure, {moved, more}, {left});
  code.add("mad.wide.u32", {global}, {moved, Operand::word(1), global});
  code.add("add.u32", {shared}, {shared, moved});
  code.add("sub.u32", {left}, {left, moved});
  code.repeat_while(more, loop);
  if (!loads) return;
  add_wait_for_all(code);
  add_notice(code, "mbarrier.complete_tx.shared.b64", {in[5], in[4]}, in[6].value);
}

/// A bulk store has read its source by the time that the thread goes on.
void expand_bulk_group(Operation written, Expansion& code) {
  code.add(written.has("wait_group") && !written.has("read") ? "fence.cta" : "pmevent", {}, {});
}

constexpr auto bulk_rows = std::to_array<Opcode>({
    expanded("cp",
             "async bulk shared::cta|shared::cluster global mbarrier::complete_tx::bytes "
             "L2::cache_hint?",
             "", "[shared] [global] u32 [shared] hint", expand_bulk),
    expanded("cp", "async bulk global shared::cta bulk_group L2::cache_hint?", "",
             "[global] [shared] u32 hint", expand_bulk),
    expanded("cp", "async bulk commit_group", "", "", expand_bulk_group),
    expanded("cp", "async bulk wait_group read?", "", "u32", expand_bulk_group),
    expanded("cp", "async bulk prefetch L2 global L2::cache_hint?", "", "[] u32 hint",
             expand_bulk_group),
});

}  // namespace
}  // namespace copies

std::span<const Opcode> bulk_copy_opcodes() { return copies::bulk_rows; }

}  // namespace uvasim::ptx
