#include "sim/ptx/library/printout.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdio>
#include <cstring>

#include "sim/base/lookup.hpp"
#include "sim/base/units.hpp"

namespace uvasim::ptx {
namespace {

/// Of a string, a width, a precision, or roughly what one call prints. CUDA's whole buffer is of
/// this order.
constexpr int longest = 1 << 20;
constexpr int most_counted_arguments = 32;

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view take_while(std::string_view& text, std::string_view among) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(among));
  text.remove_prefix(taken.size());
  return taken;
}

int take_number(std::string_view& text) {
  const std::string_view digits = take_while(text, "0123456789");
  int number = digits.empty() ? 0 : longest;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return std::min(number, longest);
}

constexpr std::string_view other_conversions = "%cdiouxXps";
constexpr std::string_view real_conversions = "eEfFgGaA";

template <class T>
std::string print_one(const std::string& pattern, int width, int precision, T value) {
  const int length = std::snprintf(nullptr, 0, pattern.c_str(), width, precision, value);
  std::string text(static_cast<std::size_t>(std::max(length, 0)), '\0');
  std::snprintf(text.data(), text.size() + 1, pattern.c_str(), width, precision, value);
  return text;
}

}  // namespace

Printout Printout::of_printf(std::uint64_t format, std::uint64_t arguments) {
  Printout printout = of_strings({format});
  printout.stage_ = Stage::format;
  printout.next_argument_ = arguments;
  printout.argument_count_ = format == 0 ? -1 : 0;
  printout.move_on();
  return printout;
}

Printout Printout::of_strings(const std::vector<std::uint64_t>& addresses) {
  Printout printout;
  for (const std::uint64_t address : addresses) {
    printout.pieces_.push_back({address, address == 0 ? 0U : longest, true});
  }
  printout.move_on();
  return printout;
}

std::optional<std::uint64_t> Printout::wanted() const {
  if (next_ == pieces_.size()) return std::nullopt;
  return pieces_[next_].address + pieces_[next_].bytes.size();
}

void Printout::take(char byte) {
  Piece& piece = pieces_[next_];
  if (piece.is_string && byte == '\0') {
    piece.most = piece.bytes.size();
  } else {
    piece.bytes += byte;
    ++taken_;
  }
  move_on();
}

/// The format says where the arguments are, and they say where the strings are.
void Printout::move_on() {
  for (;;) {
    while (next_ < pieces_.size() && pieces_[next_].bytes.size() == pieces_[next_].most) ++next_;
    if (next_ < pieces_.size() || stage_ == Stage::strings) return;
    stage_ == Stage::format ? parse_format() : find_strings();
    stage_ = stage_ == Stage::format ? Stage::arguments : Stage::strings;
  }
}

void Printout::parse_format() {
  const std::string format = pieces_[0].bytes;
  fields_.emplace_back();
  for (std::string_view rest = format; !rest.empty();) {
    Field field;
    std::string_view after = rest.substr(1);
    if (rest.front() == '%' && parse_conversion(after, field)) {
      field.text = std::move(fields_.back().text);
      fields_.back() = std::move(field);
      fields_.emplace_back();
      rest = after;
    } else {  // what is no conversion is printed as it stands
      const std::string_view text = rest.substr(0, rest.find('%', 1));
      fields_.back().text += text;
      rest.remove_prefix(text.size());
    }
  }
}

bool Printout::parse_conversion(std::string_view& rest, Field& field) {
  field.flags = take_while(rest, "#0- +");
  const bool takes_width = take_prefix(rest, "*");
  if (!takes_width) field.width = take_number(rest);
  const bool takes_precision = take_prefix(rest, ".*");
  if (!takes_precision && take_prefix(rest, ".")) field.precision = take_number(rest);
  const std::string_view size = take_while(rest, "hlz");
  if (rest.empty() ||
      !(is_among(rest.front(), other_conversions) || is_among(rest.front(), real_conversions)))
    return false;
  field.letter = rest.front();
  rest.remove_prefix(1);
  if (field.letter == '%') return true;

  if (!size.empty() && field.letter != 'c') field.bytes = size == "hh" ? 1 : size == "h" ? 2 : 8;
  if (field.letter == 'p' || field.letter == 's' || is_among(field.letter, real_conversions))
    field.bytes = 8;
  if (takes_width) field.width_argument = add_argument(4);
  if (takes_precision) field.precision_argument = add_argument(4);
  field.argument = add_argument(std::max(field.bytes, 4U));
  return true;
}

std::size_t Printout::add_argument(unsigned bytes) {
  pieces_.push_back({round_up(next_argument_, bytes), bytes});
  next_argument_ = pieces_.back().address + bytes;
  ++argument_count_;
  return pieces_.size() - 1;
}

void Printout::find_strings() {
  const auto bounded = [&](std::size_t argument) {
    return std::clamp(static_cast<int>(value_of(argument)), -longest, longest);
  };
  for (Field& field : fields_) {
    if (field.width_argument) field.width = bounded(*field.width_argument);
    if (field.precision_argument) field.precision = bounded(*field.precision_argument);
    if (field.letter != 's' || value_of(field.argument) == 0) continue;
    field.string = pieces_.size();
    pieces_.push_back({value_of(field.argument),
                       static_cast<std::size_t>(field.precision < 0 ? longest : field.precision),
                       true});
  }
}

std::uint64_t Printout::value_of(std::size_t argument) const {
  std::uint64_t value = 0;
  std::memcpy(&value, pieces_[argument].bytes.data(), pieces_[argument].bytes.size());
  return value;
}

std::string Printout::convert(const Field& field) const {
  if (field.letter == '%') return "%";
  const auto print = [&](std::string_view size, auto value) {
    return print_one("%" + field.flags + "*.*" + std::string(size) + field.letter, field.width,
                     field.precision, value);
  };
  const std::uint64_t bits = value_of(field.argument);
  const unsigned unused = 64 - 8 * field.bytes;
  switch (field.letter) {
    case 's': return print("", bits == 0 ? "(null)" : string(field.string).c_str());
    case 'p': return print("", std::bit_cast<const void*>(bits));
    case 'c': return print("", static_cast<int>(bits));
    case 'd':
    case 'i': return print("ll", static_cast<long long>(bits << unused) >> unused);
    default: break;
  }
  return is_among(field.letter, real_conversions)
             ? print("", std::bit_cast<double>(bits))
             : print("ll", static_cast<unsigned long long>(bits << unused) >> unused);
}

std::string Printout::formatted() const {
  std::string text;
  for (const Field& field : fields_) {
    if (text.size() > longest) break;
    text += field.text;
    if (field.letter != 0) text += convert(field);
  }
  return text;
}

int Printout::argument_count() const { return std::min(argument_count_, most_counted_arguments); }

}  // namespace uvasim::ptx
