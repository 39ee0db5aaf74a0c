#include "sim/formats/scenario/input/commas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <vector>

#include "sim/base/text.hpp"
#include "sim/formats/scenario/input/literal.hpp"

namespace uvasim::scenario {
namespace {

constexpr std::size_t group_digits = 3;

std::size_t leading_digits(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
}

/// Such as "12" and "5 us", but not "u32" or "1.5" and anything.
bool could_be_one_number(std::string_view before, std::string_view after) {
  const std::string_view end = before.substr(before.find_last_of(" \n+-*/") + 1);
  return !end.empty() && leading_digits(end) == end.size() && leading_digits(after) > 0;
}

/// `run` is two or more items, each of which could go on the number before it.
bool is_doubtful(std::span<const std::string_view> run, bool is_list_spaced) {
  const auto rest = run.subspan(1);
  const auto is_group = [](std::string_view item) { return leading_digits(item) == group_digits; };
  const auto is_padded = [](std::string_view item) {
    return item.starts_with('0') && leading_digits(item) > 1;
  };
  const auto is_padded_group = [&](auto item) { return is_group(item) && is_padded(item); };
  if (std::ranges::any_of(rest, is_padded_group)) return true;
  if (rest.size() > 1 && !std::ranges::all_of(rest, is_group)) return false;
  return is_list_spaced || std::ranges::any_of(rest, is_padded);
}

}  // namespace

std::optional<DoubtfulComma> find_doubtful_comma(std::string_view list) {
  const bool is_spaced = contains(list, ", ");
  const std::vector<std::string_view> items = split(list, ',');
  for (std::size_t first = 0, end = 1; first < items.size(); first = end++) {
    while (end < items.size() && could_be_one_number(items[end - 1], items[end])) ++end;
    if (end - first < 2 || !is_doubtful(std::span(items).subspan(first, end - first), is_spaced)) {
      continue;
    }
    return DoubtfulComma{
        first,
        fmt::format("'{},{}' could be one number or two; put a space after the comma between two{}",
                    items[first].substr(items[first].find_first_not_of(" \n")), items[first + 1],
                    number_advice)};
  }
  return std::nullopt;
}

}  // namespace uvasim::scenario
