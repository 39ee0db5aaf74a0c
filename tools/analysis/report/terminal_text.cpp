#include "tools/analysis/report/terminal_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <span>

namespace uvasim::report {
namespace {

constexpr std::string_view ellipsis = "...";

struct Character {
  char32_t code = 0;  // 0 for a byte that is not UTF-8
  std::size_t bytes = 1;
};

struct CodeRange {
  char32_t first;
  char32_t last;
};

bool is_in(std::span<const CodeRange> ranges, char32_t code) {
  return std::any_of(ranges.begin(), ranges.end(),
                     [&](CodeRange range) { return code >= range.first && code <= range.last; });
}

Character first_character(std::string_view text) {
  namespace utf = boost::locale::utf;
  auto end = text.begin();
  const utf::code_point code = utf::utf_traits<char>::decode(end, text.end());
  if (code == utf::illegal || code == utf::incomplete) return {};
  return {code, static_cast<std::size_t>(end - text.begin())};
}

bool steers_terminal(char32_t code) {
  constexpr std::array<CodeRange, 4> controls{
      {{0, 0x1F}, {0x7F, 0x9F}, {0x2028, 0x202E}, {0x2066, 0x2069}}};
  return is_in(controls, code);
}

/// East Asian scripts and emoji take two columns.
std::size_t columns_of(char32_t code) {
  constexpr std::array<CodeRange, 5> wide{
      {{0x2E80, 0xA4CF}, {0xAC00, 0xD7A3}, {0xF900, 0xFAFF}, {0xFF00, 0xFF60}, {0x1F300, 0x3FFFD}}};
  return is_in(wide, code) ? 2 : 1;
}

std::string without_controls(std::string_view text, std::string_view kept) {
  std::string result;
  while (!text.empty()) {
    const Character character = first_character(text);
    const bool keep = !steers_terminal(character.code) || kept.find(text.front()) != kept.npos;
    result += keep ? text.substr(0, character.bytes) : "?";
    text.remove_prefix(character.bytes);
  }
  return result;
}

/// The length in bytes of the longest start of `text` that fits `width` columns.
std::size_t bytes_that_fit(std::string_view text, std::size_t width) {
  std::size_t bytes = 0;
  while (bytes < text.size()) {
    const Character character = first_character(text.substr(bytes));
    if (columns_of(character.code) > width) break;
    width -= columns_of(character.code);
    bytes += character.bytes;
  }
  return bytes;
}

}  // namespace

std::string printable(std::string_view text) { return without_controls(text, ""); }

std::string printable_lines(std::string_view text) { return without_controls(text, "\n\t"); }

std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const Character character = first_character(text);
    width += columns_of(character.code);
    text.remove_prefix(character.bytes);
  }
  return width;
}

std::string elide(std::string_view text, std::size_t width) {
  std::string result = printable(text);
  if (width_of(result) <= width) return result;
  const std::string_view mark = ellipsis.substr(0, width);
  result.resize(bytes_that_fit(result, width - mark.size()));
  return result.append(mark);
}

std::vector<std::string> wrap(std::string_view text, std::size_t width) {
  const std::string whole = printable(text);
  std::vector<std::string> lines;
  for (std::string_view rest = whole; !rest.empty();) {
    std::size_t end = std::max(bytes_that_fit(rest, width), first_character(rest).bytes);
    if (const std::size_t space = rest.rfind(' ', end); end < rest.size() && space != rest.npos) {
      end = space;
    }
    if (end > 0) lines.emplace_back(rest.substr(0, end));
    rest.remove_prefix(std::min(rest.find_first_not_of(' ', end), rest.size()));
  }
  return lines;
}

std::string paragraph(std::string_view text, std::size_t max_rows) {
  std::vector<std::string> lines = wrap(text, screen_width);
  if (lines.size() > max_rows) {
    lines[max_rows - 1] = elide(lines[max_rows - 1] + " " + lines[max_rows], screen_width);
    lines.resize(max_rows);
  }
  return lines.empty() ? "" : fmt::format("{}\n", fmt::join(lines, "\n"));
}

std::string list_of(const std::vector<std::string>& items) {
  if (items.size() < 2) return items.empty() ? "" : items.front();
  return fmt::format("{} and {}", fmt::join(items.begin(), items.end() - 1, ", "), items.back());
}

std::string count_of(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace uvasim::report
