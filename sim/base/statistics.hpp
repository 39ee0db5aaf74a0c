#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <span>
#include "sim/base/units.hpp"

namespace uvasim {

using Counter = std::uint64_t;

struct Statistic {
  std::string name;                     // in full, such as "gpu0.l2_tlb.misses"
  std::variant<Counter, double> value;  // a double is nanoseconds, and its name ends in "_ns"
  std::string meaning;
};

/// Knows every model's counters, which stay plain members of the model. Counters that are
/// registered under one name are summed, as for the copies of a TLB.
class Statistics {
 public:
  struct Entry {
    std::string name;
    std::variant<Counter*, Time*> source;
    std::string_view meaning;  // a literal
    bool counted_earlier = false;

    bool has_counted() const;
  };

  void add(std::string name, Counter& counter, std::string_view meaning);
  void add(std::string name, Time& total, std::string_view meaning);
  /// For someone else's code, which need not last as long as the run.
  Counter& add_counter(std::string name, std::string meaning);

  /// Sorted by name.
  std::vector<Statistic> snapshot() const;
  /// The counters that add up to the statistic `name`, for whoever reads them often.
  std::vector<const Counter*> counters_of(std::string_view name) const;
  /// The names of those that are not zero, or were not at some reset.
  std::vector<std::string> ever_counted() const;
  /// In the order in which they were added.
  std::span<const Entry> entries() const { return entries_; }
  void reset();
  /// reset() calls these around its work.
  void watch_resets(std::function<void()> before, std::function<void()> after) {
    before_reset_ = std::move(before);
    after_reset_ = std::move(after);
  }

 private:
  std::vector<Entry> entries_;
  std::list<std::pair<Counter, std::string>> own_counters_;  // with their meanings
  std::function<void()> before_reset_;
  std::function<void()> after_reset_;
};

}  // namespace uvasim
