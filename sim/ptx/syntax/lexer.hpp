#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "sim/ptx/syntax/source.hpp"

namespace uvasim::ptx::syntax {

struct Token {
  enum class Kind : std::uint8_t {
    word,       // a name or an opcode, with any dotted suffixes: %tid.x, ld.global.u32
    directive,  // .reg, .u32
    number,
    string,  // with its quotes
    symbol,
    end,
  };

  Kind kind = Kind::end;
  std::string_view text;
  Position position;
};

/// Splits a module into tokens as they are asked for.
class Lexer {
 public:
  explicit Lexer(const Source& source);

  const Token& peek() const { return next_; }
  bool at(std::string_view text) const { return next_.text == text; }
  bool at(Token::Kind kind) const { return next_.kind == kind; }

  Token take();
  /// Takes the next token if it is `text`.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  Token expect(Token::Kind kind, std::string_view what);
  void skip_past(std::string_view text);

  template <class... Values>
  [[noreturn]] void fail(Position at, Message<Values...> text, const Values&... values) const {
    source_->fail(at, text, values...);
  }
  [[noreturn]] void fail_expecting(std::string_view what) const;

 private:
  char character(std::size_t ahead = 0) const;
  Position position() const;
  void advance();
  void skip_blanks();
  Token::Kind scan();
  Token::Kind scan_word();
  Token::Kind scan_number();
  Token::Kind scan_string();

  const Source* source_;
  std::string_view text_;
  std::size_t offset_ = 0;
  std::size_t line_start_ = 0;
  std::uint32_t line_ = 1;
  Token next_;
};

/// Bounds the depth of the parser's recursion, and so its use of the stack.
struct Nesting {
  static constexpr unsigned limit = 200;
  unsigned depth = 0;

  Nesting deeper(const Lexer& lexer) const {
    if (depth == limit) lexer.fail(lexer.peek().position, "this is nested too deeply");
    return {depth + 1};
  }
};

}  // namespace uvasim::ptx::syntax
