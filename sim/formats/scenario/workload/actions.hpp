#pragma once

#include <string_view>
#include <vector>

#include <array>
#include "sim/formats/scenario/workload/keys.hpp"
#include "sim/formats/scenario/workload/scope.hpp"
#include "sim/ptx/tensor_map.hpp"

namespace uvasim::scenario {

using Action = decltype(Step::action);

inline constexpr std::array<std::string_view, 3> pattern_names{"sequential", "random", "chase"};
inline constexpr std::array<std::string_view, 2> touch_pattern_names{"sequential", "random"};
inline constexpr std::array<std::string_view, 5> copy_kind_names{
    "default", "host_to_device", "device_to_host", "device_to_device", "host_to_host"};
inline constexpr std::array<std::string_view, 2> gap_names{"keep", "drop"};
inline constexpr std::array<std::string_view, 3> host_memory_names{"recorded", "pinned",
                                                                   "pageable"};

/// A kind of step.
struct Operation {
  std::string_view name;
  std::string_view meaning;
  Action (*read)(const Yaml& keys, Scope& scope);  // null for a repeat
  Keys keys;
};

const std::vector<Operation>& operations();

/// Works out one step, whose keys are known to be among its operation's.
Step read_step(const Operation& operation, const Yaml& op, const Yaml& keys, Scope& scope);

using StepReader = Action(const Yaml& keys, Scope& scope);
StepReader read_copy, read_memset, read_host, read_dma, read_register, read_unregister, read_peer,
    read_record, read_wait, read_sync, read_delay, read_launch, read_expect, read_alloc, read_free,
    read_trace, read_prefetch, read_signal, read_poll, read_mmio, read_interrupt, read_advise,
    read_touch, read_map, read_unmap;

/// All but its address.
ptx::TensorMap read_tensor_map(const Yaml& keys, Scope& scope, ElementType of_buffer);

}  // namespace uvasim::scenario
