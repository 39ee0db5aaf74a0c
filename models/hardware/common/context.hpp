#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "models/hardware/common/holdup.hpp"
#include "models/hardware/common/sampling.hpp"
#include "sim/base/random.hpp"
#include "sim/base/settings.hpp"
#include "sim/base/statistics.hpp"
#include "sim/host/thread_team.hpp"
#include "sim/transport/event_queue.hpp"

namespace uvasim {

struct Journal;

enum class Fidelity : std::uint8_t { fast, exact, sampled };

struct SimSettings {
  std::uint64_t seed = 1;
  Fidelity fidelity = Fidelity::fast;
  SamplingSettings sampling;

  void declare(SettingsDeclarer& declarer) {
    declarer.count("seed", seed, {0, 0x1p64}, "Starts random access patterns and policies");
    declarer.choice("fidelity", fidelity, {"fast", "exact", "sampled"},
                    "exact: a transaction for each packet, and no part runs ahead of another; "
                    "sampled: only some of the work is timed in detail");
    declarer.group("sampling", sampling);
  }
};

/// A part whose use the timeline shows.
struct Resource {
  std::string description;     // "gpu0's DRAM"
  std::function<Time()> busy;  // so far, as the mean over its parallel units
};

/// Whether a kernel that spins can still be let go.
struct Stall {
  std::uint32_t working_kernels = 0;  // on any GPU, that are not known to spin
  /// Whether anything but a kernel may yet store, given that none has changed its way since then.
  std::function<bool(Time since)> may_end = [](Time /*since*/) { return false; };
};

/// What the models of one machine share.
struct Environment {
  EventQueue& events;
  SimSettings sim;
  bool functional = false;
  Journal* journal = nullptr;  // for `explain`
  ThreadTeam threads{1};
  Sampling sampling{events};
  Stall stall;
  Statistics statistics;
  std::vector<Resource> resources;
  std::vector<Holdup> holdups;
  std::map<std::string, Users> users;  // by node
  std::function<void()> on_new_phase;
};

/// A model's place in the machine: its name, and the environment.
class Context {
 public:
  Context(Environment& environment, std::string name)
      : environment_(&environment), name_(std::move(name)) {}

  /// The context of a part of this model.
  Context operator/(std::string_view part) const {
    return {*environment_, name_ + "." + std::string(part)};
  }

  const std::string& name() const { return name_; }
  std::string node_name() const { return name_.substr(0, name_.find('.')); }

  EventQueue& events() const { return environment_->events; }
  Journal* journal() const { return environment_->journal; }
  bool exact() const { return environment_->sim.fidelity == Fidelity::exact; }
  bool sampled() const { return environment_->sim.fidelity == Fidelity::sampled && !functional(); }
  Environment& environment() const { return *environment_; }
  Sampling& sampling() const { return environment_->sampling; }
  bool functional() const { return environment_->functional; }
  /// Follows from `sim.seed`, and differs from model to model.
  std::uint64_t seed() const {
    std::uint64_t seed = environment_->sim.seed;
    for (const char letter : name_) seed = split_mix(seed, static_cast<unsigned char>(letter));
    return seed;
  }

  template <class Total>
  void add_statistic(std::string_view key, Total& total, std::string_view meaning) const {
    environment_->statistics.add((*this / key).name(), total, meaning);
  }
  /// "gpu0's DRAM".
  std::string own(std::string_view part) const { return node_name() + "'s " + std::string(part); }
  void add_resource(std::string_view part, std::function<Time()> busy) const {
    environment_->resources.push_back({own(part), std::move(busy)});
  }
  void add_holdup(Limit limit, std::string description, Users& users,
                  std::function<Time()> held) const {
    environment_->holdups.push_back(
        {limit, node_name(), std::move(description), &users, std::move(held)});
  }
  /// Work is held up while a WaitClock or a ShareClock runs.
  void add_wait(Limit limit, std::string description, Users& users, const auto& clock) const {
    add_holdup(limit, std::move(description), users,
               [&clock, &queue = events()] { return clock.until(queue.now()); });
  }
  /// A resource that works at a rate, and so holds work up for as long as it is busy.
  void add_server(Limit limit, std::string_view part, Users& users,
                  const std::function<Time()>& busy) const {
    add_resource(part, [&all = environment_->holdups, place = holdups().size()] {
      return all[place].total();
    });
    add_holdup(limit, own(part), users, busy);
  }
  const std::vector<Holdup>& holdups() const { return environment_->holdups; }
  /// Of the node's own memory and MMU.
  Users& node_users() const { return environment_->users[node_name()]; }

  /// From now on other parts may hold the same work up.
  void note_new_phase() const {
    if (environment_->on_new_phase) environment_->on_new_phase();
  }
  void watch_phases(std::function<void()> watcher) const {
    environment_->on_new_phase = std::move(watcher);
  }

 private:
  Environment* environment_;
  std::string name_;
};

}  // namespace uvasim
