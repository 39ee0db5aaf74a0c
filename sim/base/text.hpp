#pragma once

#include <optional>
#include <string>
#include <string_view>

// Text as people type and save it. Nothing here depends on the locale.
namespace uvasim {

constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

/// Of the letters A to Z only.
std::string lower_case(std::string_view text);

bool is_utf8(std::string_view text);
void drop_byte_order_mark(std::string& text);

/// As UTF-8 with no byte-order mark, and with LF for each CRLF or CR. Nothing for damaged UTF-16.
std::optional<std::string> plain_text(std::string bytes);

/// For a line in which a word processor or a web page has left a character that only looks like
/// one of the keyboard's: "; this line has a no-break space ...". Otherwise empty.
std::string lookalike_note(std::string_view line);

}  // namespace uvasim
