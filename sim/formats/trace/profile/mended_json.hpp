#pragma once

#include <cstdint>
#include <streambuf>
#include <string>
#include <string_view>

#include "sim/formats/trace/input/input.hpp"

namespace uvasim::trace {

/// Mends what profilers get wrong: quotes and backslashes in names, bytes that are not UTF-8, and
/// `inf`, `nan` and `N/A`. Each byte stays in its place.
class MendedJson final : public std::streambuf {
 public:
  explicit MendedJson(Input& input) : input_(input) {}

  /// Of the last byte that was read.
  std::uint64_t line();
  std::uint64_t column() const { return column_; }
  bool has_ended() const { return has_ended_; }

  void skip(std::string_view output);
  /// The parser keeps all that it has read since a string or a number began, so that is limited.
  void note_value() { since_value_ = 0; }

 private:
  static constexpr std::size_t lookahead = 64;

  int_type underflow() override;
  // These two give how many bytes they have dealt with.
  std::size_t mend_string(std::size_t at);
  std::size_t mend_other(std::size_t at);

  Input& input_;
  std::string mended_;
  std::size_t since_value_ = 0;  // bytes, counted a piece at a time
  bool is_in_string_ = false;
  char previous_ = 0;  // in a string
  int braces_ = 0;     // that a dictionary in this string has opened
  bool has_ended_ = false;
  const char* counted_ = nullptr;
  std::uint64_t line_ = 1;
  std::uint64_t column_ = 0;
};

}  // namespace uvasim::trace
