#include "tools/analysis/profile/span_recorder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/formats/scenario/scenario.hpp"
#include "tools/analysis/profile/step_names.hpp"

namespace uvasim::profile {

using report::Span;

void SpanRecorder::queue(std::uint32_t thread, const driver::Command& command,
                         const std::vector<driver::DeviceId>& devices, const std::string& stream) {
  Work& work =
      work_[&command] = {.span = {.name = "command", .thread = thread}, .order = queued_++};
  if (devices.empty()) return;
  work.device = name_of(devices.front());
  work.stream = in_process(thread, stream.empty() ? work.device + " default" : stream);
}

void SpanRecorder::start(const driver::Command& command) {
  just_started_ = &work_.at(&command);
  just_started_->span.start = now();
  just_started_->has_started = true;
}

void SpanRecorder::end(const driver::Command& command) {
  record(work_.at(&command), !command.fault);
  just_started_ = nullptr;
  work_.erase(&command);
}

SpanRecorder::Work* SpanRecorder::describe_started(Span::Kind kind, std::string name,
                                                   std::uint64_t bytes) {
  Work* work = std::exchange(just_started_, nullptr);
  if (work == nullptr || work->span.start != now()) return nullptr;
  work->span.kind = kind;
  work->span.name = std::move(name);
  work->span.bytes = bytes;
  return work;
}

SpanRecorder::Work* SpanRecorder::describe(const driver::Transfer& transfer) {
  const driver::Allocation& to = *transfer.to.allocation;
  std::string name = "fill " + to.name();
  if (transfer.from) {
    const std::string& from = transfer.from->allocation->name();
    name = fmt::format("copy {} to {}", from, from == to.name() ? name_of(to.owner()) : to.name());
  }
  Work* work = describe_started(Span::Kind::copy, std::move(name), transfer.bytes);
  if (work == nullptr || !transfer.by) return work;
  const bool from_own = !transfer.from || transfer.from->allocation->owner() == transfer.by;
  using enum CopyDirection;
  put_on_engine(*work, *transfer.by,
                to.owner() != transfer.by ? outward
                : from_own                ? within
                                          : inward);
  return work;
}

SpanRecorder::Work* SpanRecorder::describe(const driver::DmaRequest& request,
                                           const std::string& buffer) {
  Work* work = describe_started(Span::Kind::dma, (request.is_write ? "write " : "read ") + buffer,
                                request.size * request.count);
  using enum CopyDirection;
  if (work == nullptr) return work;
  put_on_engine(*work, request.device, request.is_write ? outward : inward);
  work->queue = &run_.driver.hardware.devices[request.device]->traffic_engine(
      request.is_write, request.stream_number);
  return work;
}

SpanRecorder::Work* SpanRecorder::describe(const driver::StartingKernel& kernel,
                                           const std::string& name) {
  Work* work = describe_started(Span::Kind::kernel, name, 0);
  if (work == nullptr) return nullptr;
  work->device = name_of(kernel.device);
  work->engine = "kernels";
  return work;
}

void SpanRecorder::note_activity(Activity activity, int step) {
  if (activity == Activity::faults) {
    if (faults_under_way_ == 0) faults_since_ = now();
    faults_under_way_ += step;
    if (faults_under_way_ > 0 || faults_since_ == now()) return;
    log_.add(
        "host", "fault handler",
        {.kind = Span::Kind::faults, .name = "page faults", .start = faults_since_, .end = now()});
  }
  if (step < 0) return;
  if (activity == Activity::migration) describe_started(Span::Kind::migration, "prefetch", 0);
  if (activity == Activity::delay) describe_started(Span::Kind::other, "delay", 0);
}

// Directions that share an engine share a track.
void SpanRecorder::put_on_engine(Work& work, driver::DeviceId device,
                                 CopyDirection direction) const {
  const driver::Hardware& hardware = run_.driver.hardware;
  const DmaEngine* inward = &hardware.devices[device]->copy_engine(CopyDirection::inward);
  const DmaEngine* outward = &hardware.devices[device]->copy_engine(CopyDirection::outward);
  work.device = name_of(device);
  work.queue = &hardware.devices[device]->copy_engine(direction);
  work.engine = hardware.kernels(device) != nullptr ? "copy engine" : "DMA engine";
  if (inward != outward) {
    work.engine += work.queue == inward ? " in" : work.queue == outward ? " out" : " within";
  }
}

void SpanRecorder::record(Work& work, bool is_complete) {
  Span& span = work.span;
  span.end = now();
  if (!is_complete) span.bytes = 0;
  if (work.byte_account != nullptr) *work.byte_account += span.bytes;
  if (span.end == span.start) return;
  if (work.stream.empty()) {
    log_.add("host", thread_name(span.thread.value_or(0)), span);
  } else {
    log_.add("streams", work.stream, span);
  }
  if (work.queue != nullptr) {
    span.start = std::max(span.start, std::exchange(engines_free_[work.queue], span.end));
  }
  for (Time* account : work.accounts) *account += span.end - span.start;
  if (!work.engine.empty()) log_.add(work.device, work.engine, span);
}

void SpanRecorder::add_host_work(std::uint32_t thread, Activity activity, Time start) {
  if (start == now()) return;
  Span span{
      .kind = Span::Kind::other, .name = "delay", .start = start, .end = now(), .thread = thread};
  const auto call = [&](Activity which, Span::Kind kind, const char* name) {
    if (activity != which) return;
    span.kind = kind;
    span.name = name;
  };
  call(Activity::driver_call, Span::Kind::call, "driver call");
  call(Activity::waiting, Span::Kind::waiting, "waits");
  call(Activity::host_access, Span::Kind::cpu, "accesses");
  call(Activity::staging, Span::Kind::cpu, "stages a copy");
  log_.add("host", thread_name(thread), std::move(span));
}

void SpanRecorder::add_fault_batch(driver::DeviceId gpu, std::uint64_t faults, Time start) {
  log_.add(
      name_of(gpu), "page faults",
      {.kind = Span::Kind::faults, .name = "batch", .start = start, .end = now(), .faults = faults},
      1);
}

void SpanRecorder::add(const driver::Migration& migration) {
  if (!migration.from && !migration.to) return;
  const char* track = migration.is_eviction ? "evictions" : migration.to ? "pages in" : "pages out";
  log_.add(name_of(migration.to ? migration.to : migration.from), track,
           {.kind = Span::Kind::migration,
            .name = fmt::format("{} to {}", migration.allocation.name(), name_of(migration.to)),
            .start = migration.start,
            .end = now(),
            .bytes = migration.bytes},
           1);
}

void SpanRecorder::finish(const Result& result, report::Timeline& timeline) {
  std::map<std::uint64_t, Work*> under_way;
  for (auto& entry : work_) {
    if (entry.second.has_started) under_way[entry.second.order] = &entry.second;
  }
  for (const auto& entry : under_way) record(*entry.second, false);

  timeline.resolution = log_.resolution();
  timeline.tracks = log_.take();
  const auto place = [](const report::Track& track) {
    const int rank = track.group == "host" ? 0 : track.group == "streams" ? 1 : 2;
    return std::tuple(rank, track.group, track.name != "kernels", track.name == "fault handler",
                      track.name);
  };
  std::ranges::sort(timeline.tracks, {}, place);
  name_after_steps(timeline.tracks, result.steps);
}

std::string SpanRecorder::in_process(std::uint32_t thread, const std::string& name) const {
  const scenario::Scenario& scenario = run_.scenario;
  if (scenario.processes.size() < 2 || thread >= scenario.threads.size()) return name;
  return fmt::format("{}: {}", scenario.processes[scenario.threads[thread].process], name);
}

std::string SpanRecorder::thread_name(std::uint32_t thread) const {
  return in_process(thread, fmt::format("thread {}", thread));
}

}  // namespace uvasim::profile
