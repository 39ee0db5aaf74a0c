#include "sim/base/diagnostics.hpp"

#include <algorithm>
#include <vector>

#include "sim/base/lookup.hpp"
#include "sim/base/text.hpp"

namespace uvasim {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

std::string_view line_of(std::string_view text, std::uint32_t number) {
  for (; number > 1 && !text.empty(); --number) take_until(text, "\n");
  text = take_until(text, "\n");
  if (text.ends_with('\r')) text.remove_suffix(1);
  return text;
}

/// The line and a caret under it. A very long line is cut to the part around the caret.
std::string excerpt(std::string_view line, std::size_t caret) {
  constexpr std::size_t reach = 100;
  caret = std::min(caret, line.size());
  std::size_t first = caret > reach ? caret - reach : 0;
  std::size_t last = std::min(line.size(), first + 2 * reach);
  while (first < caret && continues_character(line[first])) ++first;
  while (last < line.size() && last > caret && continues_character(line[last])) --last;

  const std::string_view before = first > 0 ? "..." : "";
  std::string indent(before.size(), ' ');
  for (const char byte : line.substr(first, caret - first)) {
    if (!continues_character(byte)) indent += byte == '\t' ? '\t' : ' ';
  }
  return fmt::format("\n  {}{}{}\n  {}^", before, line.substr(first, last - first),
                     last < line.size() ? "..." : "", indent);
}

std::string describe_error(const SourceLocation& where, const std::string& message) {
  if (!where.file) return "error: " + message;
  if (where.line == 0) return fmt::format("{}: error: {}", where.file->name, message);
  const std::uint32_t column = std::max(where.column, 1U);
  const std::string_view line = line_of(where.file->text, where.line);
  return fmt::format("{}:{}:{}: error: {}{}{}", where.file->name, where.line, column, message,
                     lookalike_note(line), line.empty() ? "" : excerpt(line, column - 1));
}

/// The edits that turn one word into the other. Swapping two letters is one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) { return a[i - 1] == b[j - 1]; };
  std::vector<std::size_t> table((a.size() + 1) * (b.size() + 1));
  const auto at = [&](std::size_t i, std::size_t j) -> std::size_t& {
    return table[i * (b.size() + 1) + j];
  };
  for (std::size_t i = 0; i <= a.size(); ++i) at(i, 0) = i;
  for (std::size_t j = 0; j <= b.size(); ++j) at(0, j) = j;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    for (std::size_t j = 1; j <= b.size(); ++j) {
      at(i, j) =
          std::min({at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        at(i, j) = std::min(at(i, j), at(i - 2, j - 2) + 1);
      }
    }
  }
  return at(a.size(), b.size());
}

}  // namespace

InputError::InputError(SourceLocation where, std::string message)
    : std::runtime_error(printable(describe_error(where, message), "\n\t")),
      where_(std::move(where)),
      message_(std::move(message)) {}

const std::string* nearest_word(std::string_view word, std::span<const std::string> candidates) {
  constexpr std::size_t longest_word = 256;
  if (word.size() > longest_word) return nullptr;

  const std::string* nearest = nullptr;
  std::size_t bound = (word.size() + 1) / 3 + 1;
  for (const std::string& candidate : candidates) {
    if (candidate == word || candidate.size() >= word.size() + bound) continue;
    const std::size_t distance = edit_distance(lower_case(word), lower_case(candidate));
    if (distance < bound) {
      nearest = &candidate;
      bound = distance;
    }
  }
  if (nearest != nullptr || word.size() < 3) return nearest;
  return first_that(candidates, [&](auto& name) { return name != word && name.starts_with(word); });
}

std::string did_you_mean(std::string_view word, std::span<const std::string> candidates) {
  const std::string* nearest = nearest_word(word, candidates);
  if (nearest == nullptr) return "";
  return fmt::format("; {}did you mean '{}'?",
                     lower_case(*nearest) == lower_case(word) ? "letter case matters: " : "",
                     *nearest);
}

}  // namespace uvasim
