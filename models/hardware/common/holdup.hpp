#pragma once

#include <functional>
#include <string>
#include <utility>

#include "sim/base/result/limit.hpp"
#include "sim/base/units.hpp"
#include "sim/transport/flow.hpp"

namespace uvasim {

/// The kinds of work that use a part.
class Users {
 public:
  explicit Users(Flow always = Flow::none) : always_(always) {}

  void note(Flow flow) { lately_ = lately_ | flow; }
  void note_for_good(Flow flow) { always_ = always_ | flow; }

  /// Those since the last turn. If none has come, the earlier ones may still be waiting.
  Flow flows() const { return always_ | (lately_ != Flow::none ? lately_ : earlier_); }
  void turn() {
    if (lately_ != Flow::none) earlier_ = std::exchange(lately_, Flow::none);
  }

 private:
  Flow always_;
  Flow lately_ = Flow::none;
  Flow earlier_ = Flow::none;
};

/// A part for which work can wait.
struct Holdup {
  Limit limit = Limit::link;
  std::string node;
  std::string description;  // "gpu0's DRAM bandwidth"
  Users* users = nullptr;   // it is not looked at before it has any
  /// For how long it has held work up: a part with a rate while it is busy, as the mean over its
  /// parallel units, and a pool while work waits for room. It may count work that is yet to come.
  std::function<Time()> held;
  Time estimated{};  // for work that was not timed

  Time total() const { return held() + estimated; }
};

}  // namespace uvasim
