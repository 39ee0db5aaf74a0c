#include <fmt/format.h>

#include <array>

#include "sim/formats/trace/cpu/readers.hpp"
#include "sim/formats/trace/input/text.hpp"

namespace uvasim::trace {
namespace {

struct LackeyRecord {
  char tag = 0;
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
};

constexpr std::uint8_t not_hex = 0xFF;
constexpr auto hex_values = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(not_hex);
  for (std::uint8_t value = 0; value < 16; ++value) {
    values[static_cast<unsigned char>("0123456789abcdef"[value])] = value;
    values[static_cast<unsigned char>("0123456789ABCDEF"[value])] = value;
  }
  return values;
}();

constexpr std::uint8_t hex_value(char letter) {
  return hex_values[static_cast<unsigned char>(letter)];
}
constexpr bool is_tag(char letter) {
  return letter == 'I' || letter == 'L' || letter == 'S' || letter == 'M';
}

/// "TAG ADDRESS,SIZE" with any tag. The digits are taken by hand, since all the time goes here.
bool parse_lackey(std::string_view line, LackeyRecord& record) {
  line = trimmed(line);
  if (line.size() < 5 || !is_blank(line[1])) return false;
  record = {line[0]};
  std::size_t at = 2;
  while (is_blank(line[at])) ++at;
  if (has_hex_prefix(line.substr(at))) at += 2;
  const std::size_t first = at;
  for (; at < line.size() && hex_value(line[at]) != not_hex; ++at) {
    record.address = record.address << 4 | hex_value(line[at]);
  }
  if (at == first || at - first > 16 || at + 1 >= line.size() || line[at] != ',') return false;
  const std::string_view size = trimmed(line.substr(at + 1));
  for (const char digit : size) {
    if (!is_digit(digit)) return false;
    record.bytes = record.bytes * 10 + static_cast<unsigned>(digit - '0');
  }
  return size.size() < 10;
}

/// A record behind output that the program did not end with a line break.
bool parse_behind_output(std::string_view line, LackeyRecord& record) {
  const std::size_t gap = line.rfind(' ');
  if (gap == std::string_view::npos || gap < 3 || line.size() - gap < 11) return false;
  const std::string_view tag = line.substr(gap - 2, 2);
  return (tag == "I " || tag[0] == ' ') && parse_lackey(line.substr(gap - 2), record) &&
         is_tag(record.tag);
}

/// Whether a line that is no record was meant for one, rather than printed by the program.
bool resembles_record(std::string_view line, bool is_last) {
  const std::string_view tag = take_word(line);
  if (tag.size() != 1 || !is_tag(tag[0])) return false;
  const std::string_view word = take_word(line);
  const auto digits = static_cast<std::size_t>(
      std::ranges::count_if(word, [](char each) { return hex_value(each) != not_hex; }));
  const bool has_digit = std::ranges::any_of(word, is_digit);
  return (is_last && digits == word.size()) || (has_digit && (digits >= 6 || contains(word, ",")));
}

class LackeyReader final : public CpuReader {
 public:
  using CpuReader::CpuReader;

 private:
  bool read_record() override {
    LackeyRecord record;
    do {
      if (!input_.next_line()) return false;
    } while (!(parse_lackey(input_.line(), record) && is_tag(record.tag)) && !read_other(record));

    if (record.bytes > CpuAccess::most_bytes || (record.bytes == 0 && record.tag != 'I')) {
      input_.fail(
          fmt::format("an access has 1 to {} bytes, not {}", CpuAccess::most_bytes, record.bytes));
    }
    if (record.tag == 'I') ++fetches_;
    if (!reading_.take()) return true;
    const auto bytes = static_cast<std::uint32_t>(record.bytes);
    if (record.tag == 'I') add_instruction();
    if (record.tag == 'L' || record.tag == 'M') add(record.address, bytes, false);
    if (record.tag == 'S' || record.tag == 'M') add(record.address, bytes, true);
    return true;
  }

  /// Says whether there is a record in the line after all.
  bool read_other(LackeyRecord& record) {
    const std::string_view line = trimmed(input_.line());
    if (line.empty() || line.starts_with("SB ")) return false;
    if (parse_lackey(line, record) && line.size() > 10) {
      input_.fail("a record's tag is I, L, S or M", line);
    }
    if (resembles_record(line, input_.is_line_unended()) || contains(line, {"\0", 1})) {
      input_.fail("expected a record such as ' L 0401ab70,8'", line);
    }
    if (parse_behind_output(line, record)) {
      ++other_lines_;
      return true;
    }
    if (line.starts_with("==") || line.starts_with("--")) {
      read_banner(line);
    } else {
      ++other_lines_;
    }
    return false;
  }

  void read_banner(std::string_view line) {
    has_banner_ = has_banner_ || contains(line, "Lackey");
    take_until(line, "guest instrs:");
    std::string digits(trimmed(line));
    std::erase(digits, ',');
    if (const auto count = to_number(digits)) executed_ = executed_.value_or(0) + *count;
  }

  void finish() override {
    reading_.finish(input_, "record");
    reading_.note("lackey records no registers or threads, so no access waits for another.");
    reading_.note_count(other_lines_, "line", "of other output had no part in the replay.");
    if (reading_.is_full()) return;
    if (has_banner_ && !executed_) {
      reading_.note("The log lacks lackey's closing summary, so it may have been cut.");
    } else if (fetches_ > 0 && executed_.value_or(0) > fetches_) {
      reading_.note(fmt::format("The log has {} of the {} instructions that its summary counts.",
                                fetches_, *executed_));
    }
  }

  std::uint64_t fetches_ = 0;
  std::uint64_t other_lines_ = 0;
  bool has_banner_ = false;
  std::optional<std::uint64_t> executed_;
};

}  // namespace

std::unique_ptr<CpuReader> open_lackey(Source& source, Reading& reading) {
  return std::make_unique<LackeyReader>(source, reading);
}

bool is_lackey_record(std::string_view line) {
  LackeyRecord record;
  return parse_lackey(line, record) && is_tag(record.tag);
}

}  // namespace uvasim::trace
