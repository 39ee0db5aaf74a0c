#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>

namespace uvasim::simt {

/// What an SM needs to know of a machine instruction: which pipeline it occupies.
enum class OpClass : std::uint8_t {
  integer,           // logic, shift, select, minimum and maximum
  add,               // and moves: either the integer pipeline or the multiplier can do them
  predicate,         // an integer operation whose result guards another, which takes longer
  integer_multiply,  // multiply-add, one for each 32 bits of a product
  fp32,
  fp16,
  fp64,
  tensor,            // as much work as 16 x 8 x 8 multiply-adds of halves
  special_function,  // reciprocal, root, exponent, sine; conversions; bit counts
  uniform,           // the same in all lanes, or a move: takes an issue slot and no pipeline
  special_register,  // reads a thread or block index
  constant_load,     // at an address that is not known before the run
  shuffle,
  shared_memory,  // takes as many passes as its addresses need
  branch,         // the next operation waits for it
  join,           // takes no slot and no time; merges `reads` for an operation that has more
  event,          // memory, barrier, fence, clock or exit: last in its run, whose Stop says which
};
inline constexpr std::size_t op_class_count = static_cast<std::size_t>(OpClass::event) + 1;

/// What a class of operations takes of an SM, in cycles.
struct OpTiming {
  std::int32_t latency = 1;
  std::int32_t interval = 0;  // until its pipeline takes another
  std::int32_t hold = 1;      // until the warp's next operation
  std::size_t pipe = 0;       // among a scheduler's

  auto operator<=>(const OpTiming&) const = default;  // NOLINT(modernize-use-nullptr)
};
using OpTimings = std::array<OpTiming, op_class_count>;

/// An entry of a warp's scoreboard.
using TimingRegister = std::uint16_t;
/// Never written, so always ready: pads `reads`.
inline constexpr TimingRegister no_source = 0;
/// Never read: the `write` of an operation without a result.
inline constexpr TimingRegister no_result = 1;

/// How the machine carries out an atomic access.
enum class AtomicForm : std::uint8_t {
  plain,
  combined,          // lanes that name one address become one operation
  compare_and_swap,  // has two operands
  retried,           // by a loop, whose rounds stand in the place of this operation's passes
};

struct TimingOp {
  OpClass op_class = OpClass::integer;
  TimingRegister write = no_result;  // results that are made together share one register
  std::array<TimingRegister, 4> reads{};
  AtomicForm form = AtomicForm::plain;
};

/// Of PTX as it was written, whatever was folded away.
struct InstructionCounts {
  std::uint64_t warp_instructions = 0;
  std::uint64_t thread_instructions = 0;
};

/// Why a warp's straight run of instructions ended.
enum class Stop : std::uint32_t {  // a byte would stall the host wherever it is returned with words
  branch,                          // control moved; the warp can run again at once
  // The run's last instruction takes effect only when the SM issues it:
  memory,   // a global, local or generic access
  barrier,  // arrives at a barrier of the block
  exit,     // some or all of the lanes end
  fence,
  clock,  // reads a clock or timer
  sleep,
  signal,  // tells other threads or the SM's engines, or waits for them
  // The warp cannot go on; the run before it may be empty:
  awaiting_data,  // the next instruction touches the registers of an unfinished access
  blocked,        // every live lane waits at a barrier
  finished,
  fault,
};

}  // namespace uvasim::simt
