#include <fmt/format.h>

#include <cmath>

#include "sim/formats/trace/input/text.hpp"
#include "sim/formats/trace/profile/json_events.hpp"
#include "sim/formats/trace/profile/readers.hpp"

namespace uvasim::trace {
namespace {

/// A call comes before the work that it caused.
constexpr std::tuple<std::uint64_t, bool, std::int64_t> call_order(const Event& event) {
  return {event.correlation, event.kind != Event::Kind::call, event.start};
}

/// Turns the entries of a PyTorch profile into events, and joins each to its call.
class KinetoReader {
 public:
  KinetoReader(Input& input, KernelNames& names) : input_(input), names_(names) {
    for_each_json_event(input, [this](const JsonEvent& entry) { read_entry(entry); });
  }

  void join(Events& events, Profile& profile) {
    std::uint64_t work = 0;
    std::uint64_t called = 0;
    for_each_joined([&](const Event& event, const Event* call) {
      work += event.is_work() ? 1 : 0;
      called += event.is_work() && call != nullptr ? 1 : 0;
    });
    if (work == 0) {
      input_.fail_file(
          "this profile has no work of a GPU; record it with ProfilerActivity.CUDA among its "
          "activities");
    }
    profile.has_calls = called * 2 > work;
    profile.follows_ended_work = !profile.has_calls || (has_stream_waits_ && !has_wait_details_);

    std::uint64_t last_work = 0;
    for_each_joined([&](Event event, const Event* call) {
      if (profile.has_calls) place_call(event, call);
      if (event.is_work() && call != nullptr) {
        event.shares_call = std::exchange(last_work, event.correlation) == event.correlation;
        profile.follows_ended_work |= event.shares_call;
      }
      // A wait's own entry says more than its call does.
      const bool is_told_twice =
          event.kind == Event::Kind::host_wait && has_wait_details_ && !event.device;
      if (event.is_work() || (profile.has_calls && !is_told_twice)) events.add(event);
    });
  }

 private:
  template <class Visit>
  void for_each_joined(Visit visit) {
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

  void place_call(Event& event, const Event* call) {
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

  void read_entry(const JsonEvent& entry) {
    if (entry["ph"] != "X") return;
    const std::string category = lower_case(entry["cat"]);
    if (category == "kernel") {
      Event kernel = read_work(entry, Event::Kind::kernel);
      kernel.name = names_.add(entry["name"]);
      entries_.add(kernel);
    } else if (category == "gpu_memset" || category == "memset") {
      entries_.add(read_work(entry, Event::Kind::fill));
    } else if (category == "gpu_memcpy" || category == "memcpy") {
      entries_.add(read_copy(entry));
    } else if (category == "cuda_runtime" || category == "cuda_driver" || category == "runtime") {
      read_call(entry);
    } else if (category == "cuda_sync") {
      read_wait(entry);
    }
  }

  Event read_event(const JsonEvent& entry, Event::Kind kind) const {
    Event event{kind};
    event.start = event.call_start = read_time(entry, "ts");
    event.end = event.start + read_time(entry, "dur");
    event.call_end = event.is_work() ? event.start : event.end;
    event.correlation = to_number(entry["args.correlation"]).value_or(0);
    return event;
  }

  Event read_work(const JsonEvent& entry, Event::Kind kind) const {
    Event work = read_event(entry, kind);
    work.device = first_number<std::uint32_t>(entry, {"args.fromDevice", "args.device", "pid"});
    if (!work.device) work.device = 0;
    work.stream = first_number<std::uint64_t>(entry, {"args.stream", "tid"}).value_or(0);
    if (kind == Event::Kind::kernel || entry["args.bytes"].empty()) return work;
    const std::optional<Real> bytes = to_real(entry["args.bytes"]);
    if (!bytes || *bytes < 0 || *bytes > most_copied_bytes) refuse(entry, "args.bytes", "a size");
    work.bytes = static_cast<std::uint64_t>(*bytes);
    return work;
  }

  Event read_copy(const JsonEvent& entry) const {
    Event copy = read_work(entry, Event::Kind::copy);
    copy.peer = to_number<std::uint32_t>(entry["args.toDevice"]);
    std::string_view kinds = entry["name"];
    const std::string_view name = take_until(kinds, "(");
    const std::string_view from = trimmed(take_until(kinds, "->"));
    if (!set_ends(copy, name, from, trimmed(take_until(kinds, ")")))) copy.bytes.reset();
    return copy;
  }

  void read_call(const JsonEvent& entry) {
    const std::string_view name = entry["name"];
    has_stream_waits_ |= contains(name, "StreamWaitEvent");
    if (contains(name, "Synchronize")) {
      entries_.add(read_event(entry, Event::Kind::host_wait));
      return;
    }
    Event call = read_event(entry, Event::Kind::call);
    call.blocks_host = !contains(name, "Async") && contains(name, "Memcpy");
    first_call_start_ = std::min(first_call_start_, call.start);
    if (call.correlation != 0) entries_.add(call);
  }

  void read_wait(const JsonEvent& entry) {
    has_wait_details_ = true;
    const std::string_view name = entry["name"];
    Event wait = read_event(
        entry, name == "Stream Wait Event" ? Event::Kind::stream_wait : Event::Kind::host_wait);
    wait.device = to_number<std::uint32_t>(entry["args.device"]).value_or(0);
    wait.stream = to_number(entry["args.stream"]).value_or(0);
    wait.awaited_stream =
        name == "Stream Sync" ? wait.stream : to_number(entry["args.wait_on_stream"]);
    wait.awaited_call = to_number(entry["args.wait_on_cuda_event_record_corr_id"]);
    // A stream does not wait for an event that was never recorded.
    if (wait.kind == Event::Kind::host_wait || wait.awaited_stream) entries_.add(wait);
  }

  /// Old files have such as "stream 7".
  template <class Integer>
  static std::optional<Integer> first_number(const JsonEvent& entry,
                                             std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
      const std::string_view text = entry[key];
      if (const auto number = to_number<Integer>(text.substr(text.rfind(' ') + 1))) return number;
    }
    return std::nullopt;
  }

  std::int64_t read_time(const JsonEvent& entry, std::string_view key) const {
    const std::optional<Real> microseconds = to_real(entry[key]);
    if (!microseconds || *microseconds < 0 || *microseconds * 1000 > latest_ns) {
      refuse(entry, key, "a time in microseconds");
    }
    return std::llround(*microseconds * 1000);
  }

  [[noreturn]] void refuse(const JsonEvent& entry, std::string_view key,
                           std::string_view what) const {
    input_.fail_at(entry.line, 1,
                   fmt::format("the event '{}' needs {} for '{}', but has '{}'",
                               shortened(entry["name"]), what, key, shortened(entry[key])));
  }

  Input& input_;
  KernelNames& names_;
  SortedSpool<Event, call_order> entries_;
  std::int64_t first_call_start_ = latest_ns;
  std::optional<std::int64_t> last_call_start_;
  bool has_stream_waits_ = false;
  bool has_wait_details_ = false;
};

}  // namespace

void read_kineto(Input& input, Events& events, Profile& profile) {
  KinetoReader(input, profile.kernel_names).join(events, profile);
}

bool looks_like_kineto(std::string_view head) {
  return (contains(head, "\"traceEvents\"") || contains(head, "\"ph\"")) &&
         json_start(head) != std::string_view::npos;
}

}  // namespace uvasim::trace
