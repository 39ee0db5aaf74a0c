#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/diagnostics.hpp"
#include "tools/teaching/litmus/operation.hpp"

namespace uvasim::litmus {

struct Token {
  enum class Kind : std::uint8_t { word, number, symbol, end };
  Kind kind = Kind::end;
  std::string_view text;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

/// The tokens of a test from its initial values on, without comments and quoted remarks.
class Tokens {
 public:
  /// Throws an InputError unless the file starts with "PTX".
  explicit Tokens(std::shared_ptr<const SourceFile> source);

  const std::string& title() const { return title_; }
  const std::string& first_remark() const { return first_remark_; }

  const Token& peek(std::size_t ahead = 0) const;
  const Token& take();
  bool take_if(std::string_view text);
  void expect(std::string_view text);
  const Token& take_word(std::string_view what);
  Value take_number();

  /// What was taken from `first` on, on one line and without comments.
  std::string text_since(const Token& first) const;

  [[noreturn]] void fail(const Token& at, std::string message) const;
  template <class First, class... Rest>
  [[noreturn]] void fail(const Token& at, fmt::format_string<First, Rest...> message, First&& first,
                         Rest&&... rest) const {
    fail(at, fmt::format(message, std::forward<First>(first), std::forward<Rest>(rest)...));
  }
  /// Fails at the next token, which is not `what`.
  [[noreturn]] void fail_expecting(std::string_view what) const;

 private:
  void advance(std::size_t length);
  std::string_view take_enclosed(std::string_view open, std::string_view close);
  void skip_blanks();
  Token scan();

  std::shared_ptr<const SourceFile> source_;
  std::string_view rest_;
  std::uint32_t line_ = 1;
  std::uint32_t column_ = 1;
  std::string title_;
  std::string first_remark_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
};

}  // namespace uvasim::litmus
