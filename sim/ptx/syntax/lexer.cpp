#include "sim/ptx/syntax/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "sim/base/text.hpp"

namespace uvasim::ptx::syntax {
namespace {

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool continues_name(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$'; }
bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

constexpr std::array<std::string_view, 8> two_character_symbols{
    "<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};

}  // namespace

Lexer::Lexer(const Source& source) : source_(&source), text_(source.file->text) { take(); }

Token Lexer::take() {
  const Token taken = next_;
  skip_blanks();
  const std::size_t start = offset_;
  next_.position = position();
  next_.kind = scan();
  next_.text = text_.substr(start, offset_ - start);
  return taken;
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  take();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail_expecting(fmt::format("'{}'", text));
}

Token Lexer::expect(Token::Kind kind, std::string_view what) {
  if (!at(kind)) fail_expecting(what);
  return take();
}

void Lexer::skip_past(std::string_view text) {
  while (!at(text) && !at(Token::Kind::end)) take();
  expect(text);
}

void Lexer::fail_expecting(std::string_view what) const {
  if (at(Token::Kind::end)) fail(next_.position, "expected {}, but the file ends here", what);
  fail(next_.position, "expected {}, found '{}'", what, next_.text);
}

char Lexer::character(std::size_t ahead) const {
  return offset_ + ahead < text_.size() ? text_[offset_ + ahead] : '\0';
}

Position Lexer::position() const {
  return {line_, static_cast<std::uint32_t>(offset_ - line_start_ + 1)};
}

void Lexer::advance() {
  if (text_[offset_++] == '\n') {
    ++line_;
    line_start_ = offset_;
  }
}

void Lexer::skip_blanks() {
  while (offset_ < text_.size()) {
    if (is_one_of(character(), " \t\r\n\f\v")) {
      advance();
    } else if (character() == '/' && character(1) == '/') {
      offset_ = std::min(text_.find('\n', offset_), text_.size());
    } else if (character() == '/' && character(1) == '*') {
      const std::size_t close = text_.find("*/", offset_ + 2);
      if (close == std::string_view::npos) fail(position(), "this comment is never closed");
      while (offset_ < close + 2) advance();
    } else {
      return;
    }
  }
}

Token::Kind Lexer::scan() {
  const char first = character();
  // PTX that a compiler hands over in memory, or writes with its terminator, ends with a NUL.
  if (first == '\0' && text_.find_first_not_of('\0', offset_) == std::string_view::npos) {
    return Token::Kind::end;
  }
  if (is_digit(first) || (first == '.' && is_digit(character(1)))) return scan_number();
  if (continues_name(first) || (first == '%' && continues_name(character(1)))) return scan_word();
  if (first == '.' && continues_name(character(1))) {
    for (++offset_; continues_name(character());) ++offset_;
    return Token::Kind::directive;
  }
  if (first == '"') return scan_string();
  if (!is_one_of(first, "{}[]()<>,;:@!~+-*/%&|^=?")) {
    if (first > ' ' && first <= '~') fail(position(), "unexpected character '{}'", first);
    fail(position(), "unexpected byte {:#04x}; PTX is plain text",
         static_cast<unsigned char>(first));
  }
  offset_ += std::ranges::count(two_character_symbols, text_.substr(offset_, 2)) != 0 ? 2 : 1;
  return Token::Kind::symbol;
}

Token::Kind Lexer::scan_word() {
  for (++offset_;; ++offset_) {
    if (character() == ':' && character(1) == ':') {
      ++offset_;
    } else if (!continues_name(character(character() == '.' ? 1 : 0))) {
      return Token::Kind::word;
    }
  }
}

Token::Kind Lexer::scan_number() {
  const bool decimal = character() != '0' || !is_one_of(character(1), "xXfFdD");
  while (continues_name(character()) || character() == '.') {
    const bool signed_exponent =
        decimal && is_one_of(character(), "eE") && is_one_of(character(1), "+-");
    offset_ += signed_exponent ? 2 : 1;
  }
  return Token::Kind::number;
}

Token::Kind Lexer::scan_string() {
  const Position start = position();
  for (++offset_; character() != '"'; ++offset_) {
    if (character() == '\\') ++offset_;
    if (character() == '\n' || character() == '\0') fail(start, "this string is never closed");
  }
  ++offset_;
  return Token::Kind::string;
}

}  // namespace uvasim::ptx::syntax
