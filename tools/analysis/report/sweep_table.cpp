#include "tools/analysis/report/sweep_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/base/text.hpp"

namespace uvasim::sweep {

std::string place_of(const Table& table, const Table::Row& row) {
  std::vector<std::string> place;
  for (std::size_t axis = 0; axis < table.axes.size(); ++axis)
    place.push_back(table.axes[axis].path + "=" + row.values[axis].label);
  return fmt::format("{}", fmt::join(place, ", "));
}

std::string describe_choice(const Table& table) {
  const auto feasible = std::ranges::count(table.rows, true, &Table::Row::is_feasible);
  const std::string conditions = fmt::format("{}", fmt::join(table.conditions, " and "));
  if (feasible == 0)
    return conditions.empty() ? "No point has a number for each objective."
                              : "No point meets " + conditions + ".";
  const std::string among = fmt::format("{} of {}", feasible, count_of(table.rows.size(), "point"));
  const std::string opening =
      conditions.empty()
          ? ""
          : fmt::format("{} {} {}. ", among, feasible == 1 ? "meets" : "meet", conditions);
  if (table.objectives.empty()) return opening + "They are:";
  if (table.objectives.size() == 1)
    return opening + "By " + table.objectives.front() + ", the best is:";
  return opening + fmt::format("No other beats these on {}:", fmt::join(table.objectives, " and "));
}

}  // namespace uvasim::sweep
