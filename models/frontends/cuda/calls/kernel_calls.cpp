#include "models/frontends/cuda/call_table.hpp"
#include "models/frontends/cuda/calls/launches.hpp"

namespace uvasim::runtime {
namespace {

struct FunctionAttributes {
  Size shared_bytes;
  Size constant_bytes;
  Size local_bytes;
  unsigned max_threads;
  unsigned registers;
  unsigned ptx_version;
  unsigned binary_version;
  int caches_globals;
  unsigned max_dynamic_shared;
  int carveout = -1;
  unsigned needs_cluster = 0;
  simt::Dim3 cluster;
  unsigned cluster_policy = 0;
  unsigned allows_large_clusters = 0;
};

template <void (Modules::*Add)(Address, Modules::Entry)>
void register_entry(Caller& caller, Address binary, Address on_host, Address /*unused*/,
                    Address name) {
  (caller.runtime.modules.*Add)(on_host, {binary, name});
}

Task<> init_module(Caller& caller, Address binary) {
  caller.runtime.modules.load(caller, binary);
  return caller.runtime.modules.place_managed_variables(caller, binary);
}

void remove_binary(Caller& caller, Address binary) { caller.runtime.modules.remove_binary(binary); }

void get_kernel(Caller& caller, Out<Address> kernel, Address function) {
  caller.runtime.modules.name_of(function);
  caller.store(kernel, function);
}

void get_function_name(Caller& caller, Out<Address> name, Address function) {
  const Address text = caller.runtime.modules.name_of(function);
  require(text != 0, Error::not_supported);
  caller.store(name, text);
}

void get_parameter(Caller& caller, Address function, Size index, Out<Size> offset,
                   Out<Size> bytes) {
  const auto& parameters = caller.runtime.modules.function(caller, function).kernel->parameters;
  require(index < parameters.size());
  caller.store(offset, parameters[index].offset);
  caller.store_if_wanted(bytes, parameters[index].bytes);
}

template <std::uint64_t Symbol::*Member>
Task<> get_of_symbol(Caller& caller, Out<std::uint64_t> value, Address symbol) {
  const Symbol found = co_await caller.runtime.modules.symbol(caller, symbol);
  caller.store(value, found.*Member);
}

FunctionAttributes attributes_of(const KernelOnGpu& kernel) {
  const Function& function = kernel.function;
  return {function.kernel->static_shared_bytes,
          function.module->constant_bytes(),
          function.kernel->local_bytes,
          kernel.max_threads(),
          kernel.needs(1, 0).thread_registers,
          function.module->architecture(),
          kernel.compute_capability(),
          0,
          static_cast<unsigned>(kernel.dynamic_shared_limit()),
          -1,
          function.kernel->needs_cluster ? 1U : 0U,
          function.kernel->required_cluster.value_or(simt::Dim3{0, 0, 0}),
          0,
          function.allows_large_clusters ? 1U : 0U};
}

void get_function_attributes(Caller& caller, Out<FunctionAttributes> attributes, Address address) {
  caller.store(attributes, attributes_of(KernelOnGpu(caller, address)));
}

void get_attribute_on(Caller& caller, Out<int> value, unsigned attribute, Address address,
                      int ordinal) {
  const FunctionAttributes all =
      attributes_of(KernelOnGpu(caller, address, caller.runtime.device_at(ordinal).id));
  // By CUfunction_attribute.
  const std::array<Size, 16> values{all.max_threads,
                                    all.shared_bytes,
                                    all.constant_bytes,
                                    all.local_bytes,
                                    all.registers,
                                    all.ptx_version,
                                    all.binary_version,
                                    0,
                                    all.max_dynamic_shared,
                                    static_cast<Size>(all.carveout),
                                    all.needs_cluster,
                                    all.cluster.x,
                                    all.cluster.y,
                                    all.cluster.z,
                                    all.allows_large_clusters};
  require(attribute < values.size());
  caller.store(value, static_cast<int>(values.at(attribute)));
}

void get_one_attribute(Caller& caller, Out<int> value, unsigned attribute, Address address) {
  get_attribute_on(caller, value, attribute, address, caller.thread.ordinal);
}

void set_attribute_on(Caller& caller, Address address, int attribute, int value, int ordinal) {
  constexpr int max_dynamic_shared = 8;
  constexpr int large_clusters = 14;
  const DeviceId device = caller.runtime.device_at(ordinal).id;
  const KernelOnGpu kernel(caller, address, device);
  if (attribute == large_clusters) kernel.function.allows_large_clusters = value != 0;
  if (attribute != max_dynamic_shared) return;  // the others are hints
  require(value >= 0 && static_cast<Size>(value) <= kernel.room_beside_static(TiB));
  kernel.function.dynamic_shared_limits[device] = static_cast<Size>(value);
}

void set_function_attribute(Caller& caller, Address address, int attribute, int value) {
  set_attribute_on(caller, address, attribute, value, caller.thread.ordinal);
}

void set_kernel_attribute(Caller& caller, int attribute, int value, Address address, int ordinal) {
  set_attribute_on(caller, address, attribute, value, ordinal);
}

void get_occupancy(Caller& caller, Out<int> blocks, Address function, int threads, Size shared) {
  const KernelOnGpu kernel(caller, function);
  require(threads > 0);
  caller.store(blocks,
               static_cast<int>(kernel.blocks_per_sm(static_cast<unsigned>(threads), shared)));
}

void get_available_shared(Caller& caller, Out<Size> bytes, Address function, int blocks,
                          int threads) {
  const KernelOnGpu kernel(caller, function);
  require(blocks > 0 && threads > 0);
  Size most = 0;
  for (Size step = MiB; step > 0; step /= 2) {
    const Size fitting = kernel.blocks_per_sm(static_cast<unsigned>(threads), most + step);
    if (fitting >= static_cast<Size>(blocks)) most += step;
  }
  caller.store(bytes, most);
}

const CallRegistration kernel_calls{
    {"__cudaRegisterFatBinary", accept, ApiCall::ignores_faults},
    {"__cudaRegisterFatBinaryEnd", accept, ApiCall::ignores_faults},
    {"__cudaRegisterHostVar", accept, ApiCall::ignores_faults},
    {"__cudaRegisterUnifiedTable", accept, ApiCall::ignores_faults},
    {"__cudaRegisterFunction", register_entry<&Modules::add_function>, ApiCall::ignores_faults},
    {"__cudaRegisterVar", register_entry<&Modules::add_variable>, ApiCall::ignores_faults},
    {"__cudaRegisterManagedVar", register_entry<&Modules::add_managed_variable>,
     ApiCall::ignores_faults},
    {"__cudaInitModule", init_module, ApiCall::ignores_faults},
    {"__cudaUnregisterFatBinary", remove_binary, ApiCall::ignores_faults},
    {"cudaGetKernel", get_kernel},
    {"cudaGetFuncBySymbol", get_kernel},
    {"cudaFuncGetName", get_function_name},
    {"cudaFuncGetParamInfo", get_parameter},
    {"cudaGetSymbolAddress", get_of_symbol<&Symbol::address>},
    {"cudaGetSymbolSize", get_of_symbol<&Symbol::bytes>},
    {"cudaFuncGetAttributes", get_function_attributes},
    {"cudaFuncSetAttribute", set_function_attribute},
    {"cudaKernelSetAttributeForDevice", set_attribute_on},
    {"cuFuncGetAttribute", get_one_attribute},
    {"cuKernelGetAttribute", get_attribute_on, ApiCall::needs_no_context},
    {"cuKernelSetAttribute", set_kernel_attribute, ApiCall::needs_no_context},
    {"cudaFuncSetCacheConfig", accept},
    {"cudaFuncSetSharedMemConfig", accept},
    {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", get_occupancy},
    {"cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", get_occupancy},
    {"cudaOccupancyAvailableDynamicSMemPerBlock", get_available_shared},
};

}  // namespace
}  // namespace uvasim::runtime
