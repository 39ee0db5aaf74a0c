#include "sim/formats/trace/profile/call_joiner.hpp"

#include <algorithm>
#include <utility>

#include "sim/base/text.hpp"

namespace uvasim::trace {

void CallJoiner::add_call(std::string_view name, Event call) {
  has_stream_waits_ |= contains(name, "StreamWaitEvent");
  if (contains(name, "Synchronize")) {
    call.kind = Event::Kind::host_wait;
    return add(call);
  }
  call.blocks_host = !contains(name, "Async") && contains(name, "Memcpy");
  first_call_start_ = std::min(first_call_start_, call.start);
  if (call.correlation != 0) add(call);
}

template <class Visit>
void CallJoiner::for_each_joined(Visit visit) {
  std::optional<Event> call;
  last_call_start_.reset();
  for (auto cursor = entries_.cursor(); const std::optional<Event> event = cursor.next();) {
    if (event->kind == Event::Kind::call) {
      call = event;
      last_call_start_ = event->start;
    } else {
      const bool has_call = call && call->correlation == event->correlation;
      visit(*event, has_call ? &*call : nullptr);
    }
  }
}

void CallJoiner::place_call(Event& event, const Event* call) {
  if (call != nullptr) {
    event.call_start = call->start;
    event.call_end = call->end;
    const bool is_within_gpu = event.from == Event::Memory::device && event.to == event.from;
    event.blocks_host = event.kind == Event::Kind::copy && !is_within_gpu &&
                        (call->blocks_host || event.to == Event::Memory::pageable);
  } else if (event.is_work() && event.correlation != 0) {
    // Its call came before the profile did, or was not recorded: it follows the one before.
    event.call_start = event.call_end =
        std::min(event.start, last_call_start_.value_or(first_call_start_));
  }
}

bool CallJoiner::join(Events& events, Profile& profile) {
  bool any = false;
  std::uint64_t work = 0;
  std::uint64_t called = 0;
  for_each_joined([&](const Event& event, const Event* call) {
    any = any || event.is_work();
    if (event.kind == Event::Kind::migration) return;  // most have no call
    work += event.is_work() ? 1 : 0;
    called += event.is_work() && call != nullptr ? 1 : 0;
  });
  if (!any) return false;
  profile.has_calls = called * 2 > work;
  profile.follows_ended_work = !profile.has_calls || (has_stream_waits_ && !has_wait_details);

  std::uint64_t last_work = 0;
  for_each_joined([&](Event event, const Event* call) {
    if (profile.has_calls) place_call(event, call);
    if (event.is_work() && call != nullptr) {
      event.shares_call = std::exchange(last_work, event.correlation) == event.correlation;
      profile.follows_ended_work |= event.shares_call;
    }
    // A wait's own entry says more than its call does.
    const bool is_told_twice =
        event.kind == Event::Kind::host_wait && has_wait_details && !event.device;
    if (event.is_work() || (profile.has_calls && !is_told_twice)) events.add(event);
  });
  return true;
}

}  // namespace uvasim::trace
