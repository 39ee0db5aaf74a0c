#include "models/frontends/cuda/dispatcher.hpp"

#include <iostream>

#include "models/frontends/cuda/call_table.hpp"
#include "models/hardware/common/machine_fault.hpp"

namespace uvasim::runtime {
namespace {

bool depends_on_design(const MachineFault& refusal) {
  return refusal.fault.kind == FaultKind::out_of_memory || refusal.remedy;
}

std::string worded_for_program(const MachineFault& refusal) {
  if (!refusal.remedy) return refusal.fault.message;
  return refusal.fault.message + (refusal.remedy->kind == Remedy::Kind::give_direction
                                      ? "; give the direction in place of cudaMemcpyDefault"
                                      : " without cudaDeviceEnablePeerAccess or cudaHostRegister");
}

}  // namespace

void Dispatcher::tidy() {
  for (const int id : server_.take_ended_threads()) {
    const auto ended = threads_.extract(id);
    const bool is_idle = ended && ended.mapped().use_count() == 1;
    if (is_idle && ended.mapped()->core) cores_.erase(*ended.mapped()->core);
  }
  if (runtime() != nullptr && !runtime()->remote->is_alive()) runtime()->host_functions.abandon();
}

Task<> Dispatcher::serve(Server::Request request) {
  std::shared_ptr<ThreadState>& known = threads_[request.thread];
  if (!known) known = std::make_shared<ThreadState>();
  const std::shared_ptr<ThreadState> thread = known;
  if (Runtime* earlier = runtime(); earlier == nullptr || earlier->remote != server_.process()) {
    runtimes_.emplace_back(process_, server_.process(), recorder_, program_);
    if (earlier != nullptr) co_await clear_up_after(*earlier);
  }

  std::string name = request.call.name.data();
  const bool has_own_default_stream = name.ends_with("_ptsz") || name.ends_with("_ptds");
  if (has_own_default_stream) name.resize(name.rfind('_'));
  Caller caller(*runtime(), *thread, cores_, has_own_default_stream);
  const Error error = co_await perform(caller, name, request.call);
  if (before_reply) before_reply();
  server_.reply(request.thread, {error, caller.runtime.sticky_error}, caller.effects());
}

// On the main thread's core, whether or not that thread's end has been seen yet.
Task<> Dispatcher::settle(Runtime& ended) {
  ThreadState thread;
  thread.host.emplace(ended.process, thread.core.emplace(0));
  Caller caller(ended, thread, cores_, false);
  const Time start = ended.events.now();
  try {
    const Size bytes = co_await ended.memory.pairs.settle(caller.host());
    if (ended.events.now() > start)
      caller.add_step("alloc", "the program's own memory", bytes, start);
  } catch (const MachineFault& refusal) {
    recorder_.leave_unjudged(refusal.fault.message);
  }
}

// A script may start one program after another.
Task<> Dispatcher::clear_up_after(Runtime& ended) {
  ThreadState thread;
  Caller caller(ended, thread, cores_, false);
  for (const DeviceState& device : ended.devices) co_await ended.reset(caller.host(), device.id);
  if (thread.core) cores_.erase(*thread.core);
  co_await settle(ended);
}

Task<Error> Dispatcher::perform(Caller& caller, std::string name, const link::Call& call) {
  const ApiCall* function = find_call(name, caller.runtime.remote->cuda_major());
  if (function == nullptr) {
    if (recorder_.is_first_time(name)) {
      std::cerr << "uvasim: " << name << " is not supported, and returns cudaErrorNotSupported\n";
    }
    co_return Error::not_supported;
  }
  if (caller.runtime.sticky_error != Error::success &&
      function->stickiness == ApiCall::fails_after_fault) {
    caller.deliver_printed();
    co_return caller.runtime.sticky_error;
  }
  try {
    std::optional<Task<>> rest = function->start(caller, call.words.data());
    if (!rest) co_return Error::success;
    Task<> waiting = std::move(*rest);
    co_await waiting;
    co_return Error::success;
  } catch (const Refusal& refusal) {
    co_return refusal.error;
  } catch (const MachineFault& refusal) {
    const Error error = refusal.fault.kind == FaultKind::out_of_memory ? Error::memory_allocation
                                                                       : Error::invalid_value;
    recorder_.note_refusal(name, error, worded_for_program(refusal));
    if (depends_on_design(refusal)) {
      recorder_.leave_unjudged("the program's " + name + " failed with " + describe(error).name);
    }
    co_return error;
  }
}

}  // namespace uvasim::runtime
