#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct UConverter;

// Text as people type, save and see it. Nothing here depends on the locale.
namespace uvasim {

constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

constexpr bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Takes what comes before the first `separator` off `text`, and the separator too.
constexpr std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + separator.size()));
  return taken;
}

/// Nothing unless all of the text is one. An integer may be given its base.
template <class Number = std::uint64_t, class... Base>
std::optional<Number> to_number(std::string_view text, Base... base) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value, base...);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

constexpr bool has_hex_prefix(std::string_view text) {
  return text.starts_with("0x") || text.starts_with("0X");
}

/// What lies between the separators, so one part more than there are of those.
std::vector<std::string_view> split(std::string_view text, char separator);
/// Of the letters A to Z only.
std::string lower_case(std::string_view text);
/// "1 line", "2 lines", "2 copies".
std::string count_of(std::uint64_t count, std::string_view noun);
/// "a", "a and b", "a, b and c".
std::string list_of(const std::vector<std::string>& items);

/// Turns a file's bytes into UTF-8, piece by piece, as its byte-order mark says.
class Decoder {
 public:
  explicit Decoder(std::string_view first_bytes);

  std::size_t mark_bytes() const { return static_cast<std::size_t>(mark_bytes_); }
  /// Whether what follows the mark, if there is one, needs no decoding.
  bool is_plain() const { return converter_ == nullptr; }
  /// Nothing if the bytes are damaged, or end within a character.
  std::optional<std::string> decode(std::string_view bytes, bool is_last);

 private:
  std::int32_t mark_bytes_ = 0;
  std::shared_ptr<UConverter> converter_;
};

/// A whole file through a Decoder, with LF for each CRLF or CR.
std::optional<std::string> plain_text(std::string_view bytes);
bool is_utf8(std::string_view text);

/// For a line in which a word processor or a web page has left a character that only looks like
/// one of the keyboard's: "; this line has ... (no-break space) ...". Otherwise empty.
std::string lookalike_note(std::string_view line);

/// `text` with '?' in place of whatever could steer a terminal, unless that is among `kept`:
/// control characters, changes of writing direction, and bytes that are not UTF-8.
std::string printable(std::string_view text, std::string_view kept = {});
/// The columns that printable text takes.
std::size_t width_of(std::string_view text);
/// Its longest start that fits in so many.
std::string_view start_that_fits(std::string_view text, std::size_t width);
/// Printable text of at most `width` columns, ending in "..." if it was cut.
std::string elide(std::string_view text, std::size_t width);

}  // namespace uvasim
