#include "tools/analysis/sweep/difference.hpp"

#include <ostream>

#include "tools/analysis/report/json_values.hpp"
#include "tools/analysis/sweep/store/json_file.hpp"

namespace uvasim::sweep {
namespace {

template <class Value>
std::vector<Change<Value>> changes_between(const std::map<std::string, Value>& a,
                                           const std::map<std::string, Value>& b) {
  std::map<std::string, Change<Value>> both;
  for (const auto& [name, value] : a) both[name].a = value;
  for (const auto& [name, value] : b) both[name].b = value;
  std::vector<Change<Value>> changes;
  for (const auto& [name, change] : both) {
    if (change.a != change.b) changes.push_back({name, change.a, change.b});
  }
  return changes;
}

std::map<std::string, std::string> verdicts_of(const StoredResult& result) {
  std::map<std::string, std::string> verdicts{{"status", result.status}};
  if (!result.cause.empty()) verdicts["cause"] = result.cause;
  if (!result.bottleneck.empty()) verdicts["bottleneck"] = result.bottleneck;
  return verdicts;
}

std::map<std::string, double> totals_of(const StoredResult& result) {
  std::map<std::string, double> totals;
  if (result.time_ns) totals["time_ns"] = *result.time_ns;
  if (result.program_status) totals["program_status"] = *result.program_status;
  return totals;
}

std::map<std::string, double> durations_of(const StoredResult& result) {
  std::map<std::string, double> durations;
  for (const auto& steps : result.steps) durations[steps.label] += steps.picoseconds / 1e3;
  return durations;
}

json plain(const std::string& text) { return text; }

json plain(double number) { return report::whole_if_exact<json>(number); }

json plain(const StoredResult::Setting& setting) {
  return std::visit([](const auto& value) { return json(value); }, setting);
}

template <class Value>
void add_changes(json& object, const std::vector<Change<Value>>& changes) {
  if (object.is_null()) object = json::object();
  for (const Change<Value>& change : changes) {
    object[change.name]["a"] = change.a ? plain(*change.a) : json();
    object[change.name]["b"] = change.b ? plain(*change.b) : json();
  }
}

}  // namespace

Difference::Difference(const StoredResult& a, const StoredResult& b)
    : settings(changes_between(a.settings, b.settings)),
      verdicts(changes_between(verdicts_of(a), verdicts_of(b))),
      totals(changes_between(totals_of(a), totals_of(b))),
      breakdown(changes_between(a.breakdown, b.breakdown)),
      steps(changes_between(durations_of(a), durations_of(b))),
      stats(changes_between(a.stats, b.stats)) {}

void write_difference_json(std::ostream& out, const Difference& difference) {
  json root{{"version", format_version}};
  add_changes(root["settings"], difference.settings);
  add_changes(root["outcome"], difference.verdicts);
  add_changes(root["outcome"], difference.totals);
  add_changes(root["breakdown_ns"], difference.breakdown);
  add_changes(root["steps_ns"], difference.steps);
  add_changes(root["stats"], difference.stats);
  out << dump(root, 2) << '\n';
}

}  // namespace uvasim::sweep
