#include "tools/analysis/sweep/formula.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/base/text.hpp"
#include "sim/formats/scenario/input/expression.hpp"
#include "sim/formats/scenario/input/names.hpp"

namespace uvasim::sweep {
namespace {

constexpr bool is_in_column(char byte) { return scenario::is_in_name(byte) || byte == '.'; }

double number_in(const Table::Value& value) {
  if (value.label == "true" || value.label == "false") return value.label == "true" ? 1 : 0;
  return value.number.value_or(NAN);
}

std::string short_name(std::size_t place) { return fmt::format("column{}", place); }

}  // namespace

Formula::Formula(Text text, const Table& table) : text_(std::move(text)) {
  for (std::size_t axis = 0; axis < table.axes.size(); ++axis) {
    const Column column = [axis](const Table::Row& row) { return number_in(row.values[axis]); };
    known_[table.axes[axis].path] = column;
    if (!table.axes[axis].unit.empty())
      known_[table.axes[axis].path + "_" + table.axes[axis].unit] = column;
  }
  for (std::size_t measure = 0; measure < table.measures.size(); ++measure)
    known_[table.measures[measure]] = [measure](const Table::Row& row) {
      return row.measured[measure];
    };

  std::string rewritten;
  for (std::string_view rest = text_.text; !rest.empty();) {
    std::string_view word(rest.begin(), std::ranges::find_if_not(rest, is_in_column));
    const bool is_best = word == "best" && trimmed(rest.substr(word.size())).starts_with('(');
    if (scenario::leading_name(word).empty() || scenario::is_builtin_name(word) ||
        scenario::find_unit(word)) {
      word = rest.substr(0, std::max<std::size_t>(word.size(), 1));
      rewritten += word;
      rest.remove_prefix(word.size());
      continue;
    }
    if (is_best) rest = trimmed(rest.substr(rest.find('(') + 1));
    Column column = take_column(rest);
    if (is_best) {
      if (!trimmed(rest).starts_with(')'))
        text_.fail("best() takes one column, as in best(time_ns)");
      rest = trimmed(rest).substr(1);
      double least = NAN;
      for (const Table::Row& row : table.rows)
        least = row.is_conclusive() ? std::fmin(least, column(row)) : least;
      column = [least](const Table::Row& /*row*/) { return least; };
    }
    rewritten += short_name(used_.size());
    used_.push_back(std::move(column));
  }
  rewritten_ = std::make_unique<scenario::YamlDocument>(
      std::make_shared<SourceFile>(SourceFile{"", rewritten}));
  expression_ = &rewritten_->scalar();
}

// The longest, since a step's name or an axis's pattern may look like arithmetic.
Formula::Column Formula::take_column(std::string_view& rest) {
  for (std::size_t length = rest.size(); length > 0; --length) {
    const auto column = known_.find(rest.substr(0, length));
    if (column == known_.end() || (length < rest.size() && is_in_column(rest[length]))) continue;
    rest.remove_prefix(length);
    return column->second;
  }
  std::size_t length = 0;
  while (length < rest.size() &&
         (is_in_column(rest[length]) || rest.substr(length).starts_with("*.")))
    ++length;
  unknown_.emplace_back(rest.substr(0, length));
  rest.remove_prefix(length);
  return [](const Table::Row& /*row*/) { return NAN; };
}

double Formula::evaluate(const std::vector<double>& values) const {
  scenario::Params params;
  for (std::size_t place = 0; place < values.size(); ++place)
    params.define(short_name(place), {scenario::Number::inexact(values[place])});
  const scenario::Quantity result = scenario::evaluate(*expression_, params);
  return result.amount.to_double() * (result.is_time() ? 1e9 : 1);
}

double Formula::at(const Table::Row& row) const {
  std::vector<double> values;
  for (const Column& column : used_) values.push_back(column(row));
  if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) return NAN;
  try {
    return evaluate(values);
  } catch (const InputError&) {
    return NAN;  // it has divided by zero
  }
}

void Formula::check() const {
  std::vector<double> values;
  while (values.size() < used_.size())
    values.push_back(std::sqrt(2.0 + static_cast<double>(values.size())));
  try {
    evaluate(values);
  } catch (const InputError& error) {
    text_.fail("'{}' is no expression over columns: {}", text_.text, error.message());
  }
}

void Formula::require_columns() const {
  if (unknown_.empty()) return;
  text_.fail("the table has no column '{}'{}", unknown_.front(),
             did_you_mean(unknown_.front(), scenario::names_in(known_)));
}

}  // namespace uvasim::sweep
