#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace uvasim {

/// Text that a user gave us, kept so that an error can show its line.
struct SourceFile {
  std::string name;
  std::string text;
};

struct SourceLocation {
  std::shared_ptr<const SourceFile> file;  // null where there is no place to point at
  std::uint32_t line = 0;                  // from 1; 0 for the file as a whole
  std::uint32_t column = 0;                // from 1, in bytes
};

/// A mistake in the user's input. what() is `file:line:column: error: message`, then the line
/// and a caret under the column.
class InputError : public std::runtime_error {
 public:
  InputError(SourceLocation where, std::string message);
  template <class First, class... Rest>
  InputError(SourceLocation where, fmt::format_string<First, Rest...> message, First&& first,
             Rest&&... rest)
      : InputError(std::move(where),
                   fmt::format(message, std::forward<First>(first), std::forward<Rest>(rest)...)) {}

  const SourceLocation& where() const { return where_; }
  const std::string& message() const { return message_; }

 private:
  SourceLocation where_;
  std::string message_;
};

/// The candidate that `word` is most likely a misspelling of, or null if none is near.
const std::string* nearest_word(std::string_view word, std::span<const std::string> candidates);

/// "; did you mean 'x'?" for the candidate nearest to `word`, or nothing if none is near.
std::string did_you_mean(std::string_view word, std::span<const std::string> candidates);

}  // namespace uvasim
