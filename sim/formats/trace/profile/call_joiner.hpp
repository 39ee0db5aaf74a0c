#pragma once

#include "sim/formats/trace/profile/readers.hpp"

namespace uvasim::trace {

/// A call comes before the work that it caused.
constexpr std::tuple<std::uint64_t, bool, std::int64_t> call_order(const Event& event) {
  return {event.correlation, event.kind != Event::Kind::call, event.start};
}

/// Gathers a profile's events and the host's calls, and joins each event to its call.
class CallJoiner {
 public:
  void add(const Event& event) { entries_.add(event); }
  /// `name` is its function's.
  void add_call(std::string_view name, Event call);
  /// Says in `profile` what kind they are. False if a GPU has done no work.
  bool join(Events& events, Profile& profile);

  bool has_wait_details = false;  // waits have events of their own

 private:
  template <class Visit>
  void for_each_joined(Visit visit);
  void place_call(Event& event, const Event* call);

  SortedSpool<Event, call_order> entries_;
  std::int64_t first_call_start_ = latest_ns;
  std::optional<std::int64_t> last_call_start_;
  bool has_stream_waits_ = false;
};

}  // namespace uvasim::trace
