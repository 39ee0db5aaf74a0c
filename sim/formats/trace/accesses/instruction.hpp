#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sim/ptx/simt/memory_access.hpp"
#include "sim/ptx/simt/timing_op.hpp"

namespace uvasim::trace {

/// What all executions of one of a GPU's machine instructions have in common.
struct Instruction {
  enum class Kind : std::uint8_t { computation, memory, barrier, fence };
  /// Room for R0 to R254, the uniform registers and the predicates.
  static constexpr simt::TimingRegister register_count = 340;

  Kind kind = Kind::computation;
  simt::TimingOp op;
  std::uint8_t further_results = 0;  // a wide load also writes the registers after its first

  std::optional<simt::Space> space = simt::Space::global;  // none: the address tells
  simt::AccessKind access = simt::AccessKind::load;
  std::uint8_t lane_bytes = 4;
  bool bypasses_l1 = false;
  bool copies_to_shared = false;  // LDGSTS, which tracers see twice
  simt::Scope scope = simt::Scope::gpu;

  void set_lane_bytes(std::uint64_t bytes);
};

/// The meaning of an opcode such as "LDG.E.64", without its registers. Nothing if it is unknown.
std::optional<Instruction> decode_opcode(std::string_view opcode);

/// The scoreboard's entry for such as "R4" or "UR6". Nothing for those that are always zero.
std::optional<simt::TimingRegister> decode_register(std::string_view name);

/// An access from a trace without registers is assumed to be one of a few loads that may be under
/// way, or a store of what those load. `slot` counts the warp's loads.
simt::TimingOp assumed_op(simt::AccessKind access, unsigned slot);

}  // namespace uvasim::trace
