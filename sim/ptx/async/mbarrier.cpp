#include <fmt/core.h>

#include <array>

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

/// One lane's instruction.
struct Update : Lane {
  u32 offset;
  State state;

  void tell_observer(bool arrives) const {
    if (context.observer != nullptr) context.observer->on_mbarrier(offset, index, arrives);
  }

  void add_bytes(u64 bytes) { state.bytes = (state.bytes + bytes) & 0x1F'FFFF; }

  void count_arrivals(u64 count) {
    if (count > state.pending) {
      fail(FaultKind::trap,
           fmt::format("the mbarrier at shared address {:#x} awaits {} arrivals, but gets {}",
                       offset, u64{state.pending}, count));
    }
    give(std::bit_cast<u64>(state));
    state.pending = (state.pending - count) & max_count;
    tell_observer(true);
  }

  void complete_if_due() {
    if (state.pending != 0 || state.bytes != 0) return;
    state.phase = state.phase == 0;
    state.pending = state.expected;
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

void expect_bytes(Update& update) { update.add_bytes(update.source(1)); }

void complete_bytes(Update& update) {
  update.add_bytes(0 - update.source(1));
  update.tell_observer(true);
  update.complete_if_due();
}

template <bool Expects>
void arrive(Update& update) {
  if (Expects) expect_bytes(update);
  const u64 count = Expects || update.instruction.source_count == 1 ? 1 : update.source(1);
  update.count_arrivals(count);
  const bool drops = update.instruction.mode.variant == 1;
  if (drops) update.state.expected = (update.state.expected - count) & max_count;
  update.complete_if_due();
}

/// Both a token and a parity have the phase in their lowest bit.
void test(Update& update) {
  const bool is_complete = (update.source(1) & 1) != update.state.phase;
  update.give(is_complete ? 1 : 0);
  if (is_complete) update.tell_observer(false);
}

template <void (*Act)(Update&)>
void for_each_lane(const Instruction& instruction, Context& context, LaneMask lanes) {
  const std::span<std::byte> shared = context.memory->shared;
  PerLane<u32> offsets;
  memory::compute_addresses(instruction, context, lanes, offsets);
  memory::find_fault(instruction, lanes, offsets, shared.size());
  // It takes a pass through shared memory, but its word is no data of the program's.
  if (context.observer != nullptr)
    context.observer->on_shared_access({instruction.index, {}, 0, 8, true, false});
  simt::for_each_bit(lanes, [&](unsigned lane) {
    Update update{{instruction, context, lane}, offsets[lane], load<State>(&shared[offsets[lane]])};
    Act(update);
    store(&shared[offsets[lane]], 0, update.state);
  });
}

u32 pending_count(u64 token) { return std::bit_cast<State>(token).pending; }

/// The low half of a generic address in shared memory is its offset.
void pin_to_shared_memory(Operation written, Expansion& code) {
  written.mode.space = StateSpace::shared;
  written.mode.ordering = simt::Ordering::acquire_release;
  code.add(std::move(written));
}

template <void (*Act)(Update&)>
constexpr Opcode row(std::string_view modifiers, std::string_view operands) {
  return {"mbarrier",
          modifiers,
          "b64",
          operands,
          Cost::memory,
          rare_handler<for_each_lane<Act>>,
          operands.starts_with('=') ? Effect::atomic : Effect::reduction,
          pin_to_shared_memory};
}

constexpr auto rows = std::to_array<Opcode>({
    row<initialise>("init shared|shared::cta?", "[] u32"),
    row<invalidate>("inval shared|shared::cta?", "[]"),
    row<expect_bytes>("expect_tx relaxed? cta|cluster? shared|shared::cta|shared::cluster?",
                      "[] u32"),
    row<complete_bytes>("complete_tx relaxed? cta|cluster? shared|shared::cta|shared::cluster?",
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

std::span<const Opcode> mbarrier_opcodes() { return mbarrier::rows; }

}  // namespace uvasim::ptx
