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
  std::array<int, 6> clusters{};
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
  caller.store(name, caller.runtime.modules.name_of(function));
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

void get_function_attributes(Caller& caller, Out<FunctionAttributes> attributes, Address address) {
  const KernelOnGpu kernel(caller, address);
  const Function& function = kernel.function;
  caller.store(attributes,
               {function.kernel->static_shared_bytes, function.module->constant_bytes(),
                function.kernel->local_bytes, kernel.max_threads(),
                kernel.needs(1, 0).thread_registers, function.architecture, compute_capability, 0,
                static_cast<unsigned>(kernel.dynamic_shared_limit())});
}

void set_function_attribute(Caller& caller, Address address, int attribute, int value) {
  constexpr int max_dynamic_shared = 8;
  const KernelOnGpu kernel(caller, address);
  if (attribute != max_dynamic_shared) return;  // the others are hints
  require(value >= 0 && static_cast<Size>(value) <= kernel.room_beside_static(TiB));
  kernel.function.dynamic_shared_limits[caller.device()] = static_cast<Size>(value);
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
    {"cudaFuncSetCacheConfig", accept},
    {"cudaFuncSetSharedMemConfig", accept},
    {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", get_occupancy},
    {"cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", get_occupancy},
    {"cudaOccupancyAvailableDynamicSMemPerBlock", get_available_shared},
};

}  // namespace
}  // namespace uvasim::runtime
