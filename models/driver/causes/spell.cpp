#include "models/driver/causes/spell.hpp"

#include <algorithm>

namespace uvasim::driver {
namespace {

// A part that is held for this share of the time that another further out is, is why that one is.
constexpr double explaining_share = 0.8;
// Work goes on while others miss, so misses never show all that they cost.
constexpr double explaining_share_of_misses = 0.7;

Time scaled(Time time, double factor) {
  return Time{static_cast<std::int64_t>(static_cast<double>(time.count()) * factor)};
}

/// The most held limit from one kind to another.
Limit most_held(const LimitTimes& held, LimitKind first, LimitKind last) {
  Limit most = Limit::link;
  Time longest{};
  for (std::size_t index = 0; index < limit_count; ++index) {
    const auto limit = static_cast<Limit>(index);
    if (held[index] <= longest) continue;
    if (const LimitKind kind = kind_of(limit); kind < first || kind > last) continue;
    most = limit;
    longest = held[index];
  }
  return most;
}

/// A full link fills the queues, tags and buffers in front of it, and more of those would not help.
Limit innermost_cause(const LimitTimes& held, Limit fullest) {
  using enum LimitKind;
  for (const LimitKind kind : {service, pipeline, misses, queue, tags}) {
    if (kind_of(fullest) <= kind) break;
    const Limit limit = most_held(held, service, kind);
    const double share = kind_of(limit) == misses ? explaining_share_of_misses : explaining_share;
    if (held.of(limit) >= scaled(held.of(fullest), share)) return limit;
  }
  return fullest;
}

}  // namespace

LimitTimes Spell::divide() const {
  LimitTimes blamed{};
  Time left = length;
  const auto blame = [&](Limit limit, Time time) {
    time = std::clamp(time, Time::zero(), left);
    blamed.of(limit) += time;
    left -= time;
  };

  Time stalled{};
  for (const Limit limit :
       {Limit::launch, Limit::engine_start, Limit::cpu_walks, Limit::cpu_faults})
    stalled += held.of(limit);
  const Limit fullest = most_held(held, LimitKind::service, LimitKind::window);
  Time limited = held.of(fullest);
  const bool has_rate =
      kind_of(fullest) == LimitKind::bandwidth || kind_of(fullest) == LimitKind::pipeline;
  // A program that leaves a part idle half the time seldom finds it taken.
  if (is_program && has_rate && limited < length - stalled) {
    limited = scaled(limited, to_nanoseconds(limited) / to_nanoseconds(length - stalled));
  }
  blame(innermost_cause(held, fullest), limited);

  // Each kind of latency includes all that comes before it, but no stall.
  Time covered = length - left;
  for (std::size_t index = 0; index < limit_count; ++index) {
    const auto limit = static_cast<Limit>(index);
    if (held.of(limit) == Time::zero() || kind_of(limit) < LimitKind::stall) continue;
    if (kind_of(limit) == LimitKind::stall) {
      blame(limit, held.of(limit));
    } else {
      blame(limit, held.of(limit) - covered);
      covered += blamed.of(limit);
    }
  }
  return blamed;
}

}  // namespace uvasim::driver
