#include "sim/ptx/async/copies.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/instructions/memory_shapes.hpp"
#include "sim/ptx/instructions/plain_access.hpp"
#include "sim/ptx/instructions/selectors.hpp"
#include "sim/ptx/operations/expansion.hpp"

namespace uvasim::ptx {
namespace copies {
namespace {

using simt::AccessKind;
using simt::MemoryAccess;

void check_shared(const Instruction& copy, const Context& context, unsigned lane, u64 offset) {
  const unsigned bytes = copy.mode.lane_bytes();
  const std::size_t size = context.memory->shared.size();
  if (offset % bytes != 0 || offset + bytes > size)
    fail_access(copy, lane, StateSpace::shared, offset, size);
}

void land(const Instruction& copy, Context& context, LaneMask lanes) {
  MemoryAccess& access = *context.access;
  PerLane<u32> offsets{};
  for_each_bit(lanes, [&](unsigned lane) {
    const auto landing = load<Landing>(access.expected.data(), lane);
    std::byte* const place = &context.memory->shared[offsets[lane] = landing.offset];
    std::memcpy(place, access.data_of(lane), landing.bytes);
    std::memset(place + landing.bytes, 0, access.lane_bytes - landing.bytes);
  });
  if (context.observer != nullptr && lanes != 0) {
    context.observer->on_untimed_access(
        {copy.index, offsets, lanes, access.lane_bytes, false, true});
  }
}

/// No other instruction may move across one of these, which touch two spaces.
Operation& add_event(Expansion& code, const Opcode& step, std::vector<Operand> sources,
                     unsigned bytes = 4) {
  Operation& event = code.add(step, {}, std::move(sources));
  event.mode.space = StateSpace::global;
  event.mode.ordering = simt::Ordering::acquire;
  event.mode.type = Type::b32;
  event.mode.vector = static_cast<u8>(bytes / 4);
  return event;
}

/// Its sources are the global address, the shared one's base and offset, and the bytes to read.
void begin_copy(const Instruction& copy, Context& context, LaneMask lanes) {
  MemoryAccess& access =
      begin_plain_access(context, AccessKind::load, lanes, copy.mode.lane_bytes());
  access.bypasses_l1 = copy.mode.bypasses_l1;
  access.copies.joins = true;
  for_each_bit(lanes, [&](unsigned lane) {
    const auto source = [&](unsigned index) {
      return static_cast<u32>(read_lane(context, copy.sources[index], lane));
    };
    const bool is_flag = copy.sources[3].width == Width::predicate;
    const u32 bytes = is_flag ? (source(3) != 0 ? 0 : access.lane_bytes) : source(3);
    const Landing landing{source(1) + source(2), std::min<u32>(bytes, access.lane_bytes)};
    check_shared(copy, context, lane, landing.offset);
    store(access.fill_expected(), lane, landing);
    if (bytes == 0) access.lanes &= ~lane_bits[lane];
  });
  memory::compute_addresses(copy, context, access.lanes, access.addresses);
  memory::find_fault(copy, access.lanes, access.addresses, ~u64{0});
  land(copy, context, lanes & ~access.lanes);
}

template <bool Commits, bool Waits>
void begin_group_step(const Instruction& step, Context& context, LaneMask lanes) {
  const auto spared = static_cast<u8>(std::min(Lanes<u32>(context, step.sources[0])[0], 255U));
  MemoryAccess& access = begin_plain_access(context, AccessKind::prefetch, 0, 1);
  access.addresses.fill(0);
  if (lanes != 0) access.copies = {.commits = Commits, .waits = Waits, .spared = spared};
}

Handlers select_copy(const Operation& /*copy*/) { return {begin_copy, land}; }

constexpr Opcode copy_step{"cp", "", "", "", Cost::memory, select_copy, Effect::load};
template <bool Commits, bool Waits>
constexpr Opcode group_step{"cp",
                            "",
                            "",
                            "",
                            Cost::memory,
                            rare_handler<begin_group_step<Commits, Waits>>,
                            Effect::prefetch};

void expand_copy(Operation written, Expansion& code) {
  const std::vector<Operand>& in = written.sources;
  const u64 bytes = in[4].is_immediate() ? in[4].value : 0;
  if (bytes != 16 && (written.has("cg") || (bytes != 4 && bytes != 8))) {
    code.fail("cp.async.ca copies 4, 8 or 16 bytes, and cp.async.cg 16");
  }
  add_event(code, copy_step, {in[2], in[0], in[1], in.back()}, static_cast<unsigned>(bytes))
      .offset = in[3].value;
}

template <bool Commits, bool Waits>
void expand_group(Operation written, Expansion& code) {
  written.sources.resize(1);
  if (!written.sources[0].is_immediate()) code.fail("the number of groups must be a constant");
  add_event(code, group_step<Commits, Waits>, written.sources);
}

/// The thread waits for its copies here, so without .noinc there is nothing left to count.
void expand_arrival(Operation written, Expansion& code) {
  expand_group<true, true>({}, code);
  if (!written.has("noinc")) return;
  code.add("mbarrier.arrive.shared.b64", {}, written.sources).offset = written.offset;
}

constexpr auto rows = std::to_array<Opcode>({
    expanded("cp",
             "async ca|cg shared|shared::cta global L2::cache_hint? L2::64B|L2::128B|L2::256B?", "",
             "[shared] [global] u32 any? hint", expand_copy),
    expanded("cp", "async commit_group", "", "", expand_group<true, false>),
    expanded("cp", "async wait_group", "", "u32", expand_group<false, true>),
    expanded("cp", "async wait_all", "", "", expand_group<true, true>),
    expanded("cp", "async mbarrier arrive noinc? shared|shared::cta?", "b64", "[]", expand_arrival),
});

}  // namespace
}  // namespace copies

std::span<const Opcode> copy_opcodes() { return copies::rows; }

}  // namespace uvasim::ptx
