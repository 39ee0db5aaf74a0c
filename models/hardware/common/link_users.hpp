#pragma once

#include <cstdint>
#include <map>

#include <optional>
#include <utility>

#include "sim/base/random.hpp"
#include "sim/transport/event_queue.hpp"
#include "sim/transport/scope_guard.hpp"

namespace uvasim {

/// Something that any number may be doing at once.
class Occupation {
 public:
  explicit Occupation(const EventQueue& events) : events_(events) {}

  void begin() { ++holders_; }
  void end() {
    --holders_;
    last_end_ = events_.now();
  }
  ScopeGuard hold() {
    begin();
    return ScopeGuard([this] { end(); });
  }
  bool was_on_after(Time time) const { return holders_ > 0 || last_end_ > time; }

 private:
  const EventQueue& events_;
  std::uint32_t holders_ = 0;
  Time last_end_ = Time::min();
};

/// The transfers, and the GPUs whose kernels reach other nodes. What is skipped contends with
/// nothing, so those that share the links are timed together or skipped together.
class LinkUsers {
 public:
  /// An engine, and the kind of its copy.
  using Copier = std::pair<const void*, std::uint64_t>;

  explicit LinkUsers(const EventQueue& events)
      : measuring(events), skipping(events), events_(events), others_(events) {}

  /// Without a copier, it is one whose rate nothing foretells.
  ScopeGuard join(std::optional<Copier> copier = std::nullopt) {
    Occupation& own = copier ? copiers_.try_emplace(*copier, events_).first->second : others_;
    ++users_;
    changed_ = events_.now();
    own.begin();
    return ScopeGuard([this, &own] {
      own.end();
      changed_ = events_.now();
      if (users_-- > 1) shared_until_ = changed_;
    });
  }

  /// Whether a user has had them to itself since then.
  bool is_alone(Time since) const { return users_ <= 1 && shared_until_ < since; }
  bool has_changed_after(Time time) const { return changed_ > time; }
  /// Stands for the kinds of all other engines' copies since then. Nothing if there were other
  /// users.
  std::optional<std::uint64_t> company_of(const void* engine, Time since) const {
    if (others_.was_on_after(since)) return std::nullopt;
    std::uint64_t kinds = 0;
    for (const auto& [copier, activity] : copiers_) {
      if (copier.first != engine && activity.was_on_after(since))
        kinds += split_mix(1, copier.second);
    }
    return kinds;
  }

  Occupation measuring;  // a copy's rate in company, for which the others must really be there
  Occupation skipping;

 private:
  const EventQueue& events_;
  Occupation others_;
  std::map<Copier, Occupation> copiers_;
  std::size_t users_ = 0;
  Time shared_until_ = Time::min();
  Time changed_{};
};

}  // namespace uvasim
