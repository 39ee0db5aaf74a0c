#include <array>
#include <utility>

#include "sim/ptx/instructions/float_rules.hpp"
#include "sim/ptx/instructions/selectors.hpp"
#include "sim/ptx/matrix/fragment.hpp"
#include "sim/ptx/operations/expansion.hpp"
#include "sim/ptx/simt/half.hpp"

namespace uvasim::ptx {
namespace quarters {
namespace {

enum Layout : u8 { a_by_rows = 1, b_by_columns = 2 };

/// m8n8k4 of halves is four products, each in eight lanes. An H100 does them with its adders.
void multiply(const Instruction& instruction, Context& context, LaneMask lanes) {
  const Mode& mode = instruction.mode;
  const OperandLists& lists = *instruction.lists;
  const auto half_at = [&](unsigned first, unsigned lane, unsigned index) {
    return simt::Half::decode(Lanes<u32>(context, lists.sources[first + index / 2])[lane] >>
                              index % 2 * 16);
  };
  const auto element_at = [&](unsigned lane, unsigned index, Type type) {
    const unsigned upper = lane / 16 * 4;
    return type == Type::f16
               ? std::pair(lane % 4 + upper, index)
               : std::pair((lane & 1) + (index & 2) + upper, (index & 5) + (lane & 2));
  };
  std::array<std::array<float, 64>, 4> sums;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const auto factor = [&](unsigned first, bool in_one_lane, unsigned line, unsigned term) {
      return half_at(first, (lane & 12) + line / 4 * 16 + (in_one_lane ? line % 4 : term),
                     in_one_lane ? term : line % 4);
    };
    for (unsigned index = 0; index < 8; ++index) {
      const auto [row, column] = element_at(lane, index, mode.fourth_type);
      float sum = 0;
      for (unsigned term = 0; term < 4; ++term)
        sum += factor(0, (mode.variant & a_by_rows) != 0, row, term) *
               factor(2, (mode.variant & b_by_columns) != 0, column, term);
      sum += mode.fourth_type == Type::f16 ? half_at(4, lane, index)
                                           : Lanes<float>(context, lists.sources[4 + index])[lane];
      sums[lane % 16 / 4][8 * row + column] = canonical(sum);
    }
  }
  for (unsigned reg = 0; reg < lists.results.size(); ++reg) {
    write_lanes(context, lists.results[reg], lanes, [&](unsigned lane) {
      const auto sum = [&](unsigned index) {
        const auto [row, column] = element_at(lane, index, mode.type);
        return sums[lane % 16 / 4][8 * row + column];
      };
      if (mode.type == Type::f32) return std::bit_cast<u32>(sum(reg));
      return simt::Half::encode(sum(2 * reg + 1)) << 16 | simt::Half::encode(sum(2 * reg));
    });
  }
}

constexpr Opcode step{"mma", "", "", "", Cost::tensor, rare_handler<multiply>};

}  // namespace
}  // namespace quarters

void add_quarter_products(Operation written, Expansion& code) {
  const auto registers_for = [](Type type) { return static_cast<u8>(bits_of(type) / 4); };
  Mode& mode = written.mode;
  if (written.list_lengths !=
      std::vector<u8>{registers_for(mode.type), 2, 2, registers_for(mode.fourth_type)}) {
    code.fail("A and B take 2 registers here, and C and D 4 of halves or 8 of floats");
  }
  std::erase_if(written.modifiers,
                [](std::string_view word) { return word != "row" && word != "col"; });
  mode.variant = static_cast<u8>((written.modifiers[0] == "row" ? quarters::a_by_rows : 0) |
                                 (written.modifiers[1] == "col" ? quarters::b_by_columns : 0));
  mode.shape = {32, 8, 4};
  code.add(quarters::step, written.results, written.sources).mode = mode;
}

}  // namespace uvasim::ptx
