#include "sim/base/statistics.hpp"

#include <map>

namespace uvasim {

void Statistics::add(std::string name, Counter& counter, std::string_view meaning) {
  entries_.push_back({std::move(name), &counter, meaning});
}

void Statistics::add(std::string name, Time& total, std::string_view meaning) {
  if (!name.ends_with("_ns")) name += "_ns";
  entries_.push_back({std::move(name), &total, meaning});
}

Counter& Statistics::add_counter(std::string name, std::string meaning) {
  auto& own = own_counters_.emplace_back(0, std::move(meaning));
  add(std::move(name), own.first, own.second);
  return own.first;
}

std::vector<Statistic> Statistics::snapshot() const {
  struct Sum {
    const Entry* first = nullptr;
    Counter count = 0;
    Time time{};
  };
  std::map<std::string_view, Sum> sums;
  for (const Entry& entry : entries_) {
    Sum& sum = sums.try_emplace(entry.name, Sum{&entry}).first->second;
    if (const auto* counter = std::get_if<Counter*>(&entry.source)) {
      sum.count += **counter;
    } else {
      sum.time += *std::get<Time*>(entry.source);
    }
  }

  std::vector<Statistic> statistics;
  statistics.reserve(sums.size());
  for (const auto& [name, sum] : sums) {
    statistics.push_back({std::string(name), sum.count, std::string(sum.first->meaning)});
    if (std::holds_alternative<Time*>(sum.first->source)) {
      statistics.back().value = to_nanoseconds(sum.time);
    }
  }
  return statistics;
}

std::vector<const Counter*> Statistics::counters_of(std::string_view name) const {
  std::vector<const Counter*> counters;
  for (const Entry& entry : entries_) {
    const auto* counter = std::get_if<Counter*>(&entry.source);
    if (counter != nullptr && entry.name == name) counters.push_back(*counter);
  }
  return counters;
}

bool Statistics::Entry::has_counted() const {
  return counted_earlier ||
         std::visit([]<class Total>(const Total* total) { return *total != Total{}; }, source);
}

std::vector<std::string> Statistics::ever_counted() const {
  std::vector<std::string> names;
  for (const Entry& entry : entries_) {
    if (entry.has_counted()) names.push_back(entry.name);
  }
  return names;
}

void Statistics::reset() {
  if (before_reset_) before_reset_();
  for (Entry& entry : entries_) {
    entry.counted_earlier = entry.has_counted();
    std::visit([](auto* total) { *total = {}; }, entry.source);
  }
  if (after_reset_) after_reset_();
}

}  // namespace uvasim
