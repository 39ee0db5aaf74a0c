#pragma once

#include <array>
#include <span>
#include <vector>

#include "models/driver/causes/spell.hpp"
#include "models/hardware/common/holdup.hpp"
#include "sim/base/result/activity.hpp"

namespace uvasim::driver {

/// Adds up, spell by spell, what each activity waited for.
class CauseLedger {
 public:
  explicit CauseLedger(const std::vector<Holdup>& parts) : parts_(parts) {}

  /// Ends the spell, and begins the next.
  void turn(Time now);
  /// The same, unless the spell is too short to be worth a look at every part.
  void turn_if_due(Time now);
  /// The same, with a spell that these share equally.
  void turn_to(Time now, std::span<const Activity> sharers);
  /// Forgets all, after the parts' counters may have been set back.
  void start_anew(Time now);

  /// The greatest first.
  std::vector<Cause> causes_of(Activity activity) const;
  /// The longest that any activity kept one set of parts at work, which no faster host shortens.
  Time longest_occupation() const;

 private:
  struct Account {
    LimitTimes shares{};
    LimitTimes durations{};
    std::vector<Time> by_part;
  };

  /// What a part that was used did in a spell.
  struct Reading {
    std::size_t part = 0;
    Limit limit = Limit::link;
    Flow flows = Flow::none;
    Time held{};
  };

  void read_parts(Time length);
  void charge(Activity activity, Flow flows, Time length);
  /// Those that took a like part in the limit's time, the worst first.
  std::vector<std::size_t> parts_to_blame(const Account& account, Limit limit) const;

  const std::vector<Holdup>& parts_;
  std::vector<Time> accounted_;  // of each part's `held`
  std::vector<Reading> readings_;
  std::vector<Activity> sharers_;
  Flow claimed_ = Flow::none;  // by those
  Time read_at_{};
  Time spell_start_{};
  std::array<Account, activity_count> accounts_;
};

}  // namespace uvasim::driver
