#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sim/ptx/operations/instruction.hpp"
#include "sim/ptx/operations/operation.hpp"
#include "sim/ptx/timing_program.hpp"

namespace uvasim::ptx {

/// A warp yields to its other paths when the spin costs of its branches add up to this.
inline constexpr unsigned patience = 256;

/// One side of a value that a call or a return passes.
struct Argument {
  bool on_stack = false;
  Location location;         // if it is not
  std::uint32_t offset = 0;  // in the stack frame, if it is
  std::uint32_t bytes = 0;
};

struct Arguments {
  std::vector<Argument> parameters;
  std::vector<Argument> results;
};

/// The kernel, or a function that it may call.
struct Routine {
  std::uint32_t entry = 0;
  std::uint32_t stack_bytes = 0;
  std::uint64_t address = 0;  // what a pointer to it holds
  Location stack_pointer;
  Arguments arguments;
};

struct CallSite {
  std::optional<std::uint16_t> callee;  // otherwise the instruction's source points at it
  Arguments arguments;
};

/// An operand that is not a register, and where a launch or a block is to put its value.
struct Constant {
  Operand operand;
  std::uint32_t offset = 0;
};

struct SharedVariable {
  std::string name;
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
};

struct Origin {
  Position position;
  syntax::DebugLine debug_line;
};

/// A kernel and all that it calls, ready to run.
struct Program {
  std::vector<Instruction> code;
  std::vector<std::uint32_t>
      written_before;             // by instruction: how many PTX instructions precede it
  std::vector<Routine> routines;  // the kernel first
  std::vector<CallSite> calls;
  std::deque<OperandLists> operand_lists;
  std::vector<std::vector<std::uint32_t>> branch_tables;

  // By Bank. Every function's frame has the same layout, so lanes in different ones never clash.
  std::array<std::uint32_t, 4> bank_slots{};
  std::array<std::vector<Constant>, 4> constants;
  std::uint32_t slots_in(Bank bank) const { return bank_slots[static_cast<std::size_t>(bank)]; }
  const std::vector<Constant>& constants_in(Bank bank) const {
    return constants[static_cast<std::size_t>(bank)];
  }

  std::vector<SharedVariable> shared_variables;  // the static ones that the kernel uses
  std::uint32_t dynamic_shared_offset = 0;
  std::uint32_t reserved_shared_bytes = 0;  // after the dynamic ones, and zero when a block starts
  std::uint32_t stack_alignment = 1;
  bool has_signals = false;
  std::uint32_t starting_registers = 0;  // of a thread, if setmaxnreg may change them
  std::uint64_t constant_bytes = 0;
  std::uint64_t managed_offset = 0;
  std::function<TimingProgram(const simt::OpTimings&)> assemble;
  mutable std::map<simt::OpTimings, TimingProgram> assembled;
  std::vector<Origin> origins;
  std::shared_ptr<const syntax::DebugFiles> debug_files;
};

}  // namespace uvasim::ptx
