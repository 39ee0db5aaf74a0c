#include "tools/analysis/sweep/plan/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "sim/base/random.hpp"
#include "sim/formats/scenario/input/yaml.hpp"

namespace uvasim::sweep {
namespace {

/// The same for "4K", "4 KiB" and "4096".
std::string meaning_of(const Text& value) try {
  const scenario::Quantity quantity = value.quantity();
  return fmt::format("{} {} {}", quantity.amount.to_string(), quantity.seconds, quantity.cycles);
} catch (const InputError&) {
  return value.text;
}

/// Numbers every combination of a plan's values.
class Grid {
 public:
  explicit Grid(const Plan& plan) : axes_(plan.axes), leaders_(axes_.size()) {
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
      const Text& path = axes_[axis].path;
      if (find(path) != axis) path.fail("'{}' is varied twice", path.text);
      if (axes_[axis].values.empty()) path.fail("'{}' has no values", path.text);
      leaders_[axis] = axis;
    }
    for (const std::vector<Text>& paths : plan.pairs) pair(paths);
    for (const Exclusion& exclusion : plan.exclusions) exclude(exclusion);
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
      if (leaders_[axis] == axis && __builtin_mul_overflow(size_, length(axis), &size_)) {
        axes_[axis].path.fail("with this axis there are too many combinations to count");
      }
    }
  }

  std::uint64_t size() const { return size_; }

  Choices at(std::uint64_t number) const {
    Choices choices(axes_.size());
    for (std::size_t axis = axes_.size(); axis-- > 0;) {
      if (leaders_[axis] != axis) continue;
      choices[axis] = static_cast<std::uint32_t>(number % length(axis));
      number /= length(axis);
    }
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) choices[axis] = choices[leaders_[axis]];
    return choices;
  }

  bool is_excluded(const Choices& choices) const {
    const auto holds = [&](const Condition& it) { return it.matches[choices[it.axis]]; };
    return std::ranges::any_of(exclusions_,
                               [&](const auto& all) { return std::ranges::all_of(all, holds); });
  }

 private:
  struct Condition {
    std::size_t axis = 0;
    std::vector<bool> matches;  // by value
  };

  std::size_t length(std::size_t axis) const { return axes_[axis].values.size(); }

  std::size_t find(const Text& path) const {
    std::vector<std::string> paths;
    for (const Axis& axis : axes_) {
      if (axis.path.text == path.text) return paths.size();
      paths.push_back(axis.path.text);
    }
    path.fail("'{}' is not varied{}", path.text, scenario::suggest_one_of(path.text, paths));
  }

  void pair(const std::vector<Text>& paths) {
    const std::size_t first = find(paths.front());
    if (paths.size() == 1) paths.front().fail("a pair needs at least two paths");
    for (const Text& path : paths) {
      const std::size_t axis = find(path);
      if (length(axis) != length(first)) {
        path.fail("paired axes need as many values, but '{}' has {} and '{}' has {}",
                  paths.front().text, length(first), path.text, length(axis));
      }
      const std::size_t leader = std::min(leaders_[first], leaders_[axis]);
      const std::size_t follower = std::max(leaders_[first], leaders_[axis]);
      std::ranges::replace(leaders_, follower, leader);
    }
  }

  void exclude(const Exclusion& exclusion) {
    std::vector<Condition> conditions;
    for (const Axis& unwanted : exclusion) {
      const auto is_same_axis = [&](const Condition& it) { return it.axis == find(unwanted.path); };
      if (std::ranges::any_of(conditions, is_same_axis)) {
        unwanted.path.fail("one exclusion names a path once; list its values: PATH=a,b");
      }
      conditions.push_back(condition_of(unwanted));
    }
    exclusions_.push_back(std::move(conditions));
  }

  Condition condition_of(const Axis& unwanted) const {
    Condition condition{find(unwanted.path)};
    std::set<std::string> meanings;
    for (const Text& value : unwanted.values) meanings.insert(meaning_of(value));
    std::set<std::string> taken;
    for (const Text& value : axes_[condition.axis].values) {
      condition.matches.push_back(meanings.contains(*taken.insert(meaning_of(value)).first));
    }
    // The values of a range share their place, and it is enough that one of them is taken.
    const auto place = [](const Text& it) { return std::pair(it.where.line, it.where.column); };
    std::set<std::pair<std::uint32_t, std::uint32_t>> useful;
    for (const Text& value : unwanted.values) {
      if (taken.contains(meaning_of(value))) useful.insert(place(value));
    }
    for (const Text& value : unwanted.values) {
      if (useful.contains(place(value))) continue;
      value.fail("'{}' never has the value '{}'", unwanted.path.text, value.text);
    }
    return condition;
  }

  const std::vector<Axis>& axes_;
  std::vector<std::size_t> leaders_;  // for each axis, the first of those that it is paired with
  std::vector<std::vector<Condition>> exclusions_;
  std::uint64_t size_ = 1;
};

/// A Fisher-Yates shuffle of the numbers below `size`, which stores only those that have moved.
class Shuffle {
 public:
  Shuffle(std::uint64_t size, std::uint64_t seed) : left_(size), random_(seed) {}

  std::uint64_t next() {
    const std::uint64_t place = random_.below(left_);
    const std::uint64_t drawn = at(place);
    moved_[place] = at(--left_);
    return drawn;
  }

 private:
  std::uint64_t at(std::uint64_t place) const {
    const auto found = moved_.find(place);
    return found != moved_.end() ? found->second : place;
  }

  std::uint64_t left_;
  Random random_;
  std::unordered_map<std::uint64_t, std::uint64_t> moved_;
};

}  // namespace

Exclusion read_exclusion(const Text& text) {
  Exclusion exclusion;
  for (const Text& item : text.items()) {
    if (exclusion.empty() || item.text.find('=') != std::string::npos) {
      exclusion.push_back(read_axis(item));
    } else {
      exclusion.back().add(item);
    }
  }
  return exclusion;
}

std::vector<Choices> Plan::points() const {
  constexpr std::uint64_t most_tries = 10 * most_points;
  const Grid grid(*this);
  const std::uint64_t wanted = sample.value_or(grid.size());
  Shuffle shuffle(grid.size(), seed);
  std::vector<std::uint64_t> numbers;
  for (std::uint64_t tries = 0; tries < grid.size() && numbers.size() < wanted; ++tries) {
    const std::uint64_t number = sample ? shuffle.next() : tries;
    if (!grid.is_excluded(grid.at(number))) numbers.push_back(number);
    if (numbers.size() > most_points || tries == most_tries) {
      axes.back().path.fail(
          "there are {} combinations, and a sweep may have {}; vary less, or take a sample",
          grid.size(), most_points);
    }
  }
  if (numbers.empty()) exclusions.back().front().path.fail("the exclusions leave no point");
  std::ranges::sort(numbers);

  std::vector<Choices> chosen;
  chosen.reserve(numbers.size());
  for (const std::uint64_t number : numbers) chosen.push_back(grid.at(number));
  return chosen;
}

}  // namespace uvasim::sweep
