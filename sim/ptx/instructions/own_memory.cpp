#include "sim/ptx/instructions/own_memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "sim/ptx/instructions/lanewise.hpp"

namespace uvasim::ptx {
namespace {

/// Unlike those on global memory, these keep single-precision subnormals.
void apply_atomic(simt::MemoryAccess& access, unsigned lane, std::byte* memory) {
  simt::Atomic atomic = access.atomic;
  if (atomic.type == simt::AtomicType::f32) atomic.type = simt::AtomicType::f32_with_subnormals;
  simt::apply(atomic, memory, access.data_of(lane), access.expected_of(lane));
}

/// The usual size is a constant to the compiler, and so needs no call.
void copy_bytes(std::byte* to, const std::byte* from, std::size_t bytes) {
  if (bytes == 4) {
    std::memcpy(to, from, 4);
  } else {
    std::memcpy(to, from, bytes);
  }
}

void access_lanes(const Instruction& instruction, const Context& context, StateSpace space,
                  LaneMask lanes) {
  simt::MemoryAccess& access = *context.access;
  const bool on_stack = space == StateSpace::local || space == StateSpace::argument;
  const std::span<std::byte> own = space == StateSpace::shared     ? context.memory->shared
                                   : space == StateSpace::constant ? context.memory->constants
                                                                   : context.memory->parameters;
  const bool writable = on_stack || space == StateSpace::shared;
  const std::size_t size = on_stack ? context.local_bytes : own.size();
  const std::size_t piece = std::min<std::size_t>(access.lane_bytes, Context::local_piece);

  for_each_bit(lanes, [&](unsigned lane) {
    auto offset = static_cast<u32>(access.addresses[lane] &= 0xFFFF'FFFF);
    if (access.kind == simt::AccessKind::prefetch) return;
    std::span<std::byte> memory = own;
    if (space == StateSpace::shared && simt::peer_of(offset) && context.memory->team != nullptr &&
        instruction.mode.space == StateSpace::generic) [[unlikely]] {
      memory = shared_memory_in_cluster(offset, {instruction, context, lane});
      offset &= simt::shared_offset_mask;
      access.peer_lanes |= lane_bits[lane];
    }
    if (u64{offset} + access.lane_bytes > size) fail_access(instruction, lane, space, offset, size);
    if (access.kind != simt::AccessKind::load && !writable) {
      throw WarpFault{FaultKind::illegal_address, instruction.index, lane,
                      fmt::format(".{} memory cannot be written", name_of(space)),
                      window_of(space) + offset};
    }
    for (std::size_t done = 0; done < access.lane_bytes; done += piece) {
      std::byte* const place =
          on_stack ? context.local_at(lane, offset + done) : &memory[offset + done];
      switch (access.kind) {
        case simt::AccessKind::load: copy_bytes(access.data_of(lane) + done, place, piece); break;
        case simt::AccessKind::store: copy_bytes(place, access.data_of(lane) + done, piece); break;
        default: apply_atomic(access, lane, place);
      }
    }
  });
}

simt::Space timed_as(StateSpace space) {
  switch (space) {
    case StateSpace::global: return simt::Space::global;
    case StateSpace::shared: return simt::Space::shared;
    case StateSpace::local: return simt::Space::local;
    default: return simt::Space::constant;
  }
}

}  // namespace

void access_own_memory(const Instruction& instruction, Context& context) {
  simt::MemoryAccess& access = *context.access;
  const LaneMask active = access.lanes;
  std::array<LaneMask, state_space_names.size()> by_space{};
  const auto lanes_in = [&](StateSpace space) -> LaneMask& {
    return by_space[static_cast<std::size_t>(space)];
  };
  if (instruction.mode.space == StateSpace::generic) {
    for_each_bit(active, [&](unsigned lane) {
      lanes_in(space_of_address(access.addresses[lane])) |= lane_bits[lane];
    });
  } else {
    lanes_in(instruction.mode.space) = active;
  }

  access.space = simt::Space::local;  // if there are no lanes
  for (const StateSpace space : {StateSpace::argument, StateSpace::param, StateSpace::constant,
                                 StateSpace::shared, StateSpace::local, StateSpace::global}) {
    if (lanes_in(space) == 0) continue;
    if (space != StateSpace::global) access_lanes(instruction, context, space, lanes_in(space));
    access.space = timed_as(space);
    access.lanes = lanes_in(space);
  }
  const LaneMask done = active & ~lanes_in(StateSpace::global);
  if (done != 0 && access.returns_data()) instruction.handlers.inner(instruction, context, done);
}

void fail_access(const Instruction& instruction, unsigned lane, StateSpace space,
                 std::uint64_t address, std::uint64_t size) {
  const unsigned bytes = instruction.mode.lane_bytes();
  const std::string what =
      fmt::format("a {}-byte access to {} address {:#x}", bytes, name_of(space), address);
  if (address % bytes != 0) {
    throw WarpFault{FaultKind::misaligned_address, instruction.index, lane, what + " is misaligned",
                    address};
  }
  throw WarpFault{FaultKind::illegal_address, instruction.index, lane,
                  fmt::format("{} is beyond the {} bytes of that memory", what, size), address};
}

}  // namespace uvasim::ptx
