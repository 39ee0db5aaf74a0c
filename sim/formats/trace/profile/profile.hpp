#pragma once

#include <cstdint>
#include <optional>
#include <set>

#include "sim/formats/trace/accesses/ranges.hpp"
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

  // Of a kernel of NCCL's, if it says how large its group is and what each of them sends.
  bool is_collective = false;
  std::uint16_t ranks = 0;
  std::uint64_t sent_bytes = 0;

  // Where a profile has the addresses of its migrations.
  std::optional<std::uint64_t> address;
  bool is_fault = false;
  Stored<PageRange> faulted;  // of a kernel, whose own time is `unfaulted_ns`
  std::uint64_t migrated_bytes = 0;
  std::int64_t unfaulted_ns = 0;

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
  Spool spool;
  Pages managed;  // those that have migrated
  std::set<std::uint32_t> devices;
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
