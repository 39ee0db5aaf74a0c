#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/base/lookup.hpp"
#include "sim/ptx/operations/instruction.hpp"
#include "sim/ptx/operations/opcode.hpp"
#include "sim/ptx/operations/special_registers.hpp"
#include "sim/ptx/syntax/source.hpp"
#include "sim/ptx/syntax/tree.hpp"

namespace uvasim::ptx {

constexpr Width width_of(Type type) {
  if (type == Type::pred) return Width::predicate;
  return bytes_of(type) > 4 ? Width::double_word : Width::word;
}

struct Operand {
  enum class Kind : std::uint8_t {
    immediate,
    reg,
    special,         // `index` is a Special
    parameter,       // the kernel's parameters hold it, as a `type` at offset `value`
    constant,        // likewise, the .const variables
    image_address,   // `value` bytes into the module's image, or its managed range if `index` is 1
    shared_address,  // `value` bytes into shared variable `index`, until a kernel lays them out
  };

  Kind kind = Kind::immediate;
  Width width = Width::word;
  bool negated = false;
  Type type = Type::b64;
  std::uint32_t index = 0;
  std::uint64_t value = 0;

  static Operand immediate(std::uint64_t value, Width width) {
    return {.width = width, .value = width == Width::word ? value & 0xFFFF'FFFF : value};
  }

  static Operand word(std::uint64_t value) { return immediate(value, Width::word); }
  static Operand double_word(std::uint64_t value) { return immediate(value, Width::double_word); }
  static Operand of(Special special) {
    return {.kind = Kind::special, .index = static_cast<std::uint32_t>(special)};
  }

  bool is_register() const { return kind == Kind::reg; }
  bool is_immediate() const { return kind == Kind::immediate; }
  Special special() const { return static_cast<Special>(index); }
  Bank bank() const {
    if (kind == Kind::special) return bank_of(special());
    return is_register() ? Bank::frame : Bank::launch;
  }

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the implicit comparisons with 0
  friend auto operator<=>(const Operand&, const Operand&) = default;
};

/// An argument or result of a call, as the caller or the callee holds it.
struct Transfer {
  bool on_stack = false;
  std::uint32_t place = 0;  // an offset in the function's stack frame, or the index of an operand
  std::uint32_t bytes = 0;
};

struct Signature {
  std::vector<Transfer> parameters;
  std::vector<Transfer> results;
};

/// A checked instruction, on registers that are not yet allocated.
struct Operation {
  const Opcode* opcode = nullptr;
  std::vector<std::string_view> modifiers;
  Mode mode;
  Effect effect = Effect::none;
  std::optional<Operand> guard;
  std::vector<Operand> results;
  std::vector<Operand> sources;            // an address or a function pointer comes first
  std::uint64_t offset = 0;                // from that address
  std::vector<std::uint8_t> list_lengths;  // of the operands that may have any

  std::vector<std::uint32_t> targets;   // the blocks that a branch may go to
  std::optional<std::uint32_t> callee;  // of a direct call, in the module
  Signature call;
  bool skips_ret = false;
  bool keeps_loop = false;  // the loop that it is in must not be unrolled

  Position position;
  syntax::DebugLine debug_line;
  std::uint32_t weight = 1;  // how many of the instructions that were written it stands for

  bool is(std::string_view name) const { return opcode->name == name; }
  bool has(std::string_view modifier) const { return is_among(modifier, modifiers); }
  /// The index of the first that it has, or the number of choices if it has none.
  std::uint8_t choice_among(const std::vector<std::string_view>& choices) const {
    const auto chosen = std::ranges::find_first_of(choices, modifiers);
    return static_cast<std::uint8_t>(chosen - choices.begin());
  }

  /// Whether it takes effect only when the caller of Warp::run says so.
  bool is_event() const {
    if (!accesses_memory(effect)) {
      return (effect >= Effect::barrier && effect <= Effect::sleep) || effect == Effect::exit;
    }
    return mode.space == StateSpace::global || mode.space == StateSpace::local ||
           mode.space == StateSpace::generic;
  }
  bool ends_run() const { return is_event() || effect >= Effect::call; }

  /// Visits the guard and the sources that are registers.
  template <class Visit>
  void for_each_register_read(Visit&& visit) const {
    if (guard && guard->is_register()) visit(guard->index);
    for (const Operand& source : sources) {
      if (source.is_register()) visit(source.index);
    }
  }
};

/// Never empty. Unless its last operation always leaves it, it falls through to the next.
using BasicBlock = std::vector<Operation>;

/// A decoded .entry or .func.
struct Function {
  std::vector<BasicBlock> blocks;
  std::vector<Width> registers;
  Signature signature;
  /// The registers that a call or a return reaches: the signature's places index them. In a .func
  /// the first holds the address of its stack frame.
  std::vector<Operand> interface;
  std::uint32_t stack_bytes = 0;
  std::uint32_t stack_alignment = Context::local_piece;
  std::uint32_t borrowed_registers = 0;  // for texels, which on the chip never reach registers
  bool uses_heap = false;
  std::optional<InputError> unsupported;

  Operand new_register(Width width) {
    registers.push_back(width);
    const auto index = static_cast<std::uint32_t>(registers.size() - 1);
    return {.kind = Operand::Kind::reg, .width = width, .index = index};
  }

  template <class Visit>
  void for_each_operation(Visit&& visit) {
    for (BasicBlock& block : blocks) std::ranges::for_each(block, std::ref(visit));
  }
  template <class Visit>
  void for_each_operation(Visit&& visit) const {
    for (const BasicBlock& block : blocks) std::ranges::for_each(block, std::ref(visit));
  }

  /// Gives every result's register `value_of(operation, result)`, until that changes nothing.
  template <class Value, class ValueOf>
  void settle(std::vector<Value>& by_register, ValueOf value_of) const {
    for (bool changed = true; std::exchange(changed, false);) {
      for_each_operation([&](const Operation& operation) {
        for (const Operand& result : operation.results) {
          const Value value = value_of(operation, result);
          changed |= by_register[result.index] != value;
          by_register[result.index] = value;
        }
      });
    }
  }
};

}  // namespace uvasim::ptx
