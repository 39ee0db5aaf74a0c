#include "sim/formats/trace/input/csv.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <utility>

namespace uvasim::trace {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Where the quoted cell at the start of `text` closes.
std::size_t closing_quote(std::string_view text) {
  std::size_t at = text.find('"', 1);
  while (at != nowhere && text.substr(at).starts_with("\"\"")) at = text.find('"', at + 2);
  return std::min(at, text.size());
}

bool is_known_unit(std::string_view unit) { return nanoseconds_in(unit) || bytes_in(unit, 1); }

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

/// With a decimal point, and without what parts its thousands. Empty if those are misplaced.
std::string plain_number(std::string_view cell, char decimal_mark) {
  const char group_mark = other_mark(decimal_mark);
  const std::array<std::string_view, 6> separators{
      std::string_view(&group_mark, 1), " ", "'", "\xC2\xA0", "\xE2\x80\xAF", "\xA0"};
  std::string plain;
  bool is_grouped = false;
  while (!cell.empty()) {
    const auto* separator =
        std::ranges::find_if(separators, [&](auto each) { return cell.starts_with(each); });
    if (separator == separators.end()) {
      plain += cell.front() == decimal_mark ? '.' : cell.front();
      cell.remove_prefix(1);
      continue;
    }
    cell.remove_prefix(separator->size());
    const std::size_t digits = std::min(cell.find_first_not_of("0123456789"), cell.size());
    if (digits != 3 || plain.empty() || plain == "0" || contains(plain, ".")) return "";
    if (!std::exchange(is_grouped, true) && plain.size() > 3) return "";
  }
  return plain;
}

/// The decimal mark that a cell proves. "1,234" proves none.
std::optional<char> decimal_mark_in(std::string_view cell) {
  const std::size_t last = cell.find_last_of(".,");
  if (last == nowhere || cell.find_first_not_of("0123456789.,") != nowhere) return std::nullopt;
  const char mark = cell[last];
  const std::size_t first = cell.find_first_of(".,");
  if (first != last) {
    const char shown = cell[first] == mark ? other_mark(mark) : mark;
    return to_real(plain_number(cell, shown)) ? std::optional(shown) : std::nullopt;  // not a date
  }
  const bool could_group = cell.size() - last == 4 && last >= 1 && last <= 3 && cell[0] != '0';
  return could_group ? std::nullopt : std::optional(mark);
}

/// As "4.79E+08", whose digits end above its units. Other programs write "e+", and keep every
/// digit.
bool is_rounded_by_spreadsheet(std::string_view plain) {
  const std::size_t exponent = plain.find("E+");
  if (exponent == nowhere) return false;
  const std::size_t decimals = exponent - std::min(plain.find('.'), exponent - 1) - 1;
  return to_number(plain.substr(exponent + 2)) > decimals;
}

}  // namespace

void split_cells(std::string_view line, char delimiter, std::vector<std::string_view>& cells) {
  cells.clear();
  for (;;) {
    while (line.starts_with(' ')) line.remove_prefix(1);
    const bool is_quoted = line.starts_with('"');
    const std::size_t close = is_quoted ? closing_quote(line) : 0;
    const std::size_t end = line.find(delimiter, close);
    cells.push_back(trimmed(is_quoted ? line.substr(1, close - 1) : line.substr(0, end)));
    if (end == nowhere) return;
    line.remove_prefix(end + 1);
  }
}

std::optional<Real> nanoseconds_in(std::string_view unit) {
  const std::string word = lower_case(unit);
  if (word == "ps") return 1e-3L;
  if (word == "ns" || word == "nsec") return 1;
  if (word == "us" || word == "usec" || word == "µs" || word == "μs" || word == "\xB5s")
    return 1e3L;
  if (word == "ms" || word == "msec") return 1e6L;
  if (word == "s" || word == "sec" || word == "seconds") return 1e9L;
  return std::nullopt;
}

std::optional<Real> bytes_in(std::string_view unit, Real kilo) {
  const std::string word = lower_case(unit);
  if (word == "b" || word == "byte" || word == "bytes") return 1;
  const std::size_t power = word.empty() ? nowhere : std::string_view("kmgt").find(word.front());
  if (power == nowhere || (word.substr(1) != "b" && word.substr(1) != "ib")) return std::nullopt;
  return std::pow(word.size() == 3 ? 1024 : kilo, static_cast<Real>(power + 1));
}

Header::Header(std::string_view line) {
  std::vector<std::string_view> cells;
  std::size_t most = 0;
  for (const char candidate : {',', ';', '\t', '|'}) {
    split_cells(line, candidate, cells);
    if (cells.size() > most) delimiter_ = candidate;
    most = std::max(most, cells.size());
  }
  split_cells(line, delimiter_, cells);
  constexpr std::size_t most_columns = 16384;  // as in a spreadsheet
  cells.resize(std::min(cells.size(), most_columns));
  for (std::string_view cell : cells) {
    std::string_view unit;
    if (const std::size_t open = cell.find_first_of("(["); open != nowhere) {
      unit = cell.substr(open + 1, cell.find_first_of(")]", open) - open - 1);
      cell = cell.substr(0, open);
    } else if (const std::size_t gap = cell.find_last_of("_ "); gap != nowhere) {
      if (is_known_unit(cell.substr(gap + 1))) unit = cell.substr(gap + 1);
      if (!unit.empty()) cell = cell.substr(0, std::min(gap, cell.find(':')));
    }
    std::string name = lower_case(cell);
    std::erase_if(name, [](char each) { return !is_digit(each) && (each < 'a' || each > 'z'); });
    names_.push_back(std::move(name));
    units_.emplace_back(trimmed(unit));
  }
}

std::optional<std::size_t> Header::find(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(names_, name);
    if (found != names_.end()) return static_cast<std::size_t>(found - names_.begin());
  }
  return std::nullopt;
}

Rows::Rows(Input& input, char delimiter) : input_(&input), delimiter_(delimiter) {
  const std::string heading(trimmed(input.line()));
  any_line(input.head(), [&](std::string_view line) {
    if (line == heading) return true;  // the next table looks for itself
    split_cells(line, delimiter_, cells_);
    for (const std::string_view cell : cells_) {
      if (!decimal_mark_ && cells_.size() > 2) decimal_mark_ = decimal_mark_in(cell);
    }
    return decimal_mark_.has_value();
  });
  cells_.clear();
}

std::size_t Rows::filled() const {
  std::size_t count = cells_.size();
  while (count > 0 && cells_[count - 1].empty()) --count;
  return count;
}

std::string_view Rows::text(Column column) const {
  if (!column || *column >= cells_.size()) return {};
  const std::string_view cell = cells_[*column];
  for (const std::string_view none :
       {"-", "None", "NaN", "nan", "NA", "N/A", "n/a", "NULL", "null"}) {
    if (cell == none) return cell.substr(0, 0);
  }
  return cell;
}

std::optional<Real> Rows::number(Column column, std::string_view what, Numbers numbers) const {
  const std::string_view cell = text(column);
  if (cell.empty()) return std::nullopt;
  if (const auto whole = to_number(cell)) return *whole;
  std::optional<char> mark = decimal_mark_;
  if (!mark) mark = decimal_mark_in(cell.substr(0, cell.find_first_of("eE")));
  // Among commas, a mark is taken as English has it, if that suits the column.
  if (!mark && delimiter_ == ',' && !contains(cell, numbers == Numbers::whole ? "." : ","))
    mark = '.';
  if (!mark && cell.find_first_of(".,") != nowhere) {
    input_->fail(fmt::format("'{}' could have a decimal mark or a thousands separator, and no "
                             "other number tells; write it as in 1234 or 1234.5",
                             shortened(cell)),
                 cell);
  }
  const std::string plain = plain_number(cell, mark.value_or('.'));
  const std::optional<Real> value = to_real(plain);
  if (!value || *value < 0) {
    input_->fail(fmt::format("expected {}, but found '{}'", what, shortened(cell)), cell);
  }
  if (*value > 0 && is_rounded_by_spreadsheet(plain)) {
    input_->fail("a spreadsheet may have rounded this; format the column as a number", cell);
  }
  return value;
}

std::optional<std::uint64_t> Rows::amount(Column column, std::string_view what, Real unit,
                                          std::uint64_t most) const {
  const std::optional<Real> value = number(column, what);
  if (!value) return std::nullopt;
  const Real scaled = std::round(*value * unit);
  if (scaled > static_cast<Real>(most)) {
    input_->fail(fmt::format("'{}' is too large for {}", shortened(text(column)), what),
                 text(column));
  }
  return static_cast<std::uint64_t>(scaled);
}

}  // namespace uvasim::trace
