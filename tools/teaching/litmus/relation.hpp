#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace uvasim::litmus {

/// A bit for each event.
using EventSet = std::uint64_t;
inline constexpr std::size_t most_events = 64;

constexpr EventSet only(std::size_t event) { return EventSet{1} << event; }
constexpr bool contains(EventSet set, std::size_t event) { return (set & only(event)) != 0; }
constexpr std::size_t first_of(EventSet set) {
  return static_cast<std::size_t>(std::countr_zero(set));
}

/// For `for (std::size_t event : Members{set})`.
struct Members {
  Members begin() const { return *this; }
  static Members end() { return {}; }
  std::size_t operator*() const { return first_of(left); }
  void operator++() { left &= left - 1; }
  bool operator==(const Members&) const = default;

  EventSet left = 0;
};

using EventPair = std::pair<std::size_t, std::size_t>;

/// A set of ordered pairs of events.
class Relation {
 public:
  EventSet sources() const { return sources_; }
  bool is_empty() const { return sources_ == 0; }
  EventSet after(std::size_t event) const { return rows_[event]; }
  bool has(std::size_t from, std::size_t to) const { return contains(rows_[from], to); }

  EventSet after_any(EventSet events) const {
    EventSet found = 0;
    for (const std::size_t event : Members{events & sources_}) found |= rows_[event];
    return found;
  }

  void add(std::size_t from, std::size_t to) { add_all(from, only(to)); }
  void add_all(std::size_t from, EventSet to) {
    rows_[from] |= to;
    if (to != 0) sources_ |= only(from);
  }

  Relation& operator|=(const Relation& other) {
    for (const std::size_t event : Members{other.sources_}) rows_[event] |= other.rows_[event];
    sources_ |= other.sources_;
    return *this;
  }
  Relation operator|(const Relation& other) const { return Relation(*this) |= other; }
  Relation operator&(const Relation& other) const {
    return map([&](std::size_t event) { return rows_[event] & other.rows_[event]; });
  }
  Relation operator-(const Relation& other) const {
    return map([&](std::size_t event) { return rows_[event] & ~other.rows_[event]; });
  }
  /// A step of this, and then a step of `next`.
  Relation then(const Relation& next) const {
    return map([&](std::size_t event) { return next.after_any(rows_[event]); });
  }

  Relation inverse() const {
    Relation turned;
    for (const std::size_t from : Members{sources_}) {
      for (const std::size_t to : Members{rows_[from]}) turned.add(to, from);
    }
    return turned;
  }

  /// One step or more.
  Relation closure() const {
    Relation closed = *this;
    for (const std::size_t via : Members{sources_}) {
      for (const std::size_t from : Members{sources_}) {
        closed.rows_[from] |= closed.has(from, via) ? closed.rows_[via] : 0;
      }
    }
    return closed;
  }

  std::optional<EventPair> first_pair() const {
    if (is_empty()) return std::nullopt;
    return EventPair{first_of(sources_), first_of(rows_[first_of(sources_)])};
  }

  /// An event that is related to itself, as a pair.
  std::optional<EventPair> first_loop() const {
    for (const std::size_t event : Members{sources_}) {
      if (has(event, event)) return EventPair{event, event};
    }
    return std::nullopt;
  }

 private:
  template <class RowOf>
  Relation map(RowOf row_of) const {
    Relation mapped;
    for (const std::size_t event : Members{sources_}) mapped.add_all(event, row_of(event));
    return mapped;
  }

  std::array<EventSet, most_events> rows_{};
  EventSet sources_ = 0;  // the rows that are not empty
};

}  // namespace uvasim::litmus
