#include "tools/teaching/litmus/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim_all.hpp>
#include <cctype>

#include "sim/base/text.hpp"

namespace uvasim::litmus {
namespace {

constexpr std::size_t most_tokens = 20'000;

bool is_blank(char c) { return std::isspace(static_cast<unsigned char>(c)) != 0; }
bool is_of_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.';
}

std::string on_one_line(std::string_view text) {
  return boost::trim_fill_copy_if(std::string(text), " ", is_blank);
}

}  // namespace

Tokens::Tokens(std::shared_ptr<const SourceFile> source)
    : source_(std::move(source)), rest_(source_->text) {
  skip_blanks();
  if (const Token first = scan(); first.text != "PTX" && first.text != "ptx") {
    fail(first, "a litmus test starts with 'PTX' and its name; no other dialect is read");
  }
  const std::string_view name = rest_.substr(0, rest_.find_first_of("\n\"{"));
  title_ = on_one_line(name);
  advance(name.size());
  // All before the initial values is free text.
  for (skip_blanks(); !rest_.empty() && !rest_.starts_with('{'); skip_blanks()) advance(1);
  do {
    skip_blanks();
    tokens_.push_back(scan());
    if (tokens_.size() > most_tokens) fail(tokens_.back(), "this test is too large to enumerate");
  } while (tokens_.back().kind != Token::Kind::end);
}

void Tokens::advance(std::size_t length) {
  for (const char c : rest_.substr(0, length)) {
    line_ += c == '\n' ? 1 : 0;
    column_ = c == '\n' ? 1 : column_ + 1;
  }
  rest_.remove_prefix(std::min(length, rest_.size()));
}

std::string_view Tokens::take_enclosed(std::string_view open, std::string_view close) {
  const std::size_t end = rest_.find(close, open.size());
  if (end == std::string_view::npos) {
    fail({.line = line_, .column = column_}, "this {} is never closed", open);
  }
  const std::string_view inside = rest_.substr(open.size(), end - open.size());
  advance(end + close.size());
  return inside;
}

void Tokens::skip_blanks() {
  while (!rest_.empty()) {
    if (is_blank(rest_.front())) {
      advance(1);
    } else if (rest_.starts_with("//")) {
      advance(rest_.find('\n'));
    } else if (rest_.starts_with("(*")) {
      take_enclosed("(*", "*)");
    } else if (rest_.starts_with("/*")) {
      take_enclosed("/*", "*/");
    } else if (rest_.starts_with('"')) {
      const std::string_view remark = take_enclosed("\"", "\"");
      if (first_remark_.empty()) first_remark_ = on_one_line(remark);
    } else {
      return;
    }
  }
}

Token Tokens::scan() {
  Token token{.line = line_, .column = column_};
  if (rest_.empty()) return token;

  const bool is_negative = rest_.size() > 1 && rest_[0] == '-' && is_digit(rest_[1]);
  std::size_t length = 1;
  if (is_negative || is_of_word(rest_[0])) {
    token.kind = is_negative || is_digit(rest_[0]) ? Token::Kind::number : Token::Kind::word;
    while (length < rest_.size() && is_of_word(rest_[length])) ++length;
  } else {
    if (std::ispunct(static_cast<unsigned char>(rest_[0])) == 0) {
      fail(token, "this character belongs only in a comment");
    }
    token.kind = Token::Kind::symbol;
    for (const std::string_view pair : {"/\\", "\\/", "==", "!=", "<=", ">="}) {
      if (rest_.starts_with(pair)) length = 2;
    }
  }
  token.text = rest_.substr(0, length);
  advance(length);
  return token;
}

const Token& Tokens::peek(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const Token& Tokens::take() {
  const Token& token = peek();
  if (token.kind != Token::Kind::end) ++next_;
  return token;
}

bool Tokens::take_if(std::string_view text) {
  if (peek().text != text) return false;
  take();
  return true;
}

void Tokens::expect(std::string_view text) {
  if (!take_if(text)) fail_expecting(fmt::format("'{}'", text));
}

const Token& Tokens::take_word(std::string_view what) {
  if (peek().kind != Token::Kind::word) fail_expecting(what);
  return take();
}

Value Tokens::take_number() {
  if (peek().kind != Token::Kind::number) fail_expecting("a number");
  const Token& token = take();
  const auto value = has_hex_prefix(token.text) ? to_number<Value>(token.text.substr(2), 16)
                                                : to_number<Value>(token.text);
  if (!value) fail(token, "'{}' is not a signed 64-bit integer", token.text);
  return *value;
}

std::string Tokens::text_since(const Token& first) const {
  std::string text;
  const char* previous_end = first.text.data();
  for (const Token* token = &first; token != &peek(); ++token) {
    if (token->text.data() != previous_end) text += ' ';
    text += token->text;
    previous_end = token->text.data() + token->text.size();
  }
  return text;
}

void Tokens::fail(const Token& at, std::string message) const {
  throw InputError({source_, at.line, at.column}, std::move(message));
}

void Tokens::fail_expecting(std::string_view what) const {
  const Token& found = peek();
  fail(found, found.kind == Token::Kind::end
                  ? fmt::format("expected {}, but the file ends", what)
                  : fmt::format("expected {}, not '{}'", what, found.text));
}

}  // namespace uvasim::litmus
