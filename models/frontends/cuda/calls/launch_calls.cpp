#include <cstring>

#include "models/frontends/cuda/call_table.hpp"
#include "models/frontends/cuda/calls/launches.hpp"
#include "models/hardware/common/machine_fault.hpp"

namespace uvasim::runtime {
namespace {

struct LaunchConfig {
  simt::Dim3 grid;
  simt::Dim3 block;
  Size dynamic_shared;
  Handle stream;
  Address attributes;
  unsigned attribute_count;
};

struct LaunchAttribute {
  int id;
  alignas(8) std::array<unsigned, 16> value;
};

void check_shape(Caller& caller, const KernelOnGpu& kernel, const driver::LaunchRequest& request) {
  const gpu::GpuSettings& gpu = caller.runtime.process.gpu_settings(request.device);
  const bool is_12 = caller.cuda_major == 12;
  const std::uint64_t threads = request.block.volume();
  if (const auto objection = driver::object_to_clusters(request, gpu))
    caller.runtime.recorder.refuse("A launch", Error::invalid_cluster_size, *objection);
  require(
      request.cluster_in_effect().value_or(simt::Dim3{}).volume() <= kernel.max_cluster_blocks(),
      Error::invalid_cluster_size);
  try {
    require(request.dynamic_shared <= kernel.dynamic_shared_limit());
    driver::check_launch(request, gpu, caller.runtime.process.name_of(request.device));
  } catch (const MachineFault& refusal) {
    const auto fits = [](simt::Dim3 size, simt::Dim3 most) {
      return size.volume() > 0 && size.x <= most.x && size.y <= most.y && size.z <= most.z;
    };
    Error error = Error::invalid_value;
    if (!fits(request.grid, driver::max_grid) || !fits(request.block, driver::max_block) ||
        threads > simt::max_block_threads) {
      if (is_12) error = Error::invalid_configuration;
    } else if (threads <= request.kernel->max_threads.value_or(threads) &&
               !request.kernel->required_block) {
      error = Error::launch_out_of_resources;
    }
    caller.runtime.recorder.refuse("A launch", error, refusal.fault.message);
  }
  const Size clusters =
      request.grid.volume() / request.cluster_in_effect().value_or(simt::Dim3{}).volume();
  require(!request.is_cooperative || clusters <= kernel.resident_clusters(request),
          Error::cooperative_launch_too_large);
}

void unpack_arguments(Caller& caller, Address extra, std::span<std::byte> parameters) {
  constexpr Address buffer_key = 1;
  constexpr Address size_key = 2;
  Address buffer = 0;
  Size bytes = 0;
  for (; const auto key = caller.load<Address>(extra); extra += 2 * sizeof(Address)) {
    require(key == buffer_key || key == size_key);
    const auto value = caller.load<Address>(extra + sizeof(Address));
    key == buffer_key ? buffer = value : bytes = caller.load<Size>(value);
  }
  require(bytes >= parameters.size());
  caller.read({{buffer, parameters}});
}

void gather_arguments(Caller& caller, Address arguments, driver::LaunchRequest& request) {
  const std::vector<ptx::Parameter>& parameters = request.kernel->parameters;
  const std::vector<Address> places = caller.load<Address>(arguments, parameters.size());

  std::vector<RemoteProcess::Piece> pieces;
  for (const ptx::Parameter& parameter : parameters) {
    pieces.push_back({places[pieces.size()],
                      std::span(request.parameters).subspan(parameter.offset, parameter.bytes)});
  }
  caller.read(std::move(pieces));
}

void take_arguments(Caller& caller, Address arguments, Address extra,
                    driver::LaunchRequest& request) {
  require(arguments == 0 || extra == 0);
  request.parameters.resize(request.kernel->parameter_bytes);
  extra != 0 ? unpack_arguments(caller, extra, request.parameters)
             : gather_arguments(caller, arguments, request);

  for (Size offset = 0; offset + sizeof(Address) <= request.parameters.size();
       offset += sizeof(Address)) {
    Address word = 0;
    std::memcpy(&word, &request.parameters[offset], sizeof word);
    if (link::is_in_window(word) || caller.runtime.memory.is_registered(word, 1)) {
      request.named.push_back({{request.device, {word}}});
    }
  }
}

Task<CommandPtr> issue_launch(Caller& caller, driver::LaunchRequest request, std::string name,
                              Address binary, driver::Queueing queueing) {
  require(queueing.device == request.device, Error::invalid_resource_handle);
  co_await caller.runtime.modules.place_managed_variables(caller, binary);
  for (const driver::NamedRange& range : request.named) caller.runtime.memory.note_use(range.start);
  StepResult step = caller.step("launch", "on " + caller.runtime.process.name_of(request.device));
  step.name = std::move(name);
  Task<CommandPtr> launching = caller.host().launch(std::move(request), std::move(queueing));
  const CommandPtr command = co_await launching;
  caller.runtime.follow(command, std::move(step));
  co_return command;
}

template <bool IsCooperative>
Task<> launch_kernel(Caller& caller, Address function, simt::Dim3 grid, simt::Dim3 block,
                     Address arguments, Size shared, Handle stream) {
  const driver::LaunchRequest shape{
      .grid = grid, .block = block, .dynamic_shared = shared, .is_cooperative = IsCooperative};
  return caller.queue(stream, launch_work(caller, function, shape, arguments));
}

template <bool IsCooperative>
Task<> launch_function(Caller& caller, Address function, unsigned grid_x, unsigned grid_y,
                       unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
                       unsigned shared, Handle stream, Address arguments, Address extra) {
  const driver::LaunchRequest shape{.grid = {grid_x, grid_y, grid_z},
                                    .block = {block_x, block_y, block_z},
                                    .dynamic_shared = shared,
                                    .is_cooperative = IsCooperative};
  return caller.queue(stream,
                      launch_work(caller, function, shape, arguments, IsCooperative ? 0 : extra));
}

template <bool IsOfDriver>
driver::LaunchRequest configured_shape(Caller& caller, const LaunchConfig& config) {
  constexpr int cooperative = 2;
  constexpr int cluster = 4;
  driver::LaunchRequest shape{.grid = config.grid,
                              .block = config.block,
                              .dynamic_shared = IsOfDriver
                                                    ? static_cast<unsigned>(config.dynamic_shared)
                                                    : config.dynamic_shared};
  for (const auto& [id, value] :
       caller.load<LaunchAttribute>(config.attributes, config.attribute_count)) {
    if (id == cooperative) shape.is_cooperative = value[0] != 0;
    if (id == cluster && (value[0] | value[1] | value[2]) != 0)
      shape.cluster = {value[0], value[1], value[2]};
  }
  return shape;
}

template <bool IsOfDriver>
Task<> launch_configured(Caller& caller, Address configuration, Address function, Address arguments,
                         Address extra) {
  const auto config = caller.load<LaunchConfig>(configuration);
  return caller.queue(config.stream,
                      launch_work(caller, function, configured_shape<IsOfDriver>(caller, config),
                                  arguments, IsOfDriver ? extra : 0));
}

template <bool IsOfDriver>
void count_clusters(Caller& caller, Out<int> clusters, Address function, Address configuration) {
  const KernelOnGpu kernel(caller, function);
  kernel.function.kernel->require_supported();
  const driver::LaunchRequest request = kernel.complete(
      configured_shape<IsOfDriver>(caller, caller.load<LaunchConfig>(configuration)));
  const Size blocks = request.cluster_in_effect().value_or(simt::Dim3{0}).volume();
  require(blocks >= 1 && blocks <= kernel.max_cluster_blocks(), Error::invalid_cluster_size);
  require(request.block.volume() >= 1 && request.block.volume() <= simt::max_block_threads);
  caller.store(clusters, static_cast<int>(kernel.resident_clusters(request)));
}

void get_largest_cluster(Caller& caller, Out<int> blocks, Address function) {
  const KernelOnGpu kernel(caller, function);
  const std::optional<simt::Dim3>& required = kernel.function.kernel->required_cluster;
  caller.store(blocks,
               static_cast<int>(required ? required->volume() : kernel.max_cluster_blocks()));
}

const CallRegistration launch_calls{
    {"__cudaLaunchKernel", launch_kernel<false>},
    {"cudaLaunchKernel", launch_kernel<false>},
    {"cudaLaunchCooperativeKernel", launch_kernel<true>},
    {"cudaLaunchKernelExC", launch_configured<false>},
    {"cuLaunchKernel", launch_function<false>},
    {"cuLaunchCooperativeKernel", launch_function<true>},
    {"cuLaunchKernelEx", launch_configured<true>},
    {"cudaOccupancyMaxActiveClusters", count_clusters<false>},
    {"cuOccupancyMaxActiveClusters", count_clusters<true>},
    {"cudaOccupancyMaxPotentialClusterSize", get_largest_cluster},
    {"cuOccupancyMaxPotentialClusterSize", get_largest_cluster},
};

}  // namespace

Work launch_work(Caller& caller, Address function, const driver::LaunchRequest& shape,
                 Address arguments, Address extra) {
  const KernelOnGpu kernel(caller, function);
  kernel.function.kernel->require_supported();
  driver::LaunchRequest request = kernel.complete(shape);
  check_shape(caller, kernel, request);
  take_arguments(caller, arguments, extra, request);
  return make_work(Work::Type::kernel, issue_launch, std::move(request), kernel.function.short_name,
                   kernel.function.binary);
}

}  // namespace uvasim::runtime
