#include "sim/base/text.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace uvasim {
namespace {

std::optional<std::string> to_utf8(std::string_view bytes, const char* encoding) {
  std::string text(bytes.size() + bytes.size() / 2, '\0');
  char* from = const_cast<char*>(bytes.data());
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", encoding);
  const bool is_whole = iconv(converter, &from, &unread, &to, &room) != SIZE_MAX;
  iconv_close(converter);
  text.resize(text.size() - room);
  return is_whole ? std::optional(std::move(text)) : std::nullopt;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t at = kept; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
}

struct Lookalike {
  std::string_view first;  // in UTF-8, whose order is that of the characters
  std::string_view last;
  std::string_view name;
  std::string_view remedy;
};

constexpr auto lookalikes = std::to_array<Lookalike>({
    {"\u00A0", "\u00A0", "a no-break space", "type a plain space"},
    {"\u202F", "\u202F", "a no-break space", "type a plain space"},
    {"\u2000", "\u200A", "a typographic space", "type a plain space"},
    {"\u3000", "\u3000", "a full-width space", "type a plain space"},
    {"\u00AD", "\u00AD", "an invisible soft hyphen", "delete it"},
    {"\u200B", "\u200F", "an invisible character", "delete it"},
    {"\uFEFF", "\uFEFF", "an invisible byte-order mark", "delete it"},
    {"\u2018", "\u201F", "a curly quote", "type ' or \""},
    {"\u2010", "\u2015", "a typographic dash", "type -"},
    {"\u2212", "\u2212", "a typographic minus sign", "type -"},
    {"\u00D7", "\u00D7", "a multiplication sign", "type *"},
    {"\uFF01", "\uFF5E", "a full-width character", "type the plain one"},
});

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower) {
    if (byte >= 'A' && byte <= 'Z') byte = static_cast<char>(byte - 'A' + 'a');
  }
  return lower;
}

bool is_utf8(std::string_view text) {
  const auto is_ascii = [](char byte) { return (byte & 0x80) == 0; };
  return std::all_of(text.begin(), text.end(), is_ascii) || to_utf8(text, "UTF-8");
}

void drop_byte_order_mark(std::string& text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  if (text.starts_with(mark)) text.erase(0, mark.size());
}

std::optional<std::string> plain_text(std::string bytes) {
  const bool is_utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  std::optional<std::string> text =
      is_utf16 ? to_utf8(bytes, "UTF-16") : std::optional(std::move(bytes));
  if (!text) return std::nullopt;
  drop_byte_order_mark(*text);
  unify_line_ends(*text);
  return text;
}

std::string lookalike_note(std::string_view line) {
  constexpr std::size_t longest_searched = 4096;
  line = line.substr(0, longest_searched);
  line = line.substr(0, std::min(line.find(" #"), line.find("//")));  // comments may hold anything
  for (std::size_t at = 0; at < line.size(); ++at) {
    for (const Lookalike& kind : lookalikes) {
      const std::string_view found = line.substr(at, kind.first.size());
      if (found < kind.first || found > kind.last) continue;
      return fmt::format("; this line has {} ('{}'): {}", kind.name, found, kind.remedy);
    }
  }
  return "";
}

}  // namespace uvasim
