// All contexts of a process on one GPU share its addresses, its default stream and its work.

#include "models/frontends/cuda/call_table.hpp"

namespace uvasim::runtime {
namespace {

void initialise(Caller& caller, unsigned flags) {
  require(flags == 0);
  require(!caller.runtime.devices.empty(), caller.runtime.without_devices);
  caller.runtime.is_initialised = true;
}

void get_device(Caller& caller, Out<int> device, int ordinal) {
  caller.runtime.device_at(ordinal);
  caller.store(device, ordinal);
}

Context& primary_of(Caller& caller, int ordinal) {
  return *caller.runtime.contexts.at(caller.runtime.device_at(ordinal).primary);
}

Task<> end_context(Caller& caller, Handle handle) {
  Runtime& runtime = caller.runtime;
  const std::shared_ptr<Context> context = runtime.contexts.at(handle);
  context->is_active = false;
  const DeviceId device = runtime.device_at(context->ordinal).id;
  const bool has_others = std::ranges::any_of(runtime.contexts.objects, [&](const auto& other) {
    return other.second->is_active && other.second->ordinal == context->ordinal;
  });
  Task<> ending = has_others ? runtime.memory.free_all_of(caller.host(), handle)
                             : runtime.reset(caller.host(), device);
  co_await ending;
  caller.deliver_printed();
}

void retain_primary(Caller& caller, Out<Handle> context, int ordinal) {
  Context& primary = primary_of(caller, ordinal);
  caller.store(context, caller.runtime.device_at(ordinal).primary);
  ++primary.holders;
  primary.is_active = true;
}

Task<> reset_primary(Caller& caller, int ordinal) {
  return end_context(caller, caller.runtime.device_at(ordinal).primary);
}

Task<> release_primary(Caller& caller, int ordinal) {
  Context& primary = primary_of(caller, ordinal);
  require(primary.holders > 0, Error::invalid_context);
  if (--primary.holders == 0 && !primary.is_runtimes) co_await reset_primary(caller, ordinal);
}

void get_primary_state(Caller& caller, int ordinal, Out<unsigned> flags, Out<int> is_active) {
  const Context& primary = primary_of(caller, ordinal);
  caller.store(flags, primary.flags);
  caller.store(is_active, primary.is_active ? 1 : 0);
}

void set_primary_flags(Caller& caller, int ordinal, unsigned flags) {
  require(flags <= Context::all_flags);
  primary_of(caller, ordinal).flags = flags;
}

void push_context(Caller& caller, Handle context) {
  require(context != 0);
  caller.thread.ordinal = caller.runtime.contexts.at(context)->ordinal;
  caller.thread.contexts.push_back(context);
}

void pop_context(Caller& caller, Out<Handle> context) {
  std::vector<Handle>& stack = caller.thread.contexts;
  require(!stack.empty(), Error::invalid_context);
  caller.store_if_wanted(context, stack.back());
  stack.pop_back();
  if (!stack.empty()) caller.thread.ordinal = caller.runtime.contexts.at(stack.back())->ordinal;
}

void set_context(Caller& caller, Handle context) {
  if (context != 0) caller.runtime.contexts.at(context);
  if (!caller.thread.contexts.empty()) pop_context(caller, {});
  if (context != 0) push_context(caller, context);
}

void get_context(Caller& caller, Out<Handle> context) { caller.store(context, caller.context()); }

/// The later forms have parameters between these, which say where it may run.
template <class... Affinity>
void create_context(Caller& caller, Out<Handle> context, Affinity... /*unused*/, unsigned flags,
                    int ordinal) {
  caller.runtime.device_at(ordinal);
  require(context.address != 0 && flags <= Context::all_flags);
  push_context(
      caller, caller.runtime.contexts.add({.ordinal = ordinal, .flags = flags, .is_active = true}));
  get_context(caller, context);
}
constexpr void (*create_plain)(Caller&, Out<Handle>, unsigned, int) = create_context<>;
constexpr void (*create_with_list)(Caller&, Out<Handle>, Address, int, unsigned,
                                   int) = create_context<Address, int>;
constexpr void (*create_with_struct)(Caller&, Out<Handle>, Address, unsigned,
                                     int) = create_context<Address>;

Task<> destroy_context(Caller& caller, Handle handle) {
  require(handle != 0);
  const Context& context = *caller.runtime.contexts.at(handle);
  require(context.is_active && caller.runtime.device_at(context.ordinal).primary != handle,
          Error::invalid_context);
  if (caller.context() == handle) pop_context(caller, {});
  return end_context(caller, handle);
}

Context& named_or_current(Caller& caller, Handle context) {
  return *caller.runtime.contexts.at(context != 0 ? context : caller.context());
}

/// Numba takes the calls that gained a context in CUDA 13 for those without, and leaves any bits.
Context& meant_by(Caller& caller, Handle bits) {
  return named_or_current(caller, caller.runtime.contexts.objects.contains(bits) ? bits : 0);
}

void get_device_of(Caller& caller, Out<int> ordinal, Handle context) {
  caller.store(ordinal, meant_by(caller, context).ordinal);
}

void get_flags(Caller& caller, Out<unsigned> flags) {
  caller.store(flags, named_or_current(caller, 0).flags);
}

void set_flags(Caller& caller, unsigned flags) {
  require(flags <= Context::all_flags);
  named_or_current(caller, 0).flags = flags;
}

void get_id(Caller& caller, Handle context, Out<Handle> id) {
  named_or_current(caller, context);
  caller.store(id, context != 0 ? context : caller.context());
}

void get_api_version(Caller& caller, Handle context, Out<unsigned> version) {
  named_or_current(caller, context);
  caller.store(version, 3020);
}

Task<> synchronize_context(Caller& caller, Handle context) {
  const DeviceId device = caller.runtime.device_at(meant_by(caller, context).ordinal).id;
  return caller.synchronize(caller.runtime.process.work_of(device));
}

void get_stream_context(Caller& caller, Handle stream, Out<Handle> context) {
  const Handle own = caller.stream(stream)->context;
  caller.store(context, own != 0 ? own : caller.context());
}

void get_stream_contexts(Caller& caller, Handle stream, Out<Handle> context, Out<Handle> green) {
  get_stream_context(caller, stream, context);
  caller.store_if_wanted(green, 0);
}

constexpr auto always = ApiCall::ignores_faults;

const CallRegistration context_calls{
    {"cuInit", initialise, ApiCall::needs_nothing},
    {"cuDeviceGet", get_device, ApiCall::needs_no_context},
    {"cuDevicePrimaryCtxRetain", retain_primary, ApiCall::needs_no_context},
    {"cuDevicePrimaryCtxRelease", release_primary, ApiCall::needs_no_context},
    {"cuDevicePrimaryCtxRelease_v2", release_primary, ApiCall::needs_no_context},
    {"cuDevicePrimaryCtxReset", reset_primary, ApiCall::needs_no_context},
    {"cuDevicePrimaryCtxReset_v2", reset_primary, ApiCall::needs_no_context},
    {"cuDevicePrimaryCtxGetState", get_primary_state, ApiCall::needs_no_context},
    {"cuDevicePrimaryCtxSetFlags", set_primary_flags, ApiCall::needs_no_context},
    {"cuDevicePrimaryCtxSetFlags_v2", set_primary_flags, ApiCall::needs_no_context},
    {"cuCtxCreate_v2", create_plain, ApiCall::needs_no_context},
    {"cuCtxCreate_v3", create_with_list, ApiCall::needs_no_context},
    {"cuCtxCreate_v4", create_with_struct, ApiCall::needs_no_context},
    {"cuCtxDestroy_v2", destroy_context, ApiCall::needs_no_context},
    {"cuCtxPushCurrent_v2", push_context, ApiCall::needs_no_context},
    {"cuCtxPopCurrent_v2", pop_context, ApiCall::needs_no_context},
    {"cuCtxSetCurrent", set_context, ApiCall::needs_no_context},
    {"cuCtxGetCurrent", get_context, ApiCall::needs_no_context},
    {"cuCtxGetDevice_v2", get_device_of, ApiCall::needs_no_context},
    {"cuCtxGetId", get_id, ApiCall::needs_no_context},
    {"cuCtxGetApiVersion", get_api_version, ApiCall::needs_no_context},
    {"cuCtxGetFlags", get_flags, always},
    {"cuCtxSetFlags", set_flags, always},
    {"cuCtxSynchronize_v2", synchronize_context, ApiCall::needs_no_context},
    {"cuStreamGetCtx", get_stream_context},
    {"cuStreamGetCtx_v2", get_stream_contexts},
};

}  // namespace
}  // namespace uvasim::runtime
