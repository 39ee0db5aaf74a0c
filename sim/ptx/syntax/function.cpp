#include "sim/ptx/syntax/function.hpp"

#include <fmt/core.h>

#include <limits>
#include <utility>

#include "sim/ptx/syntax/declaration.hpp"
#include "sim/ptx/syntax/expression.hpp"

namespace uvasim::ptx::syntax {
namespace {

class FunctionParser {
 public:
  explicit FunctionParser(Lexer& lexer) : lexer_(lexer) {}

  Function parse() {
    function_.is_kernel = lexer_.take().text == ".entry";
    function_.scopes.emplace_back();
    parse_attribute(lexer_);
    if (!function_.is_kernel) function_.result_count = parse_signature_part();
    const Token name = lexer_.expect(Token::Kind::word, "the function's name");
    function_.name = name.text;
    function_.position = name.position;
    function_.parameter_count = parse_signature_part();
    parse_tuning();
    function_.is_defined = !lexer_.accept(";") && !at_next_definition();
    if (function_.is_defined) parse_scope(0, {});
    return std::move(function_);
  }

 private:
  std::uint32_t parse_signature_part() {
    if (!lexer_.at("(")) return 0;
    const std::vector<Declaration> parameters = parse_parameters(lexer_);
    for (const Declaration& parameter : parameters) {
      if (function_.is_kernel && parameter.space != StateSpace::param) {
        lexer_.fail(parameter.position, "a kernel's parameter must be a .param");
      }
      declare(0, parameter);
    }
    return static_cast<std::uint32_t>(parameters.size());
  }

  std::uint32_t parse_size(std::string_view what, std::uint32_t min, std::uint32_t max) {
    return static_cast<std::uint32_t>(parse_count(lexer_, what, min, max));
  }

  simt::Dim3 parse_dimensions() {
    simt::Dim3 size{.x = parse_size("a dimension", 1, 1 << 16)};
    if (lexer_.accept(",")) size.y = parse_size("a dimension", 1, 1 << 16);
    if (lexer_.accept(",")) size.z = parse_size("a dimension", 1, 1 << 16);
    return size;
  }

  /// The assembler lets a prototype end without its semicolon.
  bool at_next_definition() const {
    constexpr std::array<std::string_view, 7> starts{".func", ".entry",  ".visible", ".extern",
                                                     ".weak", ".global", ".const"};
    return !function_.is_kernel &&
           std::ranges::any_of(starts, [this](std::string_view start) { return lexer_.at(start); });
  }

  void parse_tuning() {
    while (lexer_.at(Token::Kind::directive) && !at_next_definition()) {
      if (lexer_.accept(".maxntid")) {
        function_.max_block = parse_dimensions();
      } else if (lexer_.accept(".reqntid")) {
        function_.required_block = parse_dimensions();
      } else if (lexer_.accept(".maxnreg")) {
        function_.max_registers = parse_size("the number of registers", 1, 1 << 16);
      } else if (lexer_.accept(".minnctapersm") || lexer_.accept(".maxnctapersm")) {
        function_.min_blocks = parse_size("the number of blocks", 0, 1 << 16);
      } else if (lexer_.accept(".reqnctapercluster")) {
        function_.required_cluster = parse_dimensions();
      } else if (lexer_.accept(".maxclusterrank")) {
        function_.max_cluster_blocks = parse_size("the number of blocks", 0, 1 << 16);
      } else if (lexer_.accept(".explicitcluster")) {
        function_.needs_cluster = true;
      } else if (lexer_.accept(".abi_preserve") || lexer_.accept(".abi_preserve_control")) {
        parse_number(lexer_);
      } else if (!lexer_.accept(".noreturn") && !skip_pragma(lexer_)) {
        lexer_.fail_expecting("'{'");
      }
    }
  }

  void define(std::unordered_map<std::string_view, Symbol>& symbols, std::string_view name,
              Position position, Symbol::Kind kind, std::size_t index) {
    const Symbol symbol{kind, static_cast<std::uint32_t>(index)};
    if (!symbols.emplace(name, symbol).second && name != "_") {
      lexer_.fail(position, "'{}' is already defined in this scope", name);
    }
  }

  void declare(std::uint32_t scope, Declaration variable) {
    Scope& names = function_.scopes[scope];
    define(variable.numbered != 0 ? names.numbered : names.symbols, variable.name,
           variable.position, Symbol::Kind::variable, function_.variables.size());
    function_.variables.push_back(std::move(variable));
  }

  void parse_scope(std::uint32_t parent, Nesting nesting) {
    const auto scope = static_cast<std::uint32_t>(function_.scopes.size());
    function_.scopes.push_back({.parent = parent});
    lexer_.expect("{");
    while (!lexer_.at("}")) {
      if (lexer_.at("{")) {
        parse_scope(scope, nesting.deeper(lexer_));
      } else if (at_declaration(lexer_)) {
        for (Declaration& variable : parse_declarations(lexer_))
          declare(scope, std::move(variable));
      } else if (lexer_.accept(".loc")) {
        parse_debug_line();
      } else if (skip_pragma(lexer_)) {
        follows_pragma_ = true;
      } else if (!lexer_.accept(";")) {
        parse_statement(scope);
      }
    }
    function_.end = lexer_.take().position;
  }

  void parse_debug_line() {
    constexpr std::uint32_t any = std::numeric_limits<std::uint32_t>::max();
    debug_line_.file = parse_size("a file's number", 0, any);
    debug_line_.line = parse_size("a line's number", 0, any);
    parse_number(lexer_);
    while (lexer_.accept(",")) {
      if (lexer_.accept("inlined_at")) {
        for (int field = 0; field < 3; ++field) parse_number(lexer_);
      } else {
        lexer_.expect("function_name");
        lexer_.take();
        if (lexer_.accept("+")) parse_number(lexer_);
      }
    }
  }

  void parse_statement(std::uint32_t scope) {
    Statement statement{.debug_line = debug_line_, .scope = scope};
    if (lexer_.accept("@")) statement.guard = parse_scalar();
    const Token word = lexer_.expect(Token::Kind::word, "an instruction or '}'");
    if (!statement.guard && lexer_.accept(":")) return parse_labelled(scope, word);

    statement.follows_pragma = std::exchange(follows_pragma_, false);
    statement.opcode = word.text;
    statement.position = word.position;
    while (!lexer_.accept(";")) {
      if (!statement.operands.empty() && !lexer_.accept(",")) lexer_.fail_expecting("',' or ';'");
      statement.operands.push_back(parse_operand(word.text));
    }
    function_.statements.push_back(std::move(statement));
  }

  void parse_labelled(std::uint32_t scope, const Token& label) {
    const auto define_label = [&](Symbol::Kind kind, std::size_t index) {
      define(function_.scopes[scope].symbols, label.text, label.position, kind, index);
    };
    if (lexer_.accept(".branchtargets")) {
      define_label(Symbol::Kind::branch_targets, function_.target_lists.size());
      function_.target_lists.push_back({scope, parse_scalars(";")});
    } else if (lexer_.accept(".calltargets") || lexer_.accept(".callprototype")) {
      // Each indirect call is checked against the function that it reaches.
      define_label(Symbol::Kind::call_signature, 0);
      lexer_.skip_past(";");
    } else {
      define_label(Symbol::Kind::label, function_.statements.size());
    }
  }

  Operand parse_scalar() {
    const Position position = lexer_.peek().position;
    const bool negated = lexer_.accept("!");
    if (at_name(lexer_)) {
      Operand operand = parse_name(lexer_);
      operand.negated = negated;
      return operand;
    }
    Literal literal = parse_expression(lexer_);
    if (negated) literal = {.bits = literal.bits == 0 ? 1U : 0U};
    return {.kind = Operand::Kind::literal, .position = position, .literal = literal};
  }

  std::vector<Operand> parse_scalars(std::string_view closer) {
    std::vector<Operand> parts;
    while (!lexer_.accept(closer)) {
      if (!parts.empty() && !lexer_.accept(",")) {
        lexer_.fail_expecting(fmt::format("',' or '{}'", closer));
      }
      parts.push_back(parse_scalar());
    }
    return parts;
  }

  Operand parse_value() {
    const Position position = lexer_.peek().position;
    if (!lexer_.accept("{")) return parse_scalar();
    return {.kind = Operand::Kind::vector, .position = position, .parts = parse_scalars("}")};
  }

  Operand parse_address() {
    Operand address = parse_scalar();
    address.kind = Operand::Kind::address;
    while (lexer_.accept(",")) address.parts.push_back(parse_value());  // a texture's coordinates
    lexer_.expect("]");
    lexer_.accept(".unified");
    return address;
  }

  /// Only vmad negates a register.
  Operand parse_signed() {
    Lexer ahead = lexer_;
    if (lexer_.at("!")) lexer_.fail_expecting("a register or a value");
    if (!ahead.accept("-") || !at_name(ahead)) return parse_scalar();
    lexer_.take();
    Operand operand = parse_name(lexer_);
    operand.negated = true;
    return operand;
  }

  Operand parse_operand(std::string_view opcode) {
    const Position position = lexer_.peek().position;
    if (opcode.starts_with("vmad.")) return parse_signed();
    if (lexer_.accept("[")) return parse_address();
    if (opcode.starts_with("call") && lexer_.accept("(")) {
      return {.kind = Operand::Kind::list, .position = position, .parts = parse_scalars(")")};
    }
    Operand value = parse_value();
    if (!lexer_.accept("|")) return value;
    return {.kind = Operand::Kind::pair,
            .position = position,
            .parts = {std::move(value), parse_scalar()}};
  }

  Lexer& lexer_;
  Function function_;
  DebugLine debug_line_;
  bool follows_pragma_ = false;
};

}  // namespace

Function parse_function(Lexer& lexer) { return FunctionParser(lexer).parse(); }

bool skip_pragma(Lexer& lexer) {
  if (!lexer.accept(".pragma")) return false;
  do {
    lexer.expect(Token::Kind::string, "a string");
  } while (lexer.accept(","));
  lexer.expect(";");
  return true;
}

}  // namespace uvasim::ptx::syntax
