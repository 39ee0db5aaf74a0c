#include "models/driver/causes/cause_ledger.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/base/lookup.hpp"
#include "sim/base/text.hpp"

namespace uvasim::driver {
namespace {

// So that looking at the parts costs a large machine no more than a small one.
constexpr Time least_spell_for_each_part = 10ns;

Flow own_flows(Activity activity) {
  switch (activity) {
    case Activity::kernel: return Flow::kernel;
    case Activity::copy_to_device: return Flow::inward;
    case Activity::copy_to_host: return Flow::outward;
    case Activity::copy_within_device: return Flow::within;
    case Activity::copy_between_devices:
    case Activity::dma: return Flow::inward | Flow::outward;
    case Activity::faults:
    case Activity::migration: return Flow::paging;
    case Activity::staging:
    case Activity::host_access: return Flow::cpu;
    default: return Flow::none;
  }
}

// An engine may see a copy's direction otherwise than the driver, as with managed memory. So a
// transfer also gets the jobs that no other claims.
Flow flows_of(Activity activity, Flow claimed) {
  const Flow own = own_flows(activity);
  return overlap(own, engine_flows) ? own | without(engine_flows, claimed) | Flow::control : own;
}

std::string in_words(const std::vector<std::string>& parts) {
  if (parts.size() <= 2) return list_of(parts);
  return fmt::format("{} and {} others like it", parts.front(), parts.size() - 1);
}

void add_once(std::vector<std::string>& words, const std::string& word) {
  if (!is_among(word, words)) words.push_back(word);
}

}  // namespace

void CauseLedger::turn(Time now) {
  const Time length = now - std::exchange(spell_start_, now);
  if (length == Time::zero() || claimed_ == Flow::none) return;
  read_parts(length);
  for (const Activity activity : sharers_) {
    const Flow flows = flows_of(activity, claimed_);
    if (flows != Flow::none) charge(activity, flows, length);
  }
}

void CauseLedger::turn_if_due(Time now) {
  if (now - spell_start_ >= least_spell_for_each_part * std::ssize(parts_)) turn(now);
}

void CauseLedger::turn_to(Time now, std::span<const Activity> sharers) {
  turn(now);
  sharers_.assign(sharers.begin(), sharers.end());
  claimed_ = Flow::none;
  for (const Activity activity : sharers) claimed_ = claimed_ | own_flows(activity);
  // What the parts did for no activity, as for polls, is dropped.
  if (claimed_ != Flow::none && read_at_ < now) read_parts(Time::max());
}

void CauseLedger::start_anew(Time now) {
  spell_start_ = now;
  accounts_ = {};
  accounted_.clear();
  read_parts(Time::max());
}

// Work that a part has counted ahead of its time is left for the next spells.
void CauseLedger::read_parts(Time length) {
  read_at_ = spell_start_;
  accounted_.resize(parts_.size());
  readings_.clear();
  std::size_t index = 0;
  for (const Holdup& part : parts_) {
    part.users->turn();
    const Flow flows = part.users->flows();
    const Time held = flows != Flow::none ? part.total() - accounted_[index] : Time::zero();
    if (held > Time::zero()) {
      readings_.push_back({index, part.limit, flows, std::min(held, length)});
      accounted_[index] += readings_.back().held;
    }
    ++index;
  }
}

void CauseLedger::charge(Activity activity, Flow flows, Time length) {
  Spell spell{.length = length, .is_program = overlap(flows, Flow::kernel | Flow::cpu)};
  for (const Reading& reading : readings_) {
    Time& most = spell.held.of(reading.limit);
    if (overlap(reading.flows, flows)) most = std::max(most, reading.held);
  }

  const LimitTimes blamed = spell.divide();
  Account& account = accounts_.at(static_cast<std::size_t>(activity));
  for (std::size_t limit = 0; limit < limit_count; ++limit) {
    if (blamed[limit] == Time::zero()) continue;
    account.shares[limit] += blamed[limit] / std::ssize(sharers_);
    account.durations[limit] += blamed[limit];
  }
  // Parts that are about as full as the worst would take its place, and so share its blame.
  account.by_part.resize(parts_.size());
  for (const Reading& reading : readings_) {
    if (overlap(reading.flows, flows) && reading.held >= spell.held.of(reading.limit) / 10 * 9)
      account.by_part[reading.part] += blamed.of(reading.limit);
  }
}

std::vector<std::size_t> CauseLedger::parts_to_blame(const Account& account, Limit limit) const {
  std::vector<std::size_t> blamed;
  for (std::size_t index = 0; index < account.by_part.size(); ++index) {
    if (parts_[index].limit == limit && account.by_part[index] > Time::zero())
      blamed.push_back(index);
  }
  if (blamed.empty()) return blamed;
  const auto time_of = [&](std::size_t index) { return account.by_part[index]; };
  std::ranges::stable_sort(blamed, std::greater(), time_of);
  const Time most = time_of(blamed.front());
  std::erase_if(blamed, [&](std::size_t index) { return time_of(index) < most / 2; });
  return blamed;
}

std::vector<Cause> CauseLedger::causes_of(Activity activity) const {
  const Account& account = accounts_.at(static_cast<std::size_t>(activity));
  std::vector<Cause> causes;
  for (std::size_t index = 0; index < limit_count; ++index) {
    if (account.shares[index] == Time::zero()) continue;
    Cause cause{.limit = static_cast<Limit>(index),
                .time = account.shares[index],
                .duration = account.durations[index]};
    std::vector<std::string> descriptions;
    for (const std::size_t part : parts_to_blame(account, cause.limit)) {
      add_once(cause.nodes, parts_[part].node);
      add_once(descriptions, parts_[part].description);
    }
    cause.description = in_words(descriptions);
    causes.push_back(std::move(cause));
  }
  std::ranges::stable_sort(causes, std::greater(), &Cause::time);
  return causes;
}

Time CauseLedger::longest_occupation() const {
  Time longest{};
  for (const Account& account : accounts_) {
    LimitTimes worst{};
    for (std::size_t index = 0; index < account.by_part.size(); ++index) {
      Time& most = worst.of(parts_[index].limit);
      most = std::max(most, account.by_part[index]);
    }
    worst.of(Limit::sm_latency) = {};  // more kernels could have run beside those
    Time occupied{};
    for (const Time time : worst) occupied += time;
    longest = std::max(longest, occupied);
  }
  return longest;
}

}  // namespace uvasim::driver
