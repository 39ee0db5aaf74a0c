#include "sim/formats/scenario/input/yaml_mistakes.hpp"

#include <yaml-cpp/exceptions.h>

#include <algorithm>
#include <utility>

#include "sim/base/text.hpp"
#include "sim/formats/scenario/input/commas.hpp"
#include "sim/formats/scenario/input/literal.hpp"

namespace uvasim::scenario {
namespace {

SourceLocation locate_byte(const std::shared_ptr<const SourceFile>& source, std::size_t offset) {
  const std::string_view before = std::string_view(source->text).substr(0, offset);
  const auto lines = std::ranges::count(before, '\n');
  return {source, static_cast<std::uint32_t>(lines + 1),
          static_cast<std::uint32_t>(before.size() - (before.rfind('\n') + 1) + 1)};
}

std::ptrdiff_t open_parentheses(const std::string& text) {
  return std::ranges::count(text, '(') - std::ranges::count(text, ')');
}

void refuse_split_call(std::span<const Yaml* const> parts) {
  const Yaml* opener = nullptr;
  for (const Yaml* part : parts) {
    const std::ptrdiff_t balance = part->is_plain() ? open_parentheses(part->text()) : 0;
    if (balance > 0 && opener == nullptr) opener = part;
    if (balance < 0 && opener != nullptr) {
      opener->fail(
          "inside {{}} or [], YAML splits '{}, ...' at the comma: quote it, as in \"min(n, 64)\"",
          opener->text());
    }
  }
}

/// Whether only a comma stands between a digit at the end of one value and a digit of the next.
bool has_comma_between_digits(const Yaml& one, const Yaml& next) {
  return one.is_plain() && next.is_plain() && !one.text().empty() && is_digit(one.text().back()) &&
         is_digit(next.text()[0]) && one.where().line == next.where().line &&
         one.where().column + one.text().size() + 1 == next.where().column;
}

void refuse_split_number(std::span<const Yaml* const> items) {
  const auto is_split = [](const Yaml* one, const Yaml* next) {
    return has_comma_between_digits(*one, *next);
  };
  if (std::ranges::adjacent_find(items, is_split) == items.end()) return;

  std::string list;  // as it is written, with nothing for the items that are no plain scalars
  SourceLocation end;
  for (const Yaml* item : items) {
    const SourceLocation start = item->where();
    if (end.line > 0) list += ',';
    if (end.line > 0 && start.line != end.line) list += '\n';
    if (start.line == end.line && start.column != end.column + 1) list += ' ';
    end = start;
    if (!item->is_plain()) continue;
    list += item->text();
    end.column += static_cast<std::uint32_t>(item->text().size());
  }
  if (auto comma = find_doubtful_comma(list)) items[comma->item]->fail(std::move(comma->message));
}

/// yaml-cpp often notices these only on the next line that has something on it.
void refuse_mistyped_line(const SourceLocation& noticed_at) {
  struct Line {
    std::uint32_t number = 0;
    std::string_view text;
  };
  Line before;
  Line noticed;
  std::string_view rest = noticed_at.file->text;
  for (std::uint32_t number = 1; number <= noticed_at.line && !rest.empty(); ++number) {
    const std::string_view line = take_until(rest, "\n");
    const std::size_t content = line.find_first_not_of(" \t\r");
    if (content == std::string_view::npos || line[content] == '#') continue;
    before = std::exchange(noticed, {number, line});
  }
  for (const Line& line : {before, noticed}) {
    const auto refuse = [&](std::size_t offset, const char* message) {
      throw InputError({noticed_at.file, line.number, static_cast<std::uint32_t>(offset + 1)},
                       message);
    };
    if (const std::size_t tab = line.text.find('\t'); tab < line.text.find_first_not_of(" \t")) {
      refuse(tab, "YAML is indented with spaces, not tabs");
    }
    if (line.text.starts_with("```"))
      refuse(0, "this is Markdown's code fence, not YAML; delete the line");
    if (!lookalike_note(line.text).empty()) refuse(0, "invalid YAML here or on the next line");
  }
}

}  // namespace

void refuse_deep_nesting(const SourceLocation& where) {
  throw InputError(where, "lists and mappings are nested more than {} deep", deepest_yaml);
}

void check_yaml_source(const std::shared_ptr<const SourceFile>& source) {
  // yaml-cpp looks ahead over any number of open brackets before it reports the first.
  constexpr std::size_t most_open = 100 * deepest_yaml;  // leaves room for those in comments
  std::size_t open = 0;
  for (std::size_t offset = 0; offset < source->text.size(); ++offset) {
    const char byte = source->text[offset];
    // It would take a control character for another encoding, or for the end of the file.
    if (static_cast<unsigned char>(byte) < ' ' && byte != '\n' && byte != '\r' && byte != '\t') {
      throw InputError(locate_byte(source, offset),
                       byte == '\0'
                           ? "this is not a UTF-8 text file: it has a zero byte, as UTF-16 without "
                             "a byte-order mark does"
                           : "this is not a UTF-8 text file: it holds a control character");
    }
    if ((byte == ']' || byte == '}') && open > 0) --open;
    if ((byte == '[' || byte == '{') && ++open > most_open) {
      refuse_deep_nesting(locate_byte(source, offset));
    }
  }
}

void check_characters(const Yaml& scalar) {
  const std::string& text = scalar.text();
  if (!is_utf8(text)) {
    scalar.fail(
        "this text is in an encoding other than UTF-8, such as Windows-1252; save the file as "
        "UTF-8");
  }
  constexpr std::string_view no_break_space = "\u00A0";
  if (scalar.is_plain() && (text.starts_with(no_break_space) || text.ends_with(no_break_space))) {
    scalar.fail("YAML takes the space in '{:.60}' for a letter", text);
  }
}

void check_commas(const Yaml& collection) {
  if (collection.is_list()) {
    refuse_split_call(collection.items());
    refuse_split_number(collection.items());
    return;
  }
  std::vector<const Yaml*> parts;
  for (const Yaml::Entry& entry : collection.entries()) {
    if (!parts.empty() && entry.value->is_null() &&
        has_comma_between_digits(*parts.back(), *entry.key) &&
        open_parentheses(entry.key->text()) == 0) {
      parts.back()->fail("YAML splits '{},{}' at the comma{}", parts.back()->text(),
                         entry.key->text(), number_advice);
    }
    parts.insert(parts.end(), {entry.key, entry.value});
  }
  refuse_split_call(parts);
}

void refuse_syntax(const std::string& complaint, const SourceLocation& where,
                   const Yaml* bracketed) {
  namespace said = YAML::ErrorMsg;
  const auto refuse = [&](const char* message) { throw InputError(where, message); };
  if (bracketed != nullptr && (complaint == said::END_OF_MAP_FLOW ||
                               complaint == said::END_OF_SEQ_FLOW || complaint == said::FLOW_END)) {
    bracketed->fail("this '{}' is not closed, or a comma is missing inside it",
                    bracketed->is_list() ? '[' : '{');
  }
  if (complaint.starts_with(said::UNKNOWN_ANCHOR) || complaint == said::ALIAS_NOT_FOUND) {
    refuse("no anchor has this name; a path that starts with '*' must be in quotes");
  }
  if (complaint.starts_with(said::INVALID_ESCAPE) || complaint == said::INVALID_HEX) {
    refuse("in double quotes, '\\' starts an escape; use single quotes, and '/' between folders");
  }
  refuse_mistyped_line(where);
  if (complaint == said::MAP_VALUE || complaint == said::END_OF_MAP ||
      complaint == said::END_OF_SEQ) {
    refuse("invalid YAML: check the indentation, and quote text that holds ': '");
  }
  throw InputError(where, "invalid YAML: " + complaint);
}

}  // namespace uvasim::scenario
