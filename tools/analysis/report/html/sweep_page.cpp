#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "tools/analysis/report/html/cells.hpp"
#include "tools/analysis/report/html/document.hpp"
#include "tools/analysis/report/html/page.hpp"
#include "tools/analysis/report/json_values.hpp"
#include "tools/analysis/report/terminal_text.hpp"

namespace uvasim::report::html {
namespace {

using Point = sweep::Table::Row;

/// A point that ended ok has a cause only if it says nothing about its design.
std::string verdict_on(const Point& point) {
  return point.status == "ok" && !point.cause.empty() ? "inconclusive" : point.status;
}

/// A point that faulted has figures too, but only up to its fault.
Json measured_at(const Point& point, std::size_t measure) {
  if (!point.is_conclusive() || measure >= point.measured.size()) return nullptr;
  const double value = point.measured[measure];
  return std::isfinite(value) ? whole_if_exact<Json>(value) : Json();
}

/// The axis's distinct values, and for each point the place of its own among them.
Json axis_json(const sweep::Table& table, std::size_t axis) {
  std::map<std::string_view, std::size_t> known;
  Json values = Json::array();
  Json places = list_json(table.rows, [&](const Point& point) -> Json {
    const sweep::Table::Value& value = point.values[axis];
    const auto [entry, is_new] = known.try_emplace(value.label, known.size());
    if (is_new) {
      values.push_back(
          {{"label", value.label}, {"number", value.number ? Json(*value.number) : Json()}});
    }
    return entry->second;
  });
  return {{"path", table.axes[axis].path},
          {"unit", table.axes[axis].unit},
          {"values", std::move(values)},
          {"places", std::move(places)}};
}

/// Leaves out the statistics that are zero throughout, which are most.
Json sweep_json(const sweep::Table& table) {
  Json axes = Json::array();
  for (std::size_t axis = 0; axis < table.axes.size(); ++axis)
    axes.push_back(axis_json(table, axis));
  Json measures = Json::array();
  for (std::size_t measure = 0; measure < table.measures.size(); ++measure) {
    Json values =
        list_json(table.rows, [&](const Point& point) { return measured_at(point, measure); });
    if (std::ranges::all_of(values, [](const Json& each) { return each.is_null() || each == 0; }))
      continue;
    measures.push_back({{"name", table.measures[measure]}, {"values", std::move(values)}});
  }
  return {{"axes", std::move(axes)},
          {"measures", std::move(measures)},
          {"statuses",
           list_json(table.rows, [](const Point& point) -> Json { return verdict_on(point); })}};
}

/// The first objective across, and the second or else the time up.
Json front_json(const sweep::Table& table) {
  const bool has_two = table.objectives.size() > 1;
  Json points = Json::array();
  for (const Point& point : table.rows) {
    const double up = has_two ? point.costs[1] : point.time_ns();
    if (!point.is_conclusive() || !std::isfinite(point.costs[0]) || !std::isfinite(up)) continue;
    points.push_back({{"x", point.costs[0]},
                      {"y", up},
                      {"name", place_of(table, point)},
                      {"standing", point.is_optimal    ? 0
                                   : point.is_feasible ? 1
                                                       : 2}});
  }
  return {{"x", table.objectives[0]},
          {"y", has_two ? table.objectives[1] : "time_ns"},
          {"points", std::move(points)}};
}

void add_choice(Document& document, const sweep::Table& table) {
  constexpr std::size_t most_shown = 100;
  document.start_section("The best points");
  document.add(view::Paragraph{describe_choice(table)});
  view::Table best{{{"point"}, {"time", true}}};
  for (const std::string& objective : table.objectives) best.columns.push_back({objective, true});
  for (const Point& point : table.rows) {
    if (!point.is_optimal || best.rows.size() == most_shown) continue;
    std::vector<std::string> cells{place_of(table, point),
                                   time_cell(from_nanoseconds(point.time_ns()))};
    for (const double cost : point.costs) cells.push_back(fmt::format("{:.6g}", cost));
    best.rows.push_back({std::move(cells)});
  }
  document.add_unless_empty(best);
  if (!table.objectives.empty()) document.add("front", front_json(table));
}

void add_points(Document& document, const sweep::Table& table, bool are_ok) {
  constexpr std::size_t most_rows = 1000;
  view::Table points;
  for (const sweep::Table::Axis& axis : table.axes) points.columns.push_back({axis.path});
  points.columns.insert(points.columns.end(), {{"time", true}, {"status"}, {"cause"}, {"result"}});
  std::size_t count = 0;
  for (const Point& point : table.rows) {
    if (point.is_conclusive() != are_ok || ++count > most_rows) continue;
    std::vector<std::string> cells;
    for (const sweep::Table::Value& value : point.values) cells.push_back(value.label);
    const Json time = measured_at(point, 0);
    cells.insert(cells.end(),
                 {time.is_null() ? "" : time_cell(from_nanoseconds(time.get<double>())),
                  are_ok ? "" : verdict_on(point), point.cause, point.file});
    points.rows.push_back({std::move(cells)});
  }
  document.add_unless_empty(points);
  if (count <= most_rows) return;
  document.add(view::Paragraph{fmt::format("These are the first {} of {}; results.csv has all.",
                                           with_commas(most_rows), with_commas(count))});
}

}  // namespace
}  // namespace uvasim::report::html

void uvasim::report::write_html(std::ostream& out, const sweep::Table& table) {
  const auto failed = std::ranges::count(table.rows, false, &html::Point::is_conclusive);
  html::Document document(
      table.name,
      fmt::format("A sweep of {}{}", count_of(table.rows.size(), "point"),
                  failed > 0 ? fmt::format(", of which {} did not end ok", failed) : ""));
  document.start_section("");
  if (!table.note.empty()) document.add(view::Paragraph{table.note});
  document.add_hints(hints_for(table));

  if (table.has_wishes()) html::add_choice(document, table);
  document.start_section("Plots");
  html::Json plots = html::sweep_json(table);
  if (!plots["measures"].empty() && !table.axes.empty()) document.add("sweep", std::move(plots));
  document.start_section("Points that did not end ok");
  html::add_points(document, table, false);
  document.start_section("Points");
  html::add_points(document, table, true);
  std::move(document).write(out);
}
