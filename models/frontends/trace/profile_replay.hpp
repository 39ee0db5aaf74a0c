#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "models/frontends/trace/replay.hpp"
#include "sim/formats/trace/profile/profile.hpp"

namespace uvasim::frontend {

/// Issues a profile's work again. Copies are simulated and kernels keep their time. The host keeps
/// the time that it spent between calls, but waits as long as the work now takes.
class ProfileReplay final : public Replay {
 public:
  using Replay::Replay;

 private:
  /// The rows of the report.
  enum class Work : std::uint8_t {
    kernels,
    to_device,
    to_host,
    other_copies,
    fills,
    migrations,
    collectives
  };
  struct Tally {
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
    Time recorded{};
    Time simulated{};
  };
  struct Issued {
    std::int64_t recorded_end = 0;
    std::uint64_t correlation = 0;
    driver::CommandPtr command;
    std::int64_t follows_until = 0;  // it waits for all work that had ended by then
  };
  struct Stream {
    std::string name;
    std::deque<Issued> unfinished;
    driver::Commands awaited;  // by its next command
  };
  /// The recorded stream and device. Migrations have a stream for each direction.
  using StreamKey = std::tuple<std::uint64_t, std::uint32_t, int>;

  // profile_replay.cpp: when things happen.
  Task<> issue() override;
  Task<> follow_call(const trace::Event& event);
  Task<> reach(std::int64_t recorded);
  Task<> wait_for_unrecorded(const trace::Event& event, driver::Commands after);
  /// The time before the event starts, since `from` or the last end of other work after that.
  Time idle_before(const trace::Event& event, std::int64_t from);
  Task<> follow_start(const trace::Event& event);
  Task<> pass_gap(Time gap, std::uint64_t issued_before);
  Stream& stream_of(const trace::Event& event);
  driver::Commands awaited_by(const trace::Event& wait) const;
  void note_issued(const trace::Event& event, const driver::CommandPtr& command,
                   IssuedWork::OnEnd on_end);
  driver::Commands ended_by(std::int64_t recorded) const;

  // profile_work.cpp: what happens.
  Task<driver::CommandPtr> issue_work(const trace::Event& event, driver::Commands after);
  Task<driver::CommandPtr> transfer(const trace::Event& event, driver::Queueing queueing);
  Task<driver::CommandPtr> copy_between(driver::DeviceId gpu, driver::DeviceId peer,
                                        const trace::Event& event, driver::Queueing queueing);
  Task<driver::Pointer> stand_in(driver::Memory kind, driver::DeviceId device, std::uint64_t bytes);
  std::string kernel_name(trace::KernelNames::Number name) const;
  Task<> run_kernel(driver::DeviceId gpu, trace::KernelNames::Number name, Time time);
  driver::DeviceId gpu_for(std::uint32_t recorded);
  driver::Memory kind_of(const trace::Event& event, trace::Event::Memory memory);
  void describe(Result& result, view::Section& section) const override;

  // profile_collectives.cpp
  bool has_gpus_for(const trace::Event& collective);
  Task<driver::CommandPtr> send_round_ring(const trace::Event& event, driver::Queueing queueing);

  // profile_pages.cpp: where the migrations have addresses.
  Task<> place_managed();
  driver::Place managed_place(std::uint64_t address) const;
  Task<> follow_host_fault(const trace::Event& event);
  Task<driver::CommandPtr> prefetch(const trace::Event& event, driver::Queueing queueing);
  Task<driver::CommandPtr> run_footprint(const trace::Event& event, driver::Queueing queueing);

  std::unique_ptr<trace::Profile> profile_;
  std::map<std::uint64_t, driver::AllocationPtr> managed_;  // by recorded address
  std::multimap<std::int64_t, Issued> unfinished_;          // by recorded end
  std::map<std::pair<driver::Memory, driver::DeviceId>, driver::Place> rings_;  // their next bytes
  std::map<StreamKey, Stream> streams_;
  std::map<std::uint32_t, driver::DeviceId> gpus_;

  std::set<std::pair<driver::DeviceId, driver::DeviceId>> peers_;
  std::int64_t clock_ = 0;  // the recorded time that the host has reached
  /// Recorded calls that had not returned by then, and the work that they wait for.
  std::multimap<std::int64_t, driver::Commands> returns_;
  std::set<std::int64_t> ends_;  // of the issued work, as recorded, from the clock on
  driver::CommandPtr last_gap_;  // in a profile without calls

  std::array<Tally, 7> tallies_;
  Time host_time_{};
};

}  // namespace uvasim::frontend
