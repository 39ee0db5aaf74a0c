#include "models/frontends/cuda/caller.hpp"

#include <algorithm>

namespace uvasim::runtime {
namespace {

constexpr Handle legacy_handle = 1;
constexpr Handle per_thread_handle = 2;

Task<CommandPtr> issue_marker(Caller& caller, driver::Queueing queueing) {
  const DeviceId device = *queueing.device;
  const CommandPtr command = co_await caller.host().delay(device, Time::zero(), queueing);
  caller.runtime.follow(command, std::nullopt);
  co_return command;
}

}  // namespace

Work marker() { return {Work::Type::empty, issue_marker}; }

driver::HostThread& Caller::host() {
  if (thread.host) return *thread.host;
  std::uint32_t& core = thread.core.emplace(0);
  while (!cores_.insert(core).second) ++core;
  runtime.process.provide_core(core);
  return thread.host.emplace(runtime.process, core);
}

void Caller::provide_context() {
  if (runtime.devices.empty()) return;
  if (thread.contexts.empty()) thread.contexts.push_back(state().primary);
  Context& current = *runtime.contexts.at(context());
  if (context() == state().primary) current.is_active = current.is_runtimes = true;
}

StreamPtr Caller::stream(Handle handle) {
  if (handle == 0) handle = has_own_default_stream_ ? per_thread_handle : legacy_handle;
  if (handle == legacy_handle) return state().legacy_stream;
  if (handle != per_thread_handle) return *runtime.streams.at(handle);
  StreamPtr& own = thread.own_streams[device()];
  if (!own) own = runtime.make_stream(device(), 0);
  return own;
}

// Managed pages may be away, so what the runtime has allocated is read where it lies.
void Caller::read(std::vector<RemoteProcess::Piece> pieces) {
  std::erase_if(pieces, [this](const RemoteProcess::Piece& piece) {
    if (!link::is_in_window(piece.address)) return piece.bytes.empty();
    const auto found = runtime.memory.find(piece.address, std::nullopt);
    require(found && !found->place.allocation->owner() &&
            found->place.has_room_for(piece.bytes.size()));
    runtime.process.read(found->place, piece.bytes);
    return true;
  });
  require(runtime.remote->read(pieces));
}

void Caller::store_bytes(Address address, std::span<const std::byte> bytes) {
  require(address != 0);
  add_effect({link::Effect::Kind::store, address, bytes.size()}, bytes.data());
}

void Caller::store_text(Address address, Size room, const std::string& text) {
  require(room > 0);
  const std::string fitting = text.substr(0, room - 1);
  store_bytes(address, std::as_bytes(std::span(fitting.c_str(), fitting.size() + 1)));
}

void Caller::add_effect(link::Effect effect, const void* bytes) {
  effects_.append(reinterpret_cast<const char*>(&effect), sizeof effect);
  effects_.append(static_cast<const char*>(bytes), effect.bytes);
}

void Caller::deliver_printed() {
  using Kind = link::Effect::Kind;
  for (const auto& [is_error, text] : std::exchange(runtime.printed, {})) {
    add_effect({is_error ? Kind::print_error : Kind::print, 0, text.size()}, text.data());
  }
}

Task<CommandPtr> Caller::submit(StreamPtr stream, Work work) {
  CapturePoint& point = stream->captured;
  if (point.is_active()) {
    require(!point.capture->is_invalidated, Error::stream_capture_invalidated);
    Graph& graph = *runtime.graphs.at(point.capture->graph);
    point.last_nodes = {
        runtime.add_node(graph, {std::move(work), point.last_nodes, stream->device})};
    co_return nullptr;
  }
  for (const StreamPtr& other : runtime.capturing) {
    const bool is_blocking = (other->flags & Stream::non_blocking) == 0;
    if (stream->queue || !is_blocking || other->device != stream->device) continue;
    other->captured.capture->spoil(Error::stream_capture_implicit);
  }
  Task<CommandPtr> issuing = work.issue(*this, stream->queueing());
  co_return co_await issuing;
}

Task<> Caller::queue(Handle handle, Work work) {
  Task<CommandPtr> submitting = submit(stream(handle), std::move(work));
  co_await submitting;
}

Task<> Caller::wait_for(driver::Commands commands) {
  co_await host().wait_for(commands);
  if (!runtime.has_work()) runtime.memory.return_pages();
  deliver_printed();
  require(runtime.sticky_error == Error::success, runtime.sticky_error);
}

Task<> Caller::query(driver::Commands commands) {
  if (!driver::are_done(commands))
    co_await host().spend(std::max<Time>(runtime.process.times().call, 1ns));
  require(driver::are_done(commands), Error::not_ready);
  co_await wait_for(commands);
}

void Caller::add_node(Out<Handle> node, Handle handle, Address dependencies, Size count,
                      Work work) {
  Graph& graph = *runtime.graphs.at(handle);
  const std::vector<Handle> earlier = load<Handle>(dependencies, count);
  for (const Handle each : earlier) require(graph.nodes.contains(each));
  store(node,
        runtime.add_node(graph, {std::move(work), {earlier.begin(), earlier.end()}, device()}));
}

void Caller::forbid_in_capture() {
  constexpr int global_mode = 0;
  constexpr int relaxed_mode = 2;
  for (const StreamPtr& stream : runtime.capturing) {
    Capture& capture = *stream->captured.capture;
    const bool applies = capture.thread == &thread
                             ? capture.mode != relaxed_mode && thread.capture_mode != relaxed_mode
                             : capture.mode == global_mode && thread.capture_mode == global_mode;
    if (applies) capture.spoil(Error::stream_capture_unsupported);
  }
}

StepResult Caller::step(std::string op, std::string detail, Size bytes) {
  host();
  return {.op = std::move(op), .detail = std::move(detail), .thread = *thread.core, .bytes = bytes};
}

void Caller::add_step(std::string op, std::string detail, Size bytes, Time start) {
  Recorder& recorder = runtime.recorder;
  recorder.close(recorder.open(step(std::move(op), std::move(detail), bytes)), start,
                 runtime.events.now());
}

}  // namespace uvasim::runtime
