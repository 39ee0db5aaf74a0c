#include <fmt/format.h>

#include <cmath>

#include "sim/formats/trace/input/text.hpp"
#include "sim/formats/trace/profile/call_joiner.hpp"
#include "sim/formats/trace/profile/json_events.hpp"
#include "sim/formats/trace/profile/readers.hpp"

namespace uvasim::trace {
namespace {

/// Turns the entries of a PyTorch profile into events.
class KinetoReader {
 public:
  KinetoReader(Input& input, KernelNames& names) : input_(input), names_(names) {
    for_each_json_event(input, [this](const JsonEvent& entry) { read_entry(entry); });
  }

  CallJoiner calls;

 private:
  void read_entry(const JsonEvent& entry) {
    if (entry["ph"] != "X") return;
    const std::string category = lower_case(entry["cat"]);
    if (category == "kernel") {
      Event kernel = read_work(entry, Event::Kind::kernel);
      kernel.name = names_.add(entry["name"]);
      if (entry["name"].starts_with("nccl")) read_collective(entry, kernel);
      calls.add(kernel);
    } else if (category == "gpu_memset" || category == "memset") {
      calls.add(read_work(entry, Event::Kind::fill));
    } else if (category == "gpu_memcpy" || category == "memcpy") {
      calls.add(read_copy(entry));
    } else if (category == "cuda_runtime" || category == "cuda_driver" || category == "runtime") {
      calls.add_call(entry["name"], read_event(entry, Event::Kind::call));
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

  /// What each rank sends round a ring.
  static void read_collective(const JsonEvent& entry, Event& kernel) {
    const std::map<std::string, int> sizes{
        {"double", 8}, {"long", 8},     {"float", 4},        {"int", 4},
        {"half", 2},   {"bfloat16", 2}, {"short", 2},        {"byte", 1},
        {"char", 1},   {"bool", 1},     {"complexfloat", 8}, {"complexdouble", 16}};
    kernel.is_collective = true;
    const std::string type = lower_case(entry["args.dtype"]);
    const auto ranks = to_number<std::uint16_t>(entry["args.Group size"]);
    const auto in = to_number(entry["args.In msg nelems"]);
    const auto out = to_number(entry["args.Out msg nelems"]);
    if (!ranks || *ranks < 2 || !in || !(sizes.contains(type) || type.starts_with("float8")))
      return;
    std::string name = lower_case(entry["args.Collective name"]);
    std::erase(name, '_');
    const Real others = Real(*ranks - 1) / *ranks;
    const Real elements = contains(name, "allreduce") ? 2 * others * *in
                          : contains(name, "gather")  ? others * out.value_or(*in * *ranks)
                          : contains(name, "scatter") || contains(name, "alltoall")
                              ? others * *in
                              : Real(std::max(*in, out.value_or(0)));
    const Real bytes = elements * (sizes.contains(type) ? sizes.at(type) : 1);
    if (bytes < 1 || bytes > most_copied_bytes) return;
    kernel.ranks = *ranks;
    kernel.sent_bytes = static_cast<std::uint64_t>(bytes);
  }

  void read_wait(const JsonEvent& entry) {
    calls.has_wait_details = true;
    const std::string_view name = entry["name"];
    Event wait = read_event(
        entry, name == "Stream Wait Event" ? Event::Kind::stream_wait : Event::Kind::host_wait);
    wait.device = to_number<std::uint32_t>(entry["args.device"]).value_or(0);
    wait.stream = to_number(entry["args.stream"]).value_or(0);
    wait.awaited_stream =
        name == "Stream Sync" ? wait.stream : to_number(entry["args.wait_on_stream"]);
    wait.awaited_call = to_number(entry["args.wait_on_cuda_event_record_corr_id"]);
    // A stream does not wait for an event that was never recorded.
    if (wait.kind == Event::Kind::host_wait || wait.awaited_stream) calls.add(wait);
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
};

}  // namespace

void read_kineto(Input& input, Events& events, Profile& profile) {
  if (!KinetoReader(input, profile.kernel_names).calls.join(events, profile))
    input.fail_file(
        "this profile has no work of a GPU; record it with ProfilerActivity.CUDA among its "
        "activities");
}

bool looks_like_kineto(std::string_view head) {
  return (contains(head, "\"traceEvents\"") || contains(head, "\"ph\"")) &&
         json_start(head) != std::string_view::npos;
}

}  // namespace uvasim::trace
