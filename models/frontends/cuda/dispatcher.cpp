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

Error in_driver_api(Error error) {
  if (error == Error::invalid_symbol) return Error::not_found;
  if (error == Error::invalid_device_function) return Error::invalid_resource_handle;
  return error > Error::initialization_error && error < Error::devices_unavailable
             ? Error::invalid_value
             : error;
}

void require_driver_state(Caller& caller, ApiCall::Needs needs) {
  if (needs == ApiCall::needs_nothing) return;
  require(caller.runtime.is_initialised, Error::initialization_error);
  if (needs != ApiCall::needs_no_context)
    require(caller.runtime.contexts.at(caller.context())->is_active, Error::context_destroyed);
}

}  // namespace

Runtime* Dispatcher::first_with_work() const {
  const auto found = std::ranges::find_if(running_, &Runtime::has_work);
  return found != running_.end() ? *found : nullptr;
}

bool Dispatcher::runs_host_function() const {
  return std::ranges::any_of(running_,
                             [](const Runtime* each) { return each->host_functions.is_running(); });
}

void Dispatcher::tidy() {
  for (const int id : server_.take_ended_threads()) {
    const auto ended = threads_.extract(id);
    const bool is_idle = ended && ended.mapped().use_count() == 1;
    if (is_idle && ended.mapped()->core) cores_.erase(*ended.mapped()->core);
  }
  for (Runtime* each : running_) {
    if (!each->remote->is_alive()) each->host_functions.abandon();
  }
}

Runtime& Dispatcher::runtime_of(const std::shared_ptr<RemoteProcess>& process) {
  const auto found =
      std::ranges::find(runtimes_.rbegin(), runtimes_.rend(), process, &Runtime::remote);
  if (found != runtimes_.rend()) return *found;
  if (idle_.empty()) {
    const std::optional<driver::HostProcess> another = first_.start_another();
    if (!another) throw InputError({}, "too many of the program's processes use the GPUs at once");
    another->confine({link::window_start}, link::window_bytes);
    idle_.push_back(*another);
  }
  running_.push_back(&runtimes_.emplace_back(idle_.back(), process, recorder_, exports_, program_));
  idle_.pop_back();
  return runtimes_.back();
}

Task<> Dispatcher::serve(Server::Request request) {
  std::shared_ptr<ThreadState>& known = threads_[request.thread];
  if (!known) known = std::make_shared<ThreadState>();
  const std::shared_ptr<ThreadState> thread = known;
  co_await clear_up_after_the_ended();
  std::string name = request.call.name.data();
  const bool has_own_default_stream = name.ends_with("_ptsz") || name.ends_with("_ptds");
  if (has_own_default_stream) name.resize(name.rfind('_'));
  Caller caller(runtime_of(request.process), *thread, cores_, has_own_default_stream);
  caller.cuda_major = static_cast<int>(request.call.cuda_major);
  const Error error = co_await perform(caller, name, request.call);
  if (before_reply) before_reply();
  server_.show_time(caller.runtime.events.now());
  server_.reply(request.thread,
                {.error = is_of_driver_api(name) ? in_driver_api(error) : error,
                 .sticky_error = caller.runtime.sticky_error,
                 .is_work_left = caller.runtime.has_work() ? 1U : 0U},
                caller.effects());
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

// By the next caller, so that a script's programs follow each other.
Task<> Dispatcher::clear_up_after_the_ended() {
  for (;;) {
    const auto found = std::ranges::find_if(
        running_, [](const Runtime* each) { return !each->remote->is_alive(); });
    if (found == running_.end()) co_return;
    Runtime& ended = **found;
    running_.erase(found);
    ended.host_functions.abandon();
    ThreadState thread;
    Caller caller(ended, thread, cores_, false);
    co_await ended.end(caller.host());
    if (thread.core) cores_.erase(*thread.core);
    co_await settle(ended);
    idle_.push_back(ended.process);
  }
}

Task<Error> Dispatcher::perform(Caller& caller, std::string name, const link::Call& call) {
  const ApiCall* function = find_call(name, caller.cuda_major);
  if (function == nullptr) {
    if (recorder_.is_first_time(name)) {
      std::cerr << "uvasim: " << name << " is not supported, and returns "
                << (is_of_driver_api(name) ? "CUDA_ERROR_NOT_SUPPORTED\n"
                                           : "cudaErrorNotSupported\n");
    }
    co_return Error::not_supported;
  }
  if (caller.runtime.sticky_error != Error::success && function->needs == ApiCall::sound_context) {
    caller.deliver_printed();
    co_return caller.runtime.sticky_error;
  }
  try {
    if (is_of_driver_api(name)) {
      require_driver_state(caller, function->needs);
    } else if (name.starts_with("cuda") || name.starts_with("__cudaLaunch")) {
      caller.runtime.is_initialised = !caller.runtime.devices.empty();
      if (function->needs == ApiCall::sound_context) caller.provide_context();
    }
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
