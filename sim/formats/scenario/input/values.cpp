#include "sim/formats/scenario/input/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/base/text.hpp"
#include "sim/formats/scenario/input/expression.hpp"
#include "sim/formats/scenario/input/names.hpp"

namespace uvasim::scenario {
namespace {

[[noreturn]] void refuse_kind(const Yaml& value, const Quantity& found, std::string_view wanted) {
  value.fail("expected {}, but '{}' is {}", wanted, value.text(), found.kind());
}

bool is_time_or_zero(const Quantity& quantity) {
  return quantity.is_time() || (quantity.is_number() && quantity.amount.is_zero());
}

/// As in "65.536" or "1.000".
bool has_thousands_point(std::string_view text) {
  constexpr std::size_t group = 3;
  const std::size_t point = text.find('.');
  return point >= 1 && point <= group && text.size() == point + 1 + group && text.front() != '0' &&
         std::ranges::count_if(text, is_digit) + 1 == std::ssize(text);
}

Time to_time(const Yaml& value, const Quantity& time, Time longest) {
  const double picoseconds = (time.amount * Number(Time(1s).count())).to_double();
  if (!(picoseconds >= 0 && picoseconds <= static_cast<double>(longest.count()))) {
    value.fail("'{}' is not between 0 and {}", value.text(), format_time(longest));
  }
  return Time{std::llround(picoseconds)};
}

}  // namespace

Quantity read_number(const Yaml& value, const Params& params, std::size_t start) {
  const Quantity number = evaluate(value, params, start);
  if (!number.is_number()) refuse_kind(value, number, "a number or a size");
  return number;
}

Integer to_integer(const Yaml& value, const Number& number, Integer min, Integer max) {
  const std::optional<Integer> whole = number.to_integer();
  if (has_thousands_point(value.text())) {
    value.fail(
        "'{}' could have a decimal point or a thousands separator; whole numbers are "
        "written as 1, 1000 or 1_000",
        value.text());
  }
  if (whole && *whole >= min && *whole <= max) return *whole;

  const std::string result = number.to_string();
  const std::string subject =
      value.text() == result ? result : fmt::format("'{}', which is {},", value.text(), result);
  if (number < Number(min)) value.fail("{} must be at least {}", subject, min);
  if (Number(max) < number) value.fail("{} must be at most {}", subject, max);
  value.fail("{} is not a whole number{}", subject,
             contains(value.text(), "/") ? "; round it with ceil() or floor()" : "");
}

std::uint64_t read_unsigned(const Yaml& value, const Params& params, std::uint64_t min,
                            std::uint64_t max) {
  return static_cast<std::uint64_t>(
      to_integer(value, read_number(value, params).rounded(), min, max));
}

double read_real(const Yaml& value, const Params& params) {
  const double real = read_number(value, params).amount.to_double();
  if (!std::isfinite(real)) value.fail("'{}' is not a finite number", value.text());
  return real;
}

Time read_time(const Yaml& value, const Params& params) {
  const Quantity time = evaluate(value, params);
  if (!is_time_or_zero(time)) refuse_kind(value, time, "a time in ps, ns, us, ms or s");
  return to_time(value, time, 24h);
}

Latency read_latency(const Yaml& value, const Params& params) {
  const Quantity latency = evaluate(value, params);
  if (is_time_or_zero(latency)) return Latency::of(to_time(value, latency, 1h));
  if (!latency.is_cycles()) refuse_kind(value, latency, "a time such as '10 ns' or '20 cycles'");
  constexpr double most_cycles = 1e12;
  const double cycles = latency.amount.to_double();
  if (!(cycles >= 0 && cycles <= most_cycles)) {
    value.fail("'{}' is not between 0 and {} cycles", value.text(), most_cycles);
  }
  return Latency::of_cycles(cycles);
}

Frequency read_frequency(const Yaml& value, const Params& params) {
  const Quantity rate = evaluate(value, params);
  if (!rate.is_frequency()) refuse_kind(value, rate, "a frequency such as '1.5 GHz'");
  return {rate.amount.to_double()};
}

Bandwidth read_bandwidth(const Yaml& value, const Params& params) {
  const Quantity rate = evaluate(value, params);
  if (!rate.is_bandwidth()) refuse_kind(value, rate, "a bandwidth such as '25 GB/s'");
  return {rate.amount.to_double()};
}

bool read_flag(const Yaml& value) {
  const std::string word = lower_case(value.text());
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  value.fail("expected true or false, but found '{}'", value.text());
}

const std::string& read_name(const Yaml& value, std::string_view what) {
  const std::string& name = value.text();
  if (name.empty() || leading_name(name) != name) {
    value.fail("'{}' cannot name a {}: use letters, digits and '_', and start with a letter", name,
               what);
  }
  return name;
}

std::vector<std::string> read_words(const Yaml& list) {
  std::vector<std::string> words;
  for (const Yaml* item : list.items()) words.push_back(item->text());
  return words;
}

std::size_t read_choice(const Yaml& value, std::string_view what,
                        std::span<const std::string_view> choices) {
  const auto choice = std::ranges::find(choices, value.text());
  if (choice != choices.end()) return static_cast<std::size_t>(choice - choices.begin());
  const std::vector<std::string> names(choices.begin(), choices.end());
  value.fail("unknown {} '{}'{}", what, value.text(), suggest_one_of(value.text(), names));
}

std::vector<const Yaml*> one_or_many(const Yaml& value) {
  if (!value.is_list()) return {&value};
  return {value.items().begin(), value.items().end()};
}

}  // namespace uvasim::scenario
