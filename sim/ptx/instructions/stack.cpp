#include <array>
#include <bit>

#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/operations/expansion.hpp"
#include "sim/ptx/operations/names.hpp"

/// Each thread keeps the top of its stack in a register. The Warp sees to it that there is memory
/// up to there, and that the frames of calls lie above it.
namespace uvasim::ptx {
namespace stack {
namespace {

constexpr Opcode grow{"alloca", "", "", "", Cost::control, nullptr, Effect::grow_stack};

void allocate(Operation written, Expansion& code) {
  const std::uint64_t alignment = std::max<std::uint64_t>(written.sources[1].value, 8);
  if (!written.sources[1].is_immediate() || !std::has_single_bit(alignment)) {
    code.fail("an alignment must be a constant power of two");
  }
  const Operand top = code.names().stack_top();
  const Operand above = code.compute("add.u64", {top, Operand::double_word(alignment - 1)});
  const Operand start = code.compute("and.b64", {above, Operand::double_word(0 - alignment)});
  code.add("add.u64", {top}, {start, written.sources[0]});
  code.add(grow, {}, {top});
  code.add("mov.u64", written.results, {start});
}

void save(Operation written, Expansion& code) {
  code.add("mov.u64", written.results, {code.names().stack_top()});
}

void restore(Operation written, Expansion& code) {
  code.add("mov.u64", {code.names().stack_top()}, written.sources);
}

constexpr auto rows = std::to_array<Opcode>({
    expanded("alloca", "local?", "u64", "=T T u32?", allocate),
    expanded("stacksave", "", "u64", "=T", save),
    expanded("stackrestore", "", "u64", "T", restore),
});

}  // namespace
}  // namespace stack

std::span<const Opcode> stack_opcodes() { return stack::rows; }

}  // namespace uvasim::ptx
