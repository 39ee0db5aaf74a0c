#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <optional>

#include "tools/analysis/report/hints/hints.hpp"
#include "tools/analysis/report/terminal_text.hpp"

namespace uvasim::report {
namespace {

using Points = std::vector<const sweep::Table::Row*>;

std::string describe_point(const sweep::Table& table, const sweep::Table::Row* row) {
  std::vector<std::string> values;
  for (std::size_t axis = 0; axis < table.axes.size(); ++axis) {
    values.push_back(fmt::format("{} = {}", table.axes[axis].path, row->values[axis].label));
  }
  return fmt::format("{}, with {}", format_time(from_nanoseconds(row->time_ns())), list_of(values));
}

/// The least ratio of two times that are next to each other on an axis.
double least_step(const std::vector<double>& times) {
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t at = 1; at < times.size(); ++at)
    least =
        std::min(least, std::max(times[at], times[at - 1]) / std::min(times[at], times[at - 1]));
  return least;
}

/// From the sets of points that differ in this axis alone, if there are any.
std::optional<Hint> effect_of(const sweep::Table& table, const Points& points, std::size_t axis) {
  std::map<std::vector<std::string_view>, std::vector<double>> sets;
  for (const sweep::Table::Row* row : points) {
    std::vector<std::string_view> others;
    for (const sweep::Table::Value& value : row->values) others.emplace_back(value.label);
    others[axis] = {};
    sets[others].push_back(row->time_ns());
  }
  std::vector<double> ratios;
  double step = std::numeric_limits<double>::infinity();
  for (const auto& entry : sets) {
    if (entry.second.size() > 2) step = std::min(step, least_step(entry.second));
    const auto [least, most] = std::ranges::minmax_element(entry.second);
    if (entry.second.size() > 1) ratios.push_back(*most / *least);
  }
  if (ratios.empty()) return std::nullopt;

  const auto [least, most] = std::ranges::minmax_element(ratios);
  const std::string& path = table.axes[axis].path;
  if (*most < 1.01) {
    return Hint{path + " hardly matters", "By itself it changes the time by less than 1%.", *most};
  }
  std::string text =
      "That is from its fastest value to its slowest, between points that differ in nothing else.";
  if (*least < 1.01) {
    text += " For some values of the other axes it hardly matters.";
  } else if (*most / *least >= 1.01) {
    text +=
        fmt::format(" With other values of the other axes, that falls to {:.2f} times.", *least);
  }
  if (step * 1.01 < *least)
    text += fmt::format(" From one value to the next, the time changes by as little as {:.0f}%.",
                        100 * (step - 1));
  return Hint{fmt::format("{} changes the time by up to {:.2f} times", path, *most), text, *most};
}

}  // namespace

std::vector<Hint> hints_for(const sweep::Table& table) {
  Points points;
  for (const sweep::Table::Row& row : table.rows) {
    if (row.is_conclusive() && !row.measured.empty() && row.time_ns() > 0) points.push_back(&row);
  }
  if (points.size() < 2) return {};

  std::vector<Hint> hints;
  for (std::size_t axis = 0; axis < table.axes.size(); ++axis) {
    if (std::optional<Hint> hint = effect_of(table, points, axis)) hints.push_back(*hint);
  }
  std::ranges::stable_sort(hints, std::greater(), &Hint::weight);
  const auto [fastest, slowest] =
      std::ranges::minmax_element(points, {}, &sweep::Table::Row::time_ns);
  hints.insert(hints.begin(), {"The fastest point takes " + describe_point(table, *fastest),
                               "The slowest takes " + describe_point(table, *slowest) + "."});
  return hints;
}

}  // namespace uvasim::report
