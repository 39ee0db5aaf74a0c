#include "sim/ptx/syntax/declaration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <span>

#include "sim/base/units.hpp"
#include "sim/ptx/syntax/expression.hpp"

namespace uvasim::ptx::syntax {
namespace {

constexpr std::uint64_t max_elements = std::uint64_t{1} << 36;
constexpr std::size_t max_dimensions = 16;
/// Each resident block holds the padding before its dynamic shared memory.
constexpr std::uint32_t max_shared_alignment = 64 * KiB;

std::uint32_t parse_alignment(Lexer& lexer) {
  const Position position = lexer.peek().position;
  const std::uint64_t alignment = parse_count(lexer, "an alignment", 1, 1 << 23);
  if (!std::has_single_bit(alignment)) lexer.fail(position, "an alignment must be a power of two");
  return static_cast<std::uint32_t>(alignment);
}

Type parse_type(Lexer& lexer) {
  const Token token = lexer.expect(Token::Kind::directive, "a type");
  if (const auto type = type_named(token.text.substr(1))) {
    if (bits_of(*type) % 8 == 0) return *type;
    lexer.fail(token.position, "nothing can be declared as {}", token.text);
  }
  if (token.text == ".texref" || token.text == ".samplerref" || token.text == ".surfref") {
    return Type::b64;  // an opaque handle
  }
  std::vector<std::string> names;
  for (const TypeInfo& type : type_table) names.push_back(fmt::format(".{}", type.name));
  lexer.fail(token.position, "unknown type '{}'{}", token.text, did_you_mean(token.text, names));
}

/// All that comes before the name.
Declaration parse_specifiers(Lexer& lexer) {
  if (!at_declaration(lexer)) lexer.fail_expecting("a state space, such as .param");
  Declaration declaration{.space = *state_space_named(lexer.take().text.substr(1))};
  const auto parse_qualifiers = [&] {
    for (;;) {
      declaration.is_managed |= parse_attribute(lexer);
      if (lexer.accept(".align")) {
        declaration.alignment = parse_alignment(lexer);
      } else if (lexer.at(".v2") || lexer.at(".v4")) {
        declaration.vector = lexer.take().text == ".v2" ? 2 : 4;
      } else {
        return;
      }
    }
  };
  parse_qualifiers();
  const Position type_position = lexer.peek().position;
  declaration.type = parse_type(lexer);
  parse_qualifiers();
  if (declaration.type == Type::pred && declaration.space != StateSpace::reg) {
    lexer.fail(type_position, "a predicate must be in a register");
  }
  if (declaration.space == StateSpace::shared && declaration.alignment > max_shared_alignment) {
    lexer.fail(type_position, "a .shared variable can be aligned to at most 64 KiB");
  }
  if (declaration.type == Type::b128 && declaration.space == StateSpace::reg) {
    declaration.type = Type::b64;
    declaration.vector = 2;
  }
  if (lexer.accept(".ptr")) {  // describes what is pointed at, not the parameter
    if (at_declaration(lexer)) lexer.take();
    if (lexer.accept(".align")) parse_alignment(lexer);
  }
  declaration.elements = declaration.vector;
  declaration.alignment =
      std::max(declaration.alignment, declaration.vector * bytes_of(declaration.type));
  return declaration;
}

Initializer parse_initial_value(Lexer& lexer) {
  Initializer initializer;
  initializer.value = {.kind = Operand::Kind::literal, .position = lexer.peek().position};
  bool masked = false;
  if (!at_name(lexer)) {
    initializer.value.literal = parse_expression(lexer);
    masked = lexer.accept("(");
    if (!masked) return initializer;
    initializer.shift =
        static_cast<unsigned>(std::countr_zero(initializer.value.literal.bits)) % 64;
  }
  if (!at_name(lexer)) {
    initializer.value.literal = parse_expression(lexer);
  } else if (lexer.accept("generic")) {
    initializer.generic = true;
    lexer.expect("(");
    initializer.value = parse_name(lexer);
    lexer.expect(")");
    if (lexer.at("+") || lexer.at("-")) {
      initializer.value.literal.bits += parse_expression(lexer).bits;
    }
  } else {
    initializer.value = parse_name(lexer);
  }
  if (masked) lexer.expect(")");
  return initializer;
}

/// Fills the array of `dimensions` that starts at element `first`, and returns how many rows were
/// given. A dimension of zero is as long as its list.
std::uint64_t parse_initializer(Lexer& lexer, Declaration& variable,
                                std::span<const std::uint64_t> dimensions, std::uint64_t first) {
  if (dimensions.empty()) {
    variable.initializers.push_back(parse_initial_value(lexer));
    variable.initializers.back().element = first;
    return 1;
  }
  std::uint64_t row_size = 1;
  for (const std::uint64_t size : dimensions.subspan(1)) row_size *= size;
  std::uint64_t rows = 0;
  lexer.expect("{");
  while (!lexer.accept("}")) {
    if (rows > 0) lexer.expect(",");
    if (rows == (dimensions[0] != 0 ? dimensions[0] : max_elements / row_size)) {
      lexer.fail(lexer.peek().position, "too many values for '{}'", variable.name);
    }
    parse_initializer(lexer, variable, dimensions.subspan(1), first + rows++ * row_size);
  }
  return rows;
}

/// The name, its dimensions and its value.
Declaration parse_declarator(Lexer& lexer, Declaration variable) {
  const Token name = lexer.expect(Token::Kind::word, "a name");
  variable.name = name.text;
  variable.position = name.position;
  if (lexer.accept("<")) {
    if (variable.space != StateSpace::reg) lexer.fail(name.position, "only registers are numbered");
    variable.numbered = parse_count(lexer, "the number of registers", 0, 1U << 30);
    lexer.expect(">");
  }
  std::vector<std::uint64_t> dimensions;
  while (lexer.accept("[")) {
    const bool first = dimensions.empty();
    dimensions.push_back(first && lexer.at("]")
                             ? 0
                             : parse_count(lexer, "an array's size", first ? 0 : 1,
                                           max_elements / variable.elements));
    variable.elements *= std::max<std::uint64_t>(dimensions.back(), 1);
    lexer.expect("]");
    if (dimensions.size() > max_dimensions) lexer.fail(name.position, "too many dimensions");
  }
  variable.is_array = !dimensions.empty();
  if (variable.is_array && variable.space == StateSpace::reg) {
    lexer.fail(name.position, "there are no arrays of registers");
  }
  if (variable.vector > 1) dimensions.push_back(variable.vector);

  std::uint64_t rows = 0;
  if (lexer.accept("=")) {
    if (variable.space != StateSpace::global && variable.space != StateSpace::constant) {
      lexer.fail(name.position, "only .global and .const variables have initial values");
    }
    rows = parse_initializer(lexer, variable, dimensions, 0);
  }
  if (variable.is_array && dimensions[0] == 0) variable.elements *= rows;
  return variable;
}

}  // namespace

bool at_declaration(const Lexer& lexer) {
  return lexer.at(Token::Kind::directive) && state_space_named(lexer.peek().text.substr(1));
}

std::vector<Declaration> parse_declarations(Lexer& lexer) {
  const Declaration specifiers = parse_specifiers(lexer);
  std::vector<Declaration> variables;
  do {
    variables.push_back(parse_declarator(lexer, specifiers));
  } while (lexer.accept(","));
  lexer.expect(";");
  return variables;
}

std::vector<Declaration> parse_parameters(Lexer& lexer) {
  std::vector<Declaration> parameters;
  lexer.expect("(");
  while (!lexer.accept(")")) {
    if (!parameters.empty() && !lexer.accept(",")) lexer.fail_expecting("',' or ')'");
    lexer.accept(".hidden");
    const Declaration& parameter =
        parameters.emplace_back(parse_declarator(lexer, parse_specifiers(lexer)));
    const bool single_register = parameter.space == StateSpace::reg && parameter.numbered == 0;
    if (parameter.space != StateSpace::param && !single_register) {
      lexer.fail(parameter.position, "a parameter must be a .param or a single .reg");
    }
  }
  return parameters;
}

bool parse_attribute(Lexer& lexer) {
  if (!lexer.accept(".attribute")) return false;
  bool is_managed = false;
  lexer.expect("(");
  for (int open = 1; open > 0; lexer.take()) {
    if (lexer.at(Token::Kind::end)) lexer.fail_expecting("')'");
    open += static_cast<int>(lexer.at("(")) - static_cast<int>(lexer.at(")"));
    is_managed |= lexer.at(".managed");
  }
  return is_managed;
}

}  // namespace uvasim::ptx::syntax
