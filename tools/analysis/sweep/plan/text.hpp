#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/base/diagnostics.hpp"
#include "sim/formats/scenario/input/quantity.hpp"

namespace uvasim::sweep {

/// A piece of a command line or of a plan file, which knows where it was written.
struct Text {
  std::string text;
  SourceLocation where;

  /// Without the spaces around it.
  Text part(std::size_t first, std::size_t length = std::string::npos) const;
  /// At each comma that is outside parentheses. An empty item is an error.
  std::vector<Text> items() const;

  /// Of an expression without params, such as "4 KiB" or "2 * 1024".
  scenario::Quantity quantity() const;
  std::uint64_t whole_number(std::uint64_t min) const;
  /// "90", "90 s", "1.5 min", "2h". Nothing for "none".
  std::optional<double> seconds() const;

  [[noreturn]] void fail(std::string message) const;
  template <class First, class... Rest>
  [[noreturn]] void fail(fmt::format_string<First, Rest...> message, First&& first,
                         Rest&&... rest) const {
    fail(fmt::format(message, std::forward<First>(first), std::forward<Rest>(rest)...));
  }
};

struct Setting {
  Text path;
  Text value;
};

/// From "PATH=VALUE". `example` shows the form in the error.
Setting split_setting(const Text& text, const std::string& example);

}  // namespace uvasim::sweep
