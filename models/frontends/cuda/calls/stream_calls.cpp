#include <algorithm>

#include "models/frontends/cuda/call_table.hpp"
#include "models/frontends/cuda/calls/launches.hpp"

namespace uvasim::runtime {
namespace {

constexpr int highest_priority = -5;

void create_with_priority(Caller& caller, Out<Handle> stream, unsigned flags, int priority) {
  require(flags <= Stream::non_blocking);
  Runtime& runtime = caller.runtime;
  const StreamPtr made =
      runtime.make_stream(caller.device(), flags, std::clamp(priority, highest_priority, 0));
  made->context = caller.context();
  caller.store(stream, runtime.streams.add(made));
}

void create_with_flags(Caller& caller, Out<Handle> stream, unsigned flags) {
  create_with_priority(caller, stream, flags, 0);
}

void create_stream(Caller& caller, Out<Handle> stream) { create_with_flags(caller, stream, 0); }

void destroy_stream(Caller& caller, Handle stream) { caller.runtime.streams.remove(stream); }

driver::Commands work_in(Caller& caller, Handle handle) {
  const StreamPtr stream = caller.stream(handle);
  if (stream->captured.is_active()) {
    stream->captured.capture->spoil(Error::stream_capture_unsupported);
  }
  return stream->queue ? driver::last_of(stream->queue)
                       : caller.runtime.process.work_before(stream->queueing());
}

Task<> synchronize_stream(Caller& caller, Handle stream) {
  return caller.synchronize(work_in(caller, stream));
}
Task<> query_stream(Caller& caller, Handle stream) { return caller.query(work_in(caller, stream)); }

template <class T, T Stream::*Member>
void get_of_stream(Caller& caller, Handle stream, Out<T> value) {
  caller.store(value, (*caller.stream(stream)).*Member);
}

void get_stream_device(Caller& caller, Handle stream, Out<int> ordinal) {
  caller.store(ordinal, caller.runtime.ordinal_of(caller.stream(stream)->device));
}

void get_priority_range(Caller& caller, Out<int> least, Out<int> greatest) {
  caller.store_if_wanted(least, 0);
  caller.store_if_wanted(greatest, highest_priority);
}

void get_stream_attribute(Caller& caller, Handle /*stream*/, int /*attribute*/,
                          Out<std::array<int, 16>> value) {
  caller.store(value, {});
}

Task<> run_host_function(Runtime& runtime, link::HostFunction function, bool is_told_of_errors) {
  co_await runtime.events.sleep(runtime.process.times().completion);
  if (is_told_of_errors) function.arguments[1] = static_cast<std::uint64_t>(runtime.sticky_error);
  if (is_told_of_errors || runtime.sticky_error == Error::success) {
    co_await runtime.host_functions.run(function);
  }
  --runtime.host_functions.unfinished;
}

Task<CommandPtr> issue_host_function(Caller& caller, link::HostFunction function,
                                     bool is_told_of_errors, driver::Queueing queueing) {
  Runtime& runtime = caller.runtime;
  ++runtime.host_functions.unfinished;
  Task<> work = run_host_function(runtime, function, is_told_of_errors);
  Task<CommandPtr> call =
      caller.host().enqueue(runtime.process.times().call, {}, std::move(queueing), std::move(work));
  const CommandPtr command = co_await call;
  runtime.follow(command, caller.step("host", "a host function"));
  co_return command;
}

Task<> launch_host_function(Caller& caller, Handle stream, Address function, Address data) {
  return caller.queue(stream, host_function_work({function, {data}}));
}

Task<> add_callback(Caller& caller, Handle stream, Address function, Address data, unsigned flags) {
  require(flags == 0);
  require(!caller.stream(stream)->captured.is_active(), Error::stream_capture_unsupported);
  return caller.queue(stream, host_function_work({function, {stream, 0, data}}, true));
}

Task<> next_host_function(Caller& caller, Out<link::HostFunction> next) {
  caller.thread.runs_host_functions = true;
  const link::HostFunction function = co_await caller.runtime.host_functions.next();
  caller.deliver_printed();
  caller.store(next, function);
}

const CallRegistration stream_calls{
    {"cudaStreamCreate", create_stream},
    {"cudaStreamCreateWithFlags", create_with_flags},
    {"cudaStreamCreateWithPriority", create_with_priority},
    {"cudaStreamDestroy", destroy_stream},
    {"cudaStreamSynchronize", synchronize_stream},
    {"cudaStreamQuery", query_stream},
    {"cudaStreamGetFlags", get_of_stream<unsigned, &Stream::flags>},
    {"cudaStreamGetPriority", get_of_stream<int, &Stream::priority>},
    {"cudaStreamGetId", get_of_stream<std::uint64_t, &Stream::id>},
    {"cudaStreamGetDevice", get_stream_device},
    {"cudaDeviceGetStreamPriorityRange", get_priority_range},
    {"cudaStreamGetAttribute", get_stream_attribute},
    {"cudaStreamSetAttribute", accept},
    {"cudaStreamCopyAttributes", accept},
    {"cudaLaunchHostFunc", launch_host_function},
    {"cudaStreamAddCallback", add_callback},
    {link::next_function_call, next_host_function, ApiCall::ignores_faults},
};

}  // namespace

Work host_function_work(link::HostFunction function, bool is_told_of_errors) {
  require(function.function != 0);
  return make_work(Work::Type::host, issue_host_function, function, is_told_of_errors);
}

}  // namespace uvasim::runtime
