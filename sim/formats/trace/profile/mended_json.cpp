#include "sim/formats/trace/profile/mended_json.hpp"

#include <fmt/format.h>

#include "sim/base/text.hpp"
#include "sim/base/units.hpp"

namespace uvasim::trace {

std::uint64_t MendedJson::line() {
  for (; counted_ < gptr(); ++counted_) {
    ++column_;
    if (*counted_ != '\n') continue;
    ++line_;
    column_ = 0;
  }
  return line_;
}

void MendedJson::skip(std::string_view output) {
  line_ += static_cast<std::uint64_t>(std::ranges::count(output, '\n'));
  input_.consume(output.size());
}

MendedJson::int_type MendedJson::underflow() {
  const std::uint64_t reached = line();
  if (since_value_ > longest_line) {
    input_.fail_at(reached, column_,
                   fmt::format("a string, or a stretch of JSON without one, is longer than {}",
                               format_bytes(longest_line)));
  }
  std::string_view bytes;
  try {
    bytes = input_.peek(2 * lookahead);
  } catch (const InputError& error) {
    input_.fail_at(reached, column_, error.message());
  }
  has_ended_ = bytes.empty();
  if (has_ended_) return traits_type::eof();
  mended_.assign(bytes);
  const std::size_t wanted = bytes.size() < 2 * lookahead ? bytes.size() : bytes.size() - lookahead;
  std::size_t at = 0;
  while (at < wanted) at += is_in_string_ ? mend_string(at) : mend_other(at);
  input_.consume(at);
  since_value_ += at;
  counted_ = mended_.data();
  setg(mended_.data(), mended_.data(), mended_.data() + at);
  return traits_type::to_int_type(mended_.front());
}

std::size_t MendedJson::mend_string(std::size_t at) {
  char& letter = mended_[at];
  if (letter == '\n') braces_ = 0;
  if (letter == '}' && braces_ > 0) --braces_;
  if (letter == '"') {
    const std::size_t next = mended_.find_first_not_of(" \t", at + 1);
    const bool may_end = next == std::string::npos || contains(",:]}\r\n", {&mended_[next], 1});
    // A name may hold a whole dictionary, whose quotes look like those of JSON.
    if (!may_end && previous_ == '{') ++braces_;
    is_in_string_ = !may_end || (braces_ > 0 && next != std::string::npos);
    if (is_in_string_) letter = '\'';
  } else if (letter == '\\') {
    if (mended_[at + 1] == '"' || mended_[at + 1] == '\\') return 2;
    letter = '/';
  } else if ((letter < ' ' || letter > '~') && letter != '\n') {
    letter = '?';
  }
  if (letter == '{' && braces_ > 0 && mended_[at + 1] != '"') ++braces_;
  previous_ = letter;
  return 1;
}

std::size_t MendedJson::mend_other(std::size_t at) {
  is_in_string_ = mended_[at] == '"';
  if (mended_[at] < 'I') return 1;
  if (mended_.compare(at, 3, "N/A") == 0) {
    mended_.replace(at, 3, "\"\" ");
    return 3;
  }
  for (const std::string_view word : {"Infinity", "inf", "nan", "NaN"}) {
    if (mended_.compare(at, word.size(), word) != 0) continue;
    mended_.replace(at, word.size(), word.size(), ' ');
    mended_[at] = '0';
    return word.size();
  }
  return 1;
}

}  // namespace uvasim::trace
