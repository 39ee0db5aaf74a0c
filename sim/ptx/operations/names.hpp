#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "sim/ptx/operations/layout.hpp"
#include "sim/ptx/operations/operation.hpp"
#include "sim/ptx/syntax/tree.hpp"

namespace uvasim::ptx {

/// What a name in an operand stands for.
struct Meaning {
  enum class Kind : std::uint8_t { reg, special, fixed, variable, function };

  Kind kind = Kind::reg;
  const syntax::Declaration* declaration = nullptr;  // of a register or variable
  std::uint32_t index = 0;  // a register's number, a Special, a fixed value or a function
  std::optional<std::uint32_t> component;  // of a vector register: .x is 0
};

/// A variable's address in its own space.
struct Place {
  StateSpace space = StateSpace::generic;
  Operand base;
  std::uint64_t offset = 0;
};

/// Resolves one function's names, and gives its registers and its stack their places.
class Names {
 public:
  /// Fills in the signature and the stack's size of `function`, and later its registers.
  Names(const syntax::Module& module, const syntax::Function& syntax, const ModuleLayout& layout,
        const Source& source, Function& function);

  const Source& source() const { return source_; }
  const syntax::Module& module() const { return module_; }
  Function& function() { return function_; }
  bool in_kernel() const { return syntax_.is_kernel; }

  /// Names are looked up from this scope outwards.
  void enter(std::uint32_t scope) { scope_ = scope; }
  Meaning resolve(const syntax::Operand& operand) const;
  /// These give indices of statements.
  std::uint32_t label(const syntax::Operand& operand) const;
  std::vector<std::uint32_t> labels(const syntax::Operand& operand) const;

  Operand register_of(const Meaning& meaning);
  Operand carry();
  /// The address in local memory of the function's frame, and of the end of what alloca has added.
  Operand frame() const;
  Operand stack_top();
  Place place_of(const syntax::Declaration& variable, Position use) const;

 private:
  void lay_out_stack();
  void describe_signature();
  const syntax::Symbol* find(std::string_view name, std::uint32_t scope,
                             std::uint32_t& number) const;
  std::uint32_t find_label(const syntax::Operand& operand, std::uint32_t scope,
                           syntax::Symbol::Kind kind) const;
  std::optional<Meaning> find_variable(std::string_view name) const;
  std::string suggest(std::string_view name, std::uint32_t scope, syntax::Symbol::Kind kind) const;

  const syntax::Module& module_;
  const syntax::Function& syntax_;
  const ModuleLayout& layout_;
  const Source& source_;
  Function& function_;
  std::uint32_t scope_ = 0;
  std::map<std::tuple<const syntax::Declaration*, std::uint32_t, std::uint32_t>, Operand>
      registers_;
  std::map<const syntax::Declaration*, Place> frame_places_;
  std::optional<Operand> carry_;
  std::optional<Operand> stack_top_;
};

/// Where each parameter of a kernel lies.
std::vector<Parameter> lay_out_parameters(const syntax::Function& kernel, const Source& source);

}  // namespace uvasim::ptx
