// The instructions of clusters, and the block's pool of registers.

#include <fmt/core.h>

#include <array>

#include "sim/ptx/async/team.hpp"
#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/instructions/selectors.hpp"
#include "sim/ptx/operations/expansion.hpp"

namespace uvasim::ptx {
namespace clusters {
namespace {

Team::Member& member_of(const Context& context) {
  return context.memory->team->members[context.warp];
}

void arrive(const Instruction& /*instruction*/, Context& context, LaneMask lanes) {
  Cluster& cluster = *context.memory->team->cluster;
  LaneMask& arrived = member_of(context).at_cluster_barrier;
  cluster.arrived += static_cast<unsigned>(std::popcount(lanes & ~arrived));
  arrived |= lanes;
  cluster.times.open = std::max(cluster.times.open, context.moment->at_cluster);
  if (context.observer != nullptr) context.observer->on_meeting({Meeting::cluster}, lanes, true);
  cluster.complete_if_due();
}

void wait(const Instruction& /*instruction*/, Context& context, LaneMask lanes) {
  const bool is_over = (member_of(context).at_cluster_barrier & lanes) == 0;
  if (wait_for(is_over, context.memory->team->cluster->times.closed, context) &&
      context.observer != nullptr)
    context.observer->on_meeting({Meeting::cluster}, lanes, false);
}

constexpr Opcode arrival{"barrier",     "", "", "", Cost::control, rare_handler<arrive>,
                         Effect::signal};
constexpr Opcode waiting{"barrier", "", "", "", Cost::control, rare_handler<wait>, Effect::signal};

void expand_arrival(Operation written, Expansion& code) {
  if (!written.has("relaxed")) code.add("fence.gpu", {}, {});
  code.add(arrival, {}, {}).mode.ordering = simt::Ordering::release;
}

// The fence keeps later loads from what L1 had before.
void expand_wait(Operation /*written*/, Expansion& code) {
  code.add(waiting, {}, {}).mode.ordering = simt::Ordering::acquire;
  code.add("fence.acquire.cta", {}, {});
}

/// A block's own memory keeps its plain addresses, so that .shared::cta takes them too.
struct MapAddress {
  template <class T>
  static T of(T address, u32 rank, u32 own_rank) {
    const T place = address & ~T{~simt::shared_offset_mask};
    return rank == own_rank ? place : place | simt::in_peer(0, std::min(rank, 0xFEU));
  }
};

struct RankOf {
  template <class T>
  static u32 of(T address, u32 own_rank) {
    return simt::peer_of(static_cast<u32>(address)).value_or(own_rank);
  }
};

void add_own_rank(Operation written, Expansion& code) {
  written.sources.push_back(Operand::of(Special::cluster_ctarank));
  code.add(std::move(written));
}

/// st.async and red.async. Their sources are the place, the values and the mbarrier.
void expand_remote_write(Operation written, Expansion& code) {
  const std::vector<Operand>& in = written.sources;
  const std::string_view model = written.is("st") ? "st.b32" : "red.add.u32";
  std::vector<Operand> sources{in[0]};
  sources.insert(sources.end(), in.begin() + 2, in.end() - 2);
  Operation& write = code.add(model, {}, std::move(sources));
  write.modifiers = written.modifiers;
  write.mode = written.mode;
  write.mode.space = StateSpace::generic;
  const bool is_generic = !written.has("shared::cluster");
  write.offset = in[1].value + (is_generic ? 0 : window_of(StateSpace::shared));
  code.add("mbarrier.complete_tx.b64", {},
           {in[in.size() - 2], Operand::word(written.mode.lane_bytes())})
      .offset = in.back().value;
}

/// A warp that wants more waits until others have given enough back.
void resize_registers(const Instruction& instruction, Context& context, LaneMask lanes) {
  Team& team = *context.memory->team;
  u32& held = member_of(context).registers;
  if (held == 0) return;  // the assembler ignores it in a kernel without a limit
  const Lane lane{instruction, context, first_lane(lanes)};
  const auto wanted = static_cast<u32>(lane.source(0));
  if (instruction.mode.variant == 0 ? wanted < held : wanted > held) {
    lane.fail(FaultKind::trap,
              fmt::format("setmaxnreg.{} cannot go from {} registers to {}",
                          instruction.mode.variant == 0 ? "inc" : "dec", held, wanted));
  }
  if (!wait_for(wanted <= held + team.spare_registers, 0, context)) return;
  team.spare_registers += std::exchange(held, wanted) - wanted;
  ++team.changes;
}

constexpr auto rows = std::to_array<Opcode>({
    expanded("barrier", "cluster arrive release|relaxed? aligned?", "", "", expand_arrival),
    expanded("barrier", "cluster wait acquire? aligned?", "", "", expand_wait),
    {"mapa", "shared::cluster?", "u32|u64", "=T T u32", Cost::select, rare_typed<MapAddress, Words>,
     Effect::none, add_own_rank},
    {"getctarank", "shared::cluster?", "u32|u64", "=u32 T", Cost::select, rare_typed<RankOf, Words>,
     Effect::none, add_own_rank},
    expanded("st", "async weak? cluster? shared::cluster? mbarrier::complete_tx::bytes v2|v4?",
             "b32|b64|u32|u64|s32|s64|f32|f64", "[shared] {T} [shared]", expand_remote_write),
    {"red",
     "async relaxed cluster shared::cluster? mbarrier::complete_tx::bytes "
     "add|min|max|inc|dec|and|or|xor",
     "b32|u32|s32|u64", "[shared] T [shared]", Cost::memory, nullptr, Effect::reduction,
     expand_remote_write},
    {"setmaxnreg", "inc|dec sync aligned", "u32", "T", Cost::control,
     rare_handler<resize_registers>, Effect::signal},
});

}  // namespace
}  // namespace clusters

std::span<const Opcode> cluster_opcodes() { return clusters::rows; }

}  // namespace uvasim::ptx
