#include "sim/ptx/syntax/expression.hpp"

#include <bit>
#include <unordered_map>
#include "sim/base/text.hpp"

namespace uvasim::ptx::syntax {
namespace {

Literal real(double value) { return {Type::f64, std::bit_cast<std::uint64_t>(value)}; }
Literal truth(bool value) { return {Type::s64, value ? 1U : 0U}; }

double value_of(Literal literal) {
  switch (literal.type) {
    case Type::f32: return std::bit_cast<float>(static_cast<std::uint32_t>(literal.bits));
    case Type::f64: return std::bit_cast<double>(literal.bits);
    case Type::u64: return static_cast<double>(literal.bits);
    default: return static_cast<double>(static_cast<std::int64_t>(literal.bits));
  }
}

std::optional<Literal> read_number(std::string_view text) {
  const int prefix = text.size() > 2 && text[0] == '0' ? text[1] | ('a' - 'A') : 0;
  if (prefix == 'f' || prefix == 'd') {
    const Type type = prefix == 'f' ? Type::f32 : Type::f64;
    const auto bits = to_number<std::uint64_t>(text.substr(2), 16);
    if (!bits || text.size() != 2 + 2 * bytes_of(type)) return std::nullopt;
    return Literal{type, *bits};
  }
  if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    const auto value = to_number<double>(text);
    return value ? std::optional(real(*value)) : std::nullopt;
  }
  const bool is_unsigned = text.ends_with('U');
  if (is_unsigned) text.remove_suffix(1);
  const auto bits = prefix == 'x' || prefix == 'b'
                        ? to_number<std::uint64_t>(text.substr(2), prefix == 'x' ? 16 : 2)
                        : to_number<std::uint64_t>(text, text[0] == '0' ? 8 : 10);
  if (!bits) return std::nullopt;
  return Literal{is_unsigned || *bits >> 63 != 0 ? Type::u64 : Type::s64, *bits};
}

/// Zero for anything but a binary operator.
int precedence_of(std::string_view symbol) {
  static const std::unordered_map<std::string_view, int> operators{
      {"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
      {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
      {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
  const auto found = operators.find(symbol);
  return found != operators.end() ? found->second : 0;
}

template <class T>
std::optional<Literal> compare_literals(std::string_view op, T a, T b) {
  if (op == "==") return truth(a == b);
  if (op == "!=") return truth(a != b);
  if (op == "<") return truth(a < b);
  if (op == ">") return truth(a > b);
  if (op == "<=") return truth(a <= b);
  if (op == ">=") return truth(a >= b);
  return std::nullopt;
}

std::optional<Literal> combine_reals(std::string_view op, double a, double b) {
  if (op == "+") return real(a + b);
  if (op == "-") return real(a - b);
  if (op == "*") return real(a * b);
  if (op == "/") return b != 0 ? std::optional(real(a / b)) : std::nullopt;
  return compare_literals(op, a, b);
}

std::optional<Literal> combine_integers(std::string_view op, Literal left, Literal right) {
  const Type type = left.type == Type::u64 ? Type::u64 : right.type;
  const std::uint64_t a = left.bits;
  const std::uint64_t b = right.bits;
  const auto signed_a = static_cast<std::int64_t>(a);
  const auto signed_b = static_cast<std::int64_t>(b);
  if (op == "+") return Literal{type, a + b};
  if (op == "-") return Literal{type, a - b};
  if (op == "*") return Literal{type, a * b};
  if (op == "&") return Literal{Type::u64, a & b};
  if (op == "|") return Literal{Type::u64, a | b};
  if (op == "^") return Literal{Type::u64, a ^ b};
  if (op == "&&") return truth(a != 0 && b != 0);
  if (op == "||") return truth(a != 0 || b != 0);
  if (op == "<<") return Literal{left.type, a << b % 64};
  if (op == ">>") {
    return Literal{left.type, is_signed(left.type) ? static_cast<std::uint64_t>(signed_a >> b % 64)
                                                   : a >> b % 64};
  }
  if (op == "/" || op == "%") {
    if (b == 0) return std::nullopt;
    if (op == "%") return Literal{Type::s64, a % b};
    if (!is_signed(type)) return Literal{type, a / b};
    return Literal{type, signed_b == -1 ? 0 - a : static_cast<std::uint64_t>(signed_a / signed_b)};
  }
  return is_signed(type) ? compare_literals(op, signed_a, signed_b) : compare_literals(op, a, b);
}

Literal parse_unary(Lexer& lexer, Nesting outer) {
  const Nesting nesting = outer.deeper(lexer);
  if (lexer.accept("WARP_SZ")) return {Type::s64, simt::warp_size};
  if (lexer.accept("+")) return parse_unary(lexer, nesting);
  if (lexer.accept("!")) return truth(parse_unary(lexer, nesting).bits == 0);
  if (lexer.accept("~")) return {Type::u64, ~parse_unary(lexer, nesting).bits};
  if (lexer.accept("-")) {
    const Literal value = parse_unary(lexer, nesting);
    const std::uint64_t sign = std::uint64_t{1} << (bits_of(value.type) - 1);
    return {value.type, is_float(value.type) ? value.bits ^ sign : 0 - value.bits};
  }
  if (!lexer.accept("(")) return parse_number(lexer);
  if (lexer.at(".s64") || lexer.at(".u64")) {
    const Type cast = lexer.take().text == ".s64" ? Type::s64 : Type::u64;
    lexer.expect(")");
    return {cast, parse_unary(lexer, nesting).bits};
  }
  const Literal value = parse_expression(lexer, nesting);
  lexer.expect(")");
  return value;
}

Literal parse_binary(Lexer& lexer, int weakest, Nesting nesting) {
  Literal left = parse_unary(lexer, nesting);
  while (precedence_of(lexer.peek().text) >= weakest) {
    const Token op = lexer.take();
    const Literal right = parse_binary(lexer, precedence_of(op.text) + 1, nesting);
    const auto result = is_float(left.type) || is_float(right.type)
                            ? combine_reals(op.text, value_of(left), value_of(right))
                            : combine_integers(op.text, left, right);
    if (!result) lexer.fail(op.position, "'{}' has no value here", op.text);
    left = *result;
  }
  return left;
}

}  // namespace

bool at_name(const Lexer& lexer) { return lexer.at(Token::Kind::word) && !lexer.at("WARP_SZ"); }

Literal parse_number(Lexer& lexer) {
  const Token token = lexer.expect(Token::Kind::number, "a value");
  const auto literal = read_number(token.text);
  if (!literal) lexer.fail(token.position, "'{}' is not a valid number", token.text);
  return *literal;
}

Literal parse_expression(Lexer& lexer, Nesting nesting) {
  const Literal condition = parse_binary(lexer, 1, nesting);
  if (!lexer.accept("?")) return condition;
  const Literal if_true = parse_expression(lexer, nesting.deeper(lexer));
  lexer.expect(":");
  const Literal if_false = parse_expression(lexer, nesting.deeper(lexer));
  return condition.bits != 0 ? if_true : if_false;
}

std::uint64_t parse_count(Lexer& lexer, std::string_view what, std::uint64_t min,
                          std::uint64_t max) {
  const Position position = lexer.peek().position;
  const Literal count = parse_unary(lexer, {});
  if (is_float(count.type) || count.bits < min || count.bits > max) {
    lexer.fail(position, "{} must be a whole number from {} to {}", what, min, max);
  }
  return count.bits;
}

Operand parse_name(Lexer& lexer) {
  const Token name = lexer.expect(Token::Kind::word, "a name");
  Operand operand{.position = name.position, .name = name.text};
  if (lexer.at("+") || lexer.at("-")) operand.literal = parse_expression(lexer);
  if (is_float(operand.literal.type)) lexer.fail(name.position, "an offset must be an integer");
  return operand;
}

std::optional<std::uint64_t> bits_as(Literal literal, Type type) {
  if (literal.type == type) return literal.bits;
  if (type == Type::f64) return std::bit_cast<std::uint64_t>(value_of(literal));
  if (type == Type::f32) return std::bit_cast<std::uint32_t>(static_cast<float>(value_of(literal)));
  if (!is_float(literal.type)) return literal.bits;
  if (type == Type::b32 || type == Type::b64) {
    return bits_as(literal, type == Type::b32 ? Type::f32 : Type::f64);
  }
  return std::nullopt;
}

}  // namespace uvasim::ptx::syntax
