#include "models/frontends/trace/profile_replay.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/formats/trace/profile/readers.hpp"

namespace uvasim::frontend {
namespace {

using trace::Event;

// Old profiles count whole microseconds, and the GPU's clock is set by the host's only roughly.
constexpr std::int64_t rounding_ns = 1'000;
constexpr std::int64_t skew_ns = 10'000;

}  // namespace

Task<> ProfileReplay::issue() {
  if (!profile_) profile_ = trace::read_profile(open_source(), step_.format, reading_);
  if (managed_.empty()) co_await place_managed();
  totals_.recorded_time += (profile_->end - profile_->start) * 1ns;
  streams_.clear();
  ends_.clear();
  last_gap_.reset();
  clock_ = profile_->start;

  std::uint64_t done = 0;
  auto events = profile_->events.cursor();
  while (const std::optional<Event> event = events.next()) {
    work_.throw_any_fault();
    if (event->is_work())
      totals_.progress = fmt::format("event {} of {}", ++done, reading_.taken());
    const bool is_hosts = event->is_fault && event->to != Event::Memory::device;
    Task<> step = is_hosts              ? follow_host_fault(*event)
                  : profile_->has_calls ? follow_call(*event)
                                        : follow_start(*event);
    co_await step;
  }
  returns_.clear();  // the replay's end waits for all work
}

Task<> ProfileReplay::follow_call(const Event& event) {
  co_await reach(event.call_start);
  if (event.kind == Event::Kind::host_wait) {
    returns_.emplace(event.call_end, awaited_by(event));
    co_return;
  }
  if (event.kind == Event::Kind::stream_wait) {
    driver::Commands& awaited = stream_of(event).awaited;
    std::erase_if(awaited, [](const driver::CommandPtr& each) { return each->done.is_open(); });
    for (const driver::CommandPtr& each : awaited_by(event)) awaited.push_back(each);
    co_return;
  }

  const driver::Commands after =
      profile_->follows_ended_work ? ended_by(event.start) : driver::Commands();
  co_await wait_for_unrecorded(event, after);
  const driver::CommandPtr command = co_await issue_work(event, after);
  const bool is_staged = event.from == Event::Memory::pageable;
  if (event.blocks_host || is_staged) {
    // A copy from pageable memory returns once that is staged, which the driver has simulated.
    returns_.emplace(event.call_end, is_staged ? driver::Commands() : driver::Commands{command});
  } else if (!event.shares_call) {
    const bool is_launch = event.kind == Event::Kind::kernel;
    clock_ += (is_launch ? process_.times().launch : process_.times().call) / 1ns;
  }
}

// A call that returns later than this is another thread's, and holds nothing up yet.
Task<> ProfileReplay::reach(std::int64_t recorded) {
  while (!returns_.empty() && returns_.begin()->first <= recorded + rounding_ns) {
    const auto returned = returns_.extract(returns_.begin());
    co_await host_.wait_for(returned.mapped());
    clock_ = std::max(clock_, returned.key());
  }
  if (recorded <= clock_) co_return;
  const Time gap = (recorded - std::exchange(clock_, recorded)) * 1ns;
  if (step_.keeps_gaps) co_await pass_gap(gap, work_.issued());
}

// The GPU may have been busy with another process, or with work from before the profile.
Task<> ProfileReplay::wait_for_unrecorded(const Event& event, driver::Commands after) {
  constexpr Time longest_latency = 100us;
  const Time idle = idle_before(event, event.call_end);
  Stream& stream = stream_of(event);
  const bool was_behind =
      !stream.unfinished.empty() && stream.unfinished.back().recorded_end > event.start;
  if (!step_.keeps_gaps || idle <= longest_latency || was_behind) co_return;
  reading_.note(
      "Some work began late for no reason that the profile shows, and keeps that wait as a delay.");
  after.insert(after.end(), stream.awaited.begin(), stream.awaited.end());
  Task call = host_.enqueue({}, {gpu_for(*event.device)}, work_.queueing(stream.name, after),
                            host_.opaque_work(Activity::delay, idle));
  work_.add(stream.name, co_await call);
}

Time ProfileReplay::idle_before(const Event& event, std::int64_t from) {
  ends_.erase(ends_.begin(), ends_.lower_bound(std::min(from, event.call_start)));
  const auto later = ends_.upper_bound(event.start);
  if (later != ends_.begin()) from = std::max(from, *std::prev(later));
  ends_.insert(event.end);
  return (event.start - from) * 1ns;
}

// The recorded starts already include what the calls cost, so the thread runs ahead, and the gaps
// are commands that the work waits for.
Task<> ProfileReplay::follow_start(const Event& event) {
  const Time gap = idle_before(event, std::exchange(clock_, event.start));
  driver::Commands after = ended_by(event.start);
  if (step_.keeps_gaps && gap > Time::zero()) {
    Task call =
        host_.enqueue({}, {*device_}, work_.queueing("host", after), pass_gap(gap, work_.issued()));
    last_gap_ = co_await call;
    work_.add("host", last_gap_);
  }
  if (last_gap_) after.push_back(last_gap_);
  co_await issue_work(event, after);
}

Task<> ProfileReplay::pass_gap(Time gap, std::uint64_t issued_before) {
  const Time start = events_.now();
  Task<> pause =
      profile_->has_calls ? host_.pass_time(gap) : host_.opaque_work(Activity::delay, gap);
  co_await pause;
  if (work_.ended() < issued_before) co_return;
  const Time idle = events_.now() - std::max(start, work_.last_end());
  host_time_ += idle;
  totals_.host_time += idle;
}

ProfileReplay::Stream& ProfileReplay::stream_of(const Event& event) {
  const int way = event.kind != Event::Kind::migration ? 0
                  : event.to == Event::Memory::device  ? 1
                                                       : 2;
  Stream& stream = streams_[{event.stream, event.device.value_or(0), way}];
  if (stream.name.empty()) {
    constexpr std::array ways{"", " in", " out"};
    stream.name = fmt::format("{}.{}{}", event.device.value_or(0), event.stream, ways.at(way));
  }
  std::deque<Issued>& queue = stream.unfinished;
  while (!queue.empty() && queue.front().command->done.is_open()) queue.pop_front();
  return stream;
}

// What had not ended when the host went on, it cannot have waited for.
driver::Commands ProfileReplay::awaited_by(const Event& wait) const {
  const auto is_awaited = [&](const Issued& work) {
    return (!wait.awaited_call || work.correlation < *wait.awaited_call) &&
           (wait.kind == Event::Kind::stream_wait || work.recorded_end <= wait.end + skew_ns);
  };
  driver::Commands awaited;
  if (!wait.awaited_stream) {
    for (const auto& entry : unfinished_) {
      if (is_awaited(entry.second)) awaited.push_back(entry.second.command);
    }
    return awaited;
  }
  for (auto entry = streams_.lower_bound({*wait.awaited_stream, 0, 0});
       entry != streams_.end() && std::get<0>(entry->first) == *wait.awaited_stream; ++entry) {
    const std::deque<Issued>& queue = entry->second.unfinished;
    const auto last = std::find_if(queue.rbegin(), queue.rend(), is_awaited);
    if (last != queue.rend()) awaited.push_back(last->command);
  }
  return awaited;
}

void ProfileReplay::note_issued(const Event& event, const driver::CommandPtr& command,
                                IssuedWork::OnEnd on_end) {
  const Issued issued{event.end, event.correlation, command, event.start};
  for (auto later = unfinished_.lower_bound(event.end);
       profile_->follows_ended_work && later != unfinished_.end(); ++later)
    later->second.follows_until = std::min(later->second.follows_until, event.end - 1);
  Stream& stream = stream_of(event);
  stream.unfinished.push_back(issued);
  work_.add(stream.name, command,
            [this, own = unfinished_.emplace(event.end, issued), on_end](Time duration) {
              unfinished_.erase(own);
              on_end(duration);
            });
}

// Without what those among them have waited for, so that it does not grow with the streams.
driver::Commands ProfileReplay::ended_by(std::int64_t recorded) const {
  driver::Commands ended;
  std::int64_t followed = std::numeric_limits<std::int64_t>::min();
  for (auto work = std::make_reverse_iterator(unfinished_.upper_bound(recorded));
       work != unfinished_.rend() && work->first > followed; ++work) {
    ended.push_back(work->second.command);
    if (profile_->follows_ended_work) followed = std::max(followed, work->second.follows_until);
  }
  return ended;
}

}  // namespace uvasim::frontend
