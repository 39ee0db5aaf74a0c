#pragma once

#include <string_view>
#include <vector>

#include "sim/ptx/operations/expansion.hpp"
#include "sim/ptx/operations/names.hpp"
#include "sim/ptx/operations/operation.hpp"
#include "sim/ptx/syntax/tree.hpp"

namespace uvasim::ptx {

/// Checks operands against what an instruction expects, and adds them to its Operation.
class OperandDecoder {
 public:
  /// `before` takes what has to be computed for the operation.
  OperandDecoder(Names& names, Operation& operation, Expansion* before = nullptr)
      : names_(names), operation_(operation), before_(before) {}

  struct Expected {
    Type type = Type::b32;
    bool is_result = false;
    bool may_be_wider = false;
  };

  /// Follows the operands that the opcode table gives.
  void decode_all(const syntax::Statement& statement);
  /// One register, literal or symbol.
  Operand decode(const syntax::Operand& operand, Expected expected);

 private:
  void add(const syntax::Operand& operand, std::string_view pattern);
  void add_scalar(const syntax::Operand& operand, Expected expected);
  void add_vector(const syntax::Operand& operand, Expected expected, std::size_t count);
  void add_list(const syntax::Operand& operand, Expected expected);
  void add_with_selector(syntax::Operand operand, Expected expected);
  void add_address(const syntax::Operand& operand);
  void add_base_and_offset(const syntax::Operand& operand, StateSpace space);
  void add_texture(const syntax::Operand& operand);
  void add_tensor(const syntax::Operand& operand);
  Operand decode_register(const syntax::Operand& operand, const Meaning& meaning,
                          Expected expected);
  Operand decode_symbol(const syntax::Operand& operand, const Meaning& meaning, Type type);
  std::size_t parts_of(const syntax::Operand& operand) const;
  Type type_for(std::string_view pattern) const;
  template <class... Values>
  [[noreturn]] void fail(const syntax::Operand& at, Message<Values...> text,
                         const Values&... values) const {
    names_.source().fail(at.position, text, values...);
  }

  Names& names_;
  Operation& operation_;
  Expansion* before_;
  std::vector<Operand> selectors_;
};

/// Decodes the operands of `call (results), function, (arguments), prototype;`
void decode_call(const syntax::Statement& statement, Names& names, Operation& call);

}  // namespace uvasim::ptx
