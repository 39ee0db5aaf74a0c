#include "models/frontends/cuda/call_table.hpp"

namespace uvasim::runtime {
namespace {

using EventPtr = std::shared_ptr<Event>;

// A record or a wait with this flag is a node of a graph, and no edge.
constexpr unsigned is_external = 1;

void create_event_with_flags(Caller& caller, Out<Handle> event, unsigned flags) {
  constexpr unsigned without_timing = 2;
  constexpr unsigned for_processes = 4;
  require(flags < 8 && (flags & (without_timing | for_processes)) != for_processes);
  caller.store(event,
               caller.runtime.cuda_events.add(
                   {caller.device(), (flags & without_timing) == 0, (flags & for_processes) != 0}));
}

void create_event(Caller& caller, Out<Handle> event) { create_event_with_flags(caller, event, 0); }
void destroy_event(Caller& caller, Handle event) { caller.runtime.cuda_events.remove(event); }

Task<CommandPtr> issue_record(Caller& caller, EventPtr event, driver::Queueing queueing) {
  Task<CommandPtr> marking = marker().issue(caller, std::move(queueing));
  event->record = co_await marking;
  event->captured = {};
  co_return event->record;
}

Work record_work(const EventPtr& event) {
  return make_work(Work::Type::record, issue_record, event);
}

Work wait_work(const EventPtr& event) {
  return {Work::Type::wait, [event](Caller& caller, driver::Queueing queueing) {
            if (event->record) queueing.after.push_back(event->record);
            return marker().issue(caller, std::move(queueing));
          }};
}

Task<> record_with_flags(Caller& caller, Handle event_handle, Handle handle, unsigned flags) {
  const EventPtr event = caller.runtime.cuda_events.at(event_handle);
  const StreamPtr stream = caller.stream(handle);
  require(event->device == stream->device || event->is_for_processes,
          Error::invalid_resource_handle);
  if (stream->captured.is_active() && flags != is_external) {
    event->captured = stream->captured;
    co_return;
  }
  Task<> queueing = caller.queue(handle, record_work(event));
  co_await queueing;
}

Task<> record_event(Caller& caller, Handle event, Handle stream) {
  return record_with_flags(caller, event, stream, 0);
}

Task<> wait_for_event(Caller& caller, Handle handle, Handle event_handle, unsigned flags) {
  const EventPtr event = caller.runtime.cuda_events.at(event_handle);
  const StreamPtr stream = caller.stream(handle);
  CapturePoint& point = stream->captured;
  if (event->captured.is_active()) {  // the stream joins the capture
    require(stream->queue != nullptr, Error::stream_capture_implicit);
    if (!point.is_active()) {
      point = {event->captured.capture};
      caller.runtime.capturing.push_back(stream);
    }
    require(point.capture == event->captured.capture, Error::stream_capture_merge);
    point.last_nodes.insert(event->captured.last_nodes.begin(), event->captured.last_nodes.end());
  } else if (point.is_active() && flags != is_external) {
    if (!event->record) co_return;
    point.capture->spoil(Error::stream_capture_isolation);
  } else {
    Task<> queueing = caller.queue(handle, wait_work(event));
    co_await queueing;
  }
}

driver::Commands record_of(Caller& caller, Handle handle) {
  const Event& event = *caller.runtime.cuda_events.at(handle);
  require(!event.captured.is_active(), Error::captured_event);
  return event.record ? driver::Commands{event.record} : driver::Commands{};
}

Task<> synchronize_event(Caller& caller, Handle event) {
  return caller.synchronize(record_of(caller, event));
}
Task<> query_event(Caller& caller, Handle event) { return caller.query(record_of(caller, event)); }

Task<> get_elapsed_time(Caller& caller, Out<float> milliseconds, Handle start, Handle end) {
  driver::Commands records;
  for (const Handle handle : {start, end}) {
    const Event& event = *caller.runtime.cuda_events.at(handle);
    require(event.has_timing && event.record, Error::invalid_resource_handle);
    records.push_back(event.record);
  }
  if (!driver::are_done(records)) co_await caller.query(records);
  caller.store(milliseconds,
               static_cast<float>(to_nanoseconds(records[1]->end - records[0]->end) / 1e6));
}

template <Work (*Make)(const EventPtr&)>
void add_event_node(Caller& caller, Out<Handle> node, Handle graph, Address dependencies,
                    Size count, Handle event) {
  caller.add_node(node, graph, dependencies, count, Make(caller.runtime.cuda_events.at(event)));
}

const CallRegistration event_calls{
    {"cudaEventCreate", create_event},
    {"cudaEventCreateWithFlags", create_event_with_flags},
    {"cudaEventDestroy", destroy_event},
    {"cudaEventRecord", record_event},
    {"cudaEventRecordWithFlags", record_with_flags},
    {"cudaStreamWaitEvent", wait_for_event},
    {"cudaEventSynchronize", synchronize_event},
    {"cudaEventQuery", query_event},
    {"cudaEventElapsedTime", get_elapsed_time},
    {"cudaGraphAddEventRecordNode", add_event_node<record_work>},
    {"cudaGraphAddEventWaitNode", add_event_node<wait_work>},
};

}  // namespace
}  // namespace uvasim::runtime
