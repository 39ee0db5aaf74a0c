#include "tools/analysis/sweep/table_builder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace uvasim::sweep {

Table::Value table_value(const std::string& written, const ResolvedSetting& setting,
                         std::string& unit) {
  const BaseAmount amount = in_base_units(setting);
  if (amount.unit.empty()) return {format_setting(setting.kind, setting.value), amount.number};
  if (unit.empty()) unit = amount.unit;
  return {written, unit == amount.unit ? amount.number : std::nullopt};
}

TableBuilder::TableBuilder(std::string name, std::vector<Table::Axis> axes)
    : table_{std::move(name), std::move(axes), {"time_ns"}},
      groups_{Group::time},
      places_{{"time_ns", 0}} {}

void TableBuilder::add(std::vector<Table::Value> values, const StoredResult& result,
                       std::string file) {
  table_.rows.push_back({std::move(values), result.status, result.cause,
                         std::vector<double>(groups_.size(), NAN), std::move(file)});
  if (result.time_ns && result.status != "fault") unfelt_.add(result.unfelt);
  if (result.time_ns) put(Group::time, "time_ns", *result.time_ns);
  for (const StoredResult::Steps& steps : result.steps) {
    if (!steps.is_named) continue;
    const std::string prefix = "steps." + steps.label;
    put(Group::durations, prefix + ".duration_ns", steps.picoseconds / 1e3);
    put(Group::others, prefix + ".count", static_cast<double>(steps.count));
    put(Group::others, prefix + ".bytes", steps.bytes);
  }
  for (const auto& [name, value] : result.stats) put(Group::statistics, name, value);
  if (result.program_status) put(Group::others, "program_status", *result.program_status);
}

void TableBuilder::put(Group group, const std::string& measure, double value) {
  const auto [place, is_new] = places_.try_emplace(measure, groups_.size());
  std::vector<double>& measured = table_.rows.back().measured;
  if (is_new) {
    table_.measures.push_back(measure);
    groups_.push_back(group);
    measured.emplace_back();
  }
  measured[place->second] = value;
}

Table TableBuilder::finish() && {
  std::vector<std::size_t> order(groups_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
    if (groups_[a] != groups_[b]) return groups_[a] < groups_[b];
    return groups_[a] == Group::statistics && table_.measures[a] < table_.measures[b];
  });
  const auto put_in_order = [&](auto& items) {
    const auto before = items;
    for (std::size_t i = 0; i < order.size(); ++i) items[i] = before[order[i]];
  };
  put_in_order(table_.measures);
  for (Table::Row& row : table_.rows) {
    row.measured.resize(order.size(), NAN);
    put_in_order(row.measured);
  }
  table_.note = describe_unfelt("No point feels", unfelt_.settings());
  return std::move(table_);
}

}  // namespace uvasim::sweep
