#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <span>
#include "sim/ptx/context.hpp"
#include "sim/ptx/paths.hpp"
#include "sim/ptx/simt/memory_access.hpp"
#include "sim/ptx/state_space.hpp"
#include "sim/ptx/types.hpp"

namespace uvasim::simt {
class DirectMemory;
}

namespace uvasim::ptx {

/// What an instruction does besides writing its results.
enum class Effect : std::uint8_t {
  none,
  collective,    // waits for the lanes that its last source names, and may read theirs
  warp_barrier,  // a collective that also orders memory
  load,
  store,
  atomic,
  reduction,
  prefetch,
  barrier,
  fence,
  signal,  // see simt::Signal. One without results is repeated until its wait is over
  clock,
  sleep,
  service,  // anything else that must be carried out where it was written
  call,
  grow_stack,
  // These end a basic block:
  branch,
  indexed_branch,
  ret,
  exit,
  trap,
};

constexpr bool is_collective(Effect effect) {
  return effect == Effect::collective || effect == Effect::warp_barrier;
}
constexpr bool accesses_memory(Effect effect) {
  return effect >= Effect::load && effect <= Effect::prefetch;
}
constexpr bool writes_memory(Effect effect) {
  return effect >= Effect::store && effect <= Effect::reduction;
}
constexpr bool ends_block(Effect effect) { return effect >= Effect::branch; }

enum class Rounding : std::uint8_t { nearest, zero, down, up };
/// How a comparison or a barrier joins predicates.
enum class Combine : std::uint8_t { any, all, odd };

/// Of a product of an m by k matrix and a k by n one.
struct MatrixShape {
  std::uint8_t m = 0;
  std::uint16_t n = 0;
  std::uint16_t k = 0;
};

/// An instruction's types and modifiers, in the form that its handler reads.
struct Mode {
  Type type = Type::b32;
  Type source_type = Type::b32;  // the second type, where there are two
  Type third_type = Type::b32;
  Type fourth_type = Type::b32;
  MatrixShape shape;
  std::uint8_t variant = 0;  // which of the opcode's first group of modifiers it has
  Rounding rounding = Rounding::nearest;
  Combine combine = Combine::any;
  bool integral = false;  // .rni and the like
  bool flush = false;     // .ftz
  bool saturate = false;
  bool finite = false;  // .satfinite
  bool relu = false;
  bool keep_nan = false;  // .NaN
  bool xor_sign = false;
  bool wrap = false;  // as opposed to .clamp

  StateSpace space = StateSpace::generic;
  std::uint8_t vector = 1;
  simt::Ordering ordering = simt::Ordering::weak;
  simt::Scope scope = simt::Scope::gpu;
  bool bypasses_l1 = false;
  simt::Atomic atomic;

  unsigned lane_bytes() const { return vector * bytes_of(type); }
};

/// For the instructions whose operands need not fit an Instruction.
struct OperandLists {
  std::vector<Location> results;
  std::vector<Location> sources;
};

struct Instruction;

/// Executes an instruction in `lanes`, and leaves the other lanes' registers as they are.
using Handler = void (*)(const Instruction&, Context&, simt::LaneMask lanes);

/// The same for several like instructions that cannot fault, in all lanes of several warps.
using GangHandler = void (*)(std::span<const Instruction>, std::span<Context* const> warps);
/// Carries out a plain access to global memory in some lanes, or returns false and does nothing.
using DirectHandler = bool (*)(const Instruction&, Context&, simt::LaneMask, simt::DirectMemory&);

struct Handlers {
  Handler run = nullptr;    // for an event in memory, begins the access
  Handler inner = nullptr;  // what `run` wraps, or what finishes the access
  // These two are shortcuts for untimed execution, and may be null.
  GangHandler together = nullptr;
  DirectHandler direct = nullptr;
};

/// What a warp executes.
struct Instruction {
  static constexpr unsigned max_sources = 6;
  static constexpr unsigned max_results = 4;

  Handlers handlers;
  bool guarded = false;
  Effect effect = Effect::none;
  std::uint8_t source_count = 0;
  std::uint8_t result_count = 0;
  std::uint32_t run_last = 0;  // the next control transfer or event, from here on
  std::uint32_t ganged = 0;    // how many from here on one call of `together` can execute
  std::array<Location, max_sources> sources;  // those that are not given read as zero
  std::array<Location, max_results> results;  // those that are not given are a spare predicate
  Location guard;
  std::uint64_t offset = 0;             // added to an address
  const OperandLists* lists = nullptr;  // if set, in place of `sources` and `results`
  Mode mode;

  std::uint32_t index = 0;
  std::uint32_t target = 0;             // an instruction, or the index of a call or branch table
  std::uint32_t join = no_instruction;  // a branch's immediate post-dominator
  std::uint8_t spin_cost = 0;           // how strongly passing this branch suggests a spin loop
  bool skips_ret = false;               // an exit that was written as a branch to one
  bool steers = false;                  // where the thread goes may depend on its results
};

}  // namespace uvasim::ptx
