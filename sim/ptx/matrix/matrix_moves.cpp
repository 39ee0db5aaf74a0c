#include <fmt/core.h>

#include <array>

#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/instructions/memory_shapes.hpp"
#include "sim/ptx/instructions/selectors.hpp"
#include "sim/ptx/operations/expansion.hpp"

/// Matrices of 8 by 8 halves. Each four lanes hold a row, and each lane gives one row's address.
namespace uvasim::ptx {
namespace matrix_moves {
namespace {

constexpr unsigned rows_in_one = 8;
constexpr unsigned row_bytes = 16;
using Square = PerLane<u32>;

Square transposed(const Square& matrix) {
  const auto halves = std::bit_cast<std::array<u16, 64>>(matrix);
  std::array<u16, 64> turned;
  for (unsigned at = 0; at < 64; ++at) turned[at] = halves[at % 8 * 8 + at / 8];
  return std::bit_cast<Square>(turned);
}

template <bool Loads>
void transfer(const Instruction& instruction, Context& context, LaneMask lanes) {
  const unsigned count = Loads ? instruction.result_count : instruction.source_count - 1U;
  const bool turns = instruction.mode.variant == 0;
  const LaneMask rows = lanes == 0 ? 0 : simt::all_lanes >> (warp_size - count * rows_in_one);
  const memory::Footprint<row_bytes> place(instruction, context, rows);
  for (unsigned index = 0; index < count && lanes != 0; ++index) {
    Square matrix;
    if (!Loads) {
      matrix = load<Square>(context.address_of(instruction.sources[1 + index]));
      if (turns) matrix = transposed(matrix);
    }
    for (unsigned row = 0; row < rows_in_one; ++row) {
      void* const in_memory = place.at(index * rows_in_one + row);
      void* const in_lanes = &matrix[std::size_t{4} * row];
      std::memcpy(Loads ? in_lanes : in_memory, Loads ? in_memory : in_lanes, row_bytes);
    }
    if (!Loads) continue;
    if (turns) matrix = transposed(matrix);
    write_lanes(context, instruction.results[index], lanes,
                [&](unsigned lane) { return matrix[lane]; });
  }
}

void transpose(const Instruction& instruction, Context& context, LaneMask lanes) {
  const Square matrix = transposed(load<Square>(context.address_of(instruction.sources[0])));
  write_lanes(context, instruction.results[0], lanes, [&](unsigned lane) { return matrix[lane]; });
}

/// The low half of a generic address in shared memory is its offset.
void expand(Operation written, Expansion& code) {
  const unsigned count = 1U << written.choice_among({"x1", "x2", "x4"});
  if (written.list_lengths[0] != count) {
    code.fail(fmt::format("this takes {} registers, not {}", count, written.list_lengths[0]));
  }
  written.mode.space = StateSpace::shared;
  written.mode.vector = row_bytes / 2;
  code.add(std::move(written));
}

constexpr std::string_view modifiers = "trans? sync aligned m8n8 x1|x2|x4 shared|shared::cta?";

constexpr auto rows = std::to_array<Opcode>({
    {"ldmatrix", modifiers, "b16", "=*T []", Cost::memory, rare_handler<transfer<true>>,
     Effect::load, expand},
    {"stmatrix", modifiers, "b16", "[] *T", Cost::memory, rare_handler<transfer<false>>,
     Effect::store, expand},
    {"movmatrix", "sync aligned m8n8 trans", "b16", "=b32 b32", Cost::shuffle,
     rare_handler<transpose>},
});

}  // namespace
}  // namespace matrix_moves

std::span<const Opcode> matrix_move_opcodes() { return matrix_moves::rows; }

}  // namespace uvasim::ptx
