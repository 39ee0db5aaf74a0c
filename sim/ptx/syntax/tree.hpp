#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sim/ptx/simt/lanes.hpp"
#include "sim/ptx/state_space.hpp"
#include "sim/ptx/syntax/source.hpp"
#include "sim/ptx/types.hpp"

namespace uvasim::ptx::syntax {

struct Literal {
  Type type = Type::s64;  // or u64, f32 or f64
  std::uint64_t bits = 0;
};

struct Operand {
  enum class Kind : std::uint8_t {
    name,     // %r1, !%p1, tile+4
    literal,  // 0f3F800000
    address,  // [%rd1+8]; the name is empty in an absolute one
    vector,   // {%r1, %r2}
    list,     // (first, second)
    pair,     // %r1|%p1
  };

  Kind kind = Kind::name;
  bool negated = false;
  Position position;
  std::string_view name;
  Literal literal;  // or the offset from the name
  std::vector<Operand> parts;
};

using DebugFiles = std::map<std::uint32_t, std::string>;

/// What the last .loc said.
struct DebugLine {
  std::uint32_t file = 0;
  std::uint32_t line = 0;
};

struct Statement {
  std::string_view opcode;  // with its modifiers and types
  Position position;
  DebugLine debug_line;
  std::uint32_t scope = 0;
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  bool follows_pragma = false;  // in practice "nounroll"
};

/// One element of a variable's initial value.
struct Initializer {
  std::uint64_t element = 0;
  Operand value;         // a literal, or a name for its address
  bool generic = false;  // generic(name)
  unsigned shift = 0;    // 0xFF00(name) takes the address's second byte
};

/// Of what a module defines.
enum class Linkage : std::uint8_t { own, weak, visible };

struct Declaration {
  std::string_view name;
  Position position;
  StateSpace space = StateSpace::reg;
  Type type = Type::b8;
  std::uint32_t vector = 1;
  std::uint32_t alignment = 1;
  std::uint64_t elements = 1;  // of `type`, over every dimension and the vector
  std::uint64_t numbered = 0;  // %r<5> declares five, %r0 to %r4
  bool is_array = false;
  bool is_extern = false;
  Linkage linkage = Linkage::own;
  bool is_managed = false;
  std::vector<Initializer> initializers;

  std::uint64_t bytes() const { return elements * bytes_of(type); }
};

struct Symbol {
  enum class Kind : std::uint8_t { variable, label, branch_targets, call_signature };

  Kind kind = Kind::variable;
  std::uint32_t index = 0;  // in the function's variables, statements or target lists
};

struct Scope {
  std::uint32_t parent = 0;  // the first scope has none
  std::unordered_map<std::string_view, Symbol> symbols;
  std::unordered_map<std::string_view, Symbol> numbered;  // by their prefix
};

struct TargetList {
  std::uint32_t scope = 0;
  std::vector<Operand> labels;
};

/// A .entry or a .func.
struct Function {
  std::string_view name;
  Position position;
  bool is_kernel = false;
  bool is_defined = false;
  Linkage linkage = Linkage::own;
  bool is_provided = false;  // defined by the device library, and so without statements
  std::uint32_t result_count = 0;
  std::uint32_t parameter_count = 0;
  std::vector<Declaration> variables;  // the results, the parameters, then all others
  std::vector<Scope> scopes;
  std::vector<Statement> statements;
  std::vector<TargetList> target_lists;
  Position end;

  std::optional<simt::Dim3> max_block;
  std::optional<simt::Dim3> required_block;
  std::uint32_t max_registers = 0;
  std::uint32_t min_blocks = 0;
  std::optional<simt::Dim3> required_cluster;
  std::uint32_t max_cluster_blocks = 0;
  bool needs_cluster = false;
};

struct Module {
  std::vector<Declaration> variables;
  std::vector<Function> functions;
  std::unordered_map<std::string_view, std::uint32_t> variable_index;
  std::unordered_map<std::string_view, std::uint32_t> function_index;
  std::shared_ptr<DebugFiles> debug_files = std::make_shared<DebugFiles>();
  std::uint32_t architecture = 0;  // 90 for sm_90
  bool is_for_debugging = false;   // as after `nvcc -G`, when the assembler fuses nothing
};

}  // namespace uvasim::ptx::syntax
