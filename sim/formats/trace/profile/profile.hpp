#pragma once

#include <cstdint>
#include <optional>

#include "sim/formats/trace/input/sorted_spool.hpp"
#include "sim/formats/trace/profile/kernel_names.hpp"

namespace uvasim::trace {

/// What a profiler saw a GPU do, or saw the host or a stream wait for. Times are nanoseconds.
struct Event {
  enum class Kind : std::uint8_t {
    kernel,
    copy,
    fill,
    migration,
    host_wait,
    stream_wait,
    call,  // only while a profile is read
  };
  /// One end of a copy.
  enum class Memory : std::uint8_t { device, pageable, pinned, unknown_host };

  Kind kind = Kind::kernel;
  Memory from = Memory::device;
  Memory to = Memory::device;
  bool blocks_host = false;  // the call returned only when the work had ended
  bool shares_call = false;  // with the event before, as the nodes of a graph do
  KernelNames::Number name = 0;

  std::int64_t start = 0;
  std::int64_t end = 0;
  std::int64_t call_start = 0;
  std::int64_t call_end = 0;
  std::uint64_t correlation = 0;  // counts the calls; 0 if unknown

  std::optional<std::uint32_t> device;  // a wait without one is for all
  std::optional<std::uint32_t> peer;    // where a copy between GPUs goes
  std::uint64_t stream = 0;
  std::optional<std::uint64_t> bytes;

  // A wait may be for one stream, and there for what was issued before a call.
  std::optional<std::uint64_t> awaited_stream;
  std::optional<std::uint64_t> awaited_call;

  bool is_work() const { return kind <= Kind::migration; }
};

constexpr std::int64_t issue_time(const Event& event) { return event.call_start; }
using Events = SortedSpool<Event, issue_time>;

/// The selected events of a profile, in the order of issue.
struct Profile {
  Events events;
  KernelNames kernel_names;
  /// Otherwise only the GPU's side is known, and an event's call is taken to be at its start.
  bool has_calls = false;
  /// Some waits between streams are not recorded, so work follows what had ended when it began.
  bool follows_ended_work = true;

  std::int64_t start = 0;
  std::int64_t end = 0;
  std::uint64_t largest_transfer = 0;
  std::uint64_t transferred = 0;
};

}  // namespace uvasim::trace
