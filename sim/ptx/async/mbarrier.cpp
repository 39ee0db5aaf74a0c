#include <fmt/core.h>

#include <array>

#include "sim/ptx/async/team.hpp"
#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/instructions/memory_shapes.hpp"
#include "sim/ptx/instructions/selectors.hpp"
#include "sim/ptx/operations/expansion.hpp"

namespace uvasim::ptx {
namespace mbarrier {
namespace {

constexpr u32 max_count = (1U << 20) - 1;

/// The 64 bits of an mbarrier, and of the token that an arrival gives.
struct State {
  u64 phase : 1;
  u64 expected : 21;
  u64 pending : 21;
  u64 bytes : 21;  // that copies have yet to bring; wraps if they come before they are expected
};
static_assert(sizeof(State) == 8);

void add_bytes(State& state, u64 bytes) { state.bytes = (state.bytes + bytes) & 0x1F'FFFF; }

/// After an arrival or some bytes, which take effect at `time`.
void complete_if_due(State& state, Team& holder, u32 offset, simt::TimeStamp time) {
  PhaseTimes& times = holder.mbarriers[offset];
  times.open = std::max(times.open, time);
  if (state.pending != 0 || state.bytes != 0) return;
  state.phase = state.phase == 0;
  state.pending = state.expected;
  times.closed = times.open;
  ++holder.changes;
}

/// One lane's instruction.
struct Update : Lane {
  Team& holder;
  u32 address;
  State state;
  LaneMask& observed;  // the lanes whose arrival or success an observer has yet to hear of

  u32 offset() const { return address & simt::shared_offset_mask; }

  void count_arrivals(u64 count) {
    if (count > state.pending) {
      fail(FaultKind::trap,
           fmt::format("the mbarrier at shared address {:#x} awaits {} arrivals, but gets {}",
                       offset(), u64{state.pending}, count));
    }
    give(std::bit_cast<u64>(state));
    state.pending = (state.pending - count) & max_count;
  }

  void take_effect() {
    observed |= lane_bits[index];
    const simt::Moment& moment = *context.moment;
    complete_if_due(state, holder, offset(),
                    &holder == context.memory->team ? moment.now : moment.at_peers);
  }
};

void initialise(Update& update) {
  const u64 count = update.source(1);
  if (count == 0 || count > max_count) {
    update.fail(FaultKind::trap,
                fmt::format("an mbarrier counts 1 to {} arrivals, not {}", max_count, count));
  }
  update.state = {.expected = count & max_count, .pending = count & max_count};
}

void invalidate(Update& update) { update.state = {}; }

void expect_bytes(Update& update) { add_bytes(update.state, update.source(1)); }

void bring_bytes(Update& update) {
  add_bytes(update.state, 0 - update.source(1));
  update.take_effect();
}

template <bool Expects>
void arrive(Update& update) {
  if (Expects) expect_bytes(update);
  const u64 count = Expects || update.instruction.source_count == 1 ? 1 : update.source(1);
  update.count_arrivals(count);
  const bool drops = update.instruction.mode.variant == 1;
  if (drops) update.state.expected = (update.state.expected - count) & max_count;
  update.take_effect();
}

/// Both a token and a parity have the phase in their lowest bit.
void test(Update& update) {
  const bool is_complete = (update.source(1) & 1) != update.state.phase;
  update.give(is_complete ? 1 : 0);
  if (is_complete) update.observed |= lane_bits[update.index];
  const bool only_tests = update.instruction.mode.variant == 0;
  if (is_complete || !only_tests)
    wait_for(is_complete, update.holder.mbarriers[update.offset()].closed, update.context);
}

/// The low half of a generic address in shared memory is its address there. What is sent to a
/// block that has ended is lost.
template <void (*Act)(Update&)>
void for_each_lane(const Instruction& instruction, Context& context, LaneMask lanes) {
  Team& team = *context.memory->team;
  PerLane<u32> addresses;
  memory::compute_addresses(instruction, context, lanes, addresses);
  while (lanes != 0) {
    const Lane first{instruction, context, first_lane(lanes)};
    const u32 address = addresses[first.index];
    LaneMask alike = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane)
      alike |= lane_bits[lane] & lanes & ones_if<u32>(addresses[lane] == address);
    lanes &= ~alike;
    const u32 offset = address & simt::shared_offset_mask;
    if (offset % sizeof(State) != 0 || offset >= team.shared.size())
      fail_access(instruction, first.index, StateSpace::shared, offset, team.shared.size());
    Team* const holder = simt::peer_of(address) < team.cluster->size
                             ? team.holder_of(address)
                             : &team.live_holder_of(address, first);
    if (holder == nullptr) continue;
    LaneMask observed = 0;
    Update update{first, *holder, address, load<State>(&holder->shared[offset]), observed};
    for_each_bit(alike, [&](unsigned lane) {
      update.index = lane;
      Act(update);
    });
    store(&holder->shared[offset], 0, update.state);
    if (context.observer != nullptr && observed != 0)
      context.observer->on_meeting({Meeting::mbarrier, address}, observed, Act != test);
  }
}

u32 pending_count(u64 token) { return std::bit_cast<State>(token).pending; }

/// Beyond the block, it orders global memory as fences do.
void expand(Operation written, Expansion& code) {
  const bool waits = written.has("test_wait") || written.has("try_wait");
  const bool is_wide = written.has("cluster") && !written.has("relaxed");
  if (is_wide && !waits) code.add("fence.gpu", {}, {});
  written.mode.ordering = waits ? simt::Ordering::acquire : simt::Ordering::release;
  code.add(std::move(written));
  if (is_wide && waits) code.add("fence.acquire.cta", {}, {});
}

template <void (*Act)(Update&)>
constexpr Opcode row(std::string_view modifiers, std::string_view operands) {
  return {"mbarrier",     modifiers,    "b64",
          operands,       Cost::memory, rare_handler<for_each_lane<Act>>,
          Effect::signal, expand};
}

constexpr auto rows = std::to_array<Opcode>({
    row<initialise>("init shared|shared::cta?", "[] u32"),
    row<invalidate>("inval shared|shared::cta?", "[]"),
    row<expect_bytes>("expect_tx relaxed? cta|cluster? shared|shared::cta|shared::cluster?",
                      "[] u32"),
    row<bring_bytes>("complete_tx relaxed? cta|cluster? shared|shared::cta|shared::cluster?",
                     "[] u32"),
    row<arrive<false>>("arrive|arrive_drop noComplete? release|relaxed? cta|cluster? "
                       "shared|shared::cta|shared::cluster?",
                       "=T [] word?"),
    row<arrive<true>>("arrive|arrive_drop expect_tx release|relaxed? cta|cluster? "
                      "shared|shared::cta|shared::cluster?",
                      "=T [] u32"),
    row<test>("test_wait|try_wait acquire|relaxed? cta|cluster? shared|shared::cta?",
              "=pred [] T u32?"),
    row<test>("test_wait|try_wait parity acquire|relaxed? cta|cluster? shared|shared::cta?",
              "=pred [] u32 u32?"),
    {"mbarrier", "pending_count", "b64", "=u32 T", Cost::bit_field, rare<pending_count>},
});

}  // namespace
}  // namespace mbarrier

void complete_bytes(Team& holder, std::uint32_t offset, std::uint32_t bytes, simt::TimeStamp time) {
  auto state = load<mbarrier::State>(&holder.shared[offset]);
  mbarrier::add_bytes(state, 0 - u64{bytes});
  mbarrier::complete_if_due(state, holder, offset, time);
  store(&holder.shared[offset], 0, state);
}

std::span<const Opcode> mbarrier_opcodes() { return mbarrier::rows; }

}  // namespace uvasim::ptx
