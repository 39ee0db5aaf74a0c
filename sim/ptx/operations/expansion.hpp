#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "sim/ptx/operations/operation.hpp"

namespace uvasim::ptx {

class Names;

/// The operations that stand for one instruction, or for a function of the device library. They
/// count as that one instruction, and have its place in the text.
class Expansion {
 public:
  using Operands = std::vector<Operand>;

  Expansion(Names& names, const Operation& written) : names_(names), written_(written) {}

  Names& names() { return names_; }
  Operand temporary(Width width);

  /// What these return lasts until the next is added. A mnemonic must be a literal.
  Operation& add(Operation operation);
  Operation& add(std::string_view mnemonic, Operands results, Operands sources);
  /// A step that is not in the opcode table, with the types and modifiers that were written.
  Operation& add(const Opcode& step, Operands results, Operands sources);
  /// Returns the new register that takes the result.
  Operand compute(std::string_view mnemonic, Operands sources);
  void move(const Operand& result, const Operand& source);

  std::uint32_t here() const { return static_cast<std::uint32_t>(operations_.size()); }
  void repeat_while(const Operand& condition, std::uint32_t from);

  [[noreturn]] void fail(std::string_view message) const;

  /// Branches then have indices in `function` as their targets.
  void append_to(std::vector<Operation>& function);

 private:
  Names& names_;
  const Operation& written_;
  std::vector<Operation> operations_;
};

}  // namespace uvasim::ptx
