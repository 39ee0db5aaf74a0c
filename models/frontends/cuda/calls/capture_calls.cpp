#include <algorithm>

#include "models/frontends/cuda/call_table.hpp"

namespace uvasim::runtime {
namespace {

void begin_capture(Caller& caller, Handle handle, unsigned mode) {
  const StreamPtr stream = caller.stream(handle);
  require(mode <= 2);
  require(stream->queue != nullptr, Error::stream_capture_unsupported);
  require(!stream->captured.is_active(), Error::illegal_state);
  stream->captured = {std::make_shared<Capture>(Capture{caller.runtime.graphs.add({}), stream.get(),
                                                        &caller.thread, static_cast<int>(mode)})};
  caller.runtime.capturing.push_back(stream);
}

/// Whether all of the graph's work comes before these nodes end.
bool ends_with(const Graph& graph, std::set<Handle> nodes) {
  // A captured node depends only on older ones.
  return std::all_of(graph.nodes.rbegin(), graph.nodes.rend(), [&nodes](const auto& entry) {
    nodes.insert(entry.second.dependencies.begin(), entry.second.dependencies.end());
    return nodes.contains(entry.first);
  });
}

void end_capture(Caller& caller, Handle handle, Out<Handle> graph) {
  Runtime& runtime = caller.runtime;
  const StreamPtr stream = caller.stream(handle);
  require(stream->captured.is_active(), Error::illegal_state);
  Capture& capture = *stream->captured.capture;
  require(capture.origin == stream.get(), Error::stream_capture_unmatched);
  capture.is_over = true;
  std::erase_if(runtime.capturing,
                [](const StreamPtr& each) { return !each->captured.is_active(); });

  const bool is_joined = ends_with(*runtime.graphs.at(capture.graph), stream->captured.last_nodes);
  const bool is_whole = is_joined && !capture.is_invalidated;
  caller.store_if_wanted(graph, is_whole ? capture.graph : 0);
  if (is_whole) return;
  runtime.graphs.remove(capture.graph);
  throw Refusal{capture.is_invalidated ? Error::stream_capture_invalidated
                                       : Error::stream_capture_unjoined};
}

void is_capturing(Caller& caller, Handle stream, Out<int> status) {
  const CapturePoint point = caller.stream(stream)->captured;
  caller.store(status, !point.is_active() ? 0 : point.capture->is_invalidated ? 2 : 1);
}

void get_capture_id(Caller& caller, Handle stream, Out<int> status, Out<Handle> id) {
  is_capturing(caller, stream, status);
  const CapturePoint point = caller.stream(stream)->captured;
  if (point.is_active()) caller.store_if_wanted(id, point.capture->graph);
}

void get_capture_info(Caller& caller, Handle stream, Out<int> status, Out<Handle> id,
                      Out<Handle> graph, Address last_nodes) {
  get_capture_id(caller, stream, status, id);
  get_capture_id(caller, stream, status, graph);
  if (last_nodes == 0 || !caller.stream(stream)->captured.is_active()) return;
  caller.runtime.recorder.refuse("cudaStreamGetCaptureInfo", Error::not_supported,
                                 "it gives no list of dependencies");
}

void exchange_capture_mode(Caller& caller, Out<int> mode) {
  caller.store(mode, std::exchange(caller.thread.capture_mode, caller.load<int>(mode.address)));
}

const CallRegistration capture_calls{
    {"cudaStreamBeginCapture", begin_capture},
    {"cudaStreamEndCapture", end_capture},
    {"cudaStreamIsCapturing", is_capturing},
    {"cudaStreamGetCaptureInfo@12", get_capture_id},
    {"cudaStreamGetCaptureInfo", get_capture_info},
    {"cudaThreadExchangeStreamCaptureMode", exchange_capture_mode},
};

}  // namespace
}  // namespace uvasim::runtime
