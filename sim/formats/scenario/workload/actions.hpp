#pragma once

#include <string_view>
#include <vector>

#include "sim/formats/scenario/workload/scope.hpp"

namespace uvasim::scenario {

using Action = decltype(Step::action);

/// A kind of step.
struct Operation {
  std::string_view name;
  std::vector<std::string_view> keys;  // besides `name` and `fault`
  Action (*read)(const Yaml& keys, Scope& scope);
};

/// Every kind of step but `repeat`.
const std::vector<Operation>& operations();

/// Works out one step, whose keys are known to be among its operation's.
Step read_step(const Operation& operation, const Yaml& op, const Yaml& keys, Scope& scope);

// Those that other files define.
Action read_launch(const Yaml& keys, Scope& scope);
Action read_expect(const Yaml& keys, Scope& scope);
Action read_alloc(const Yaml& keys, Scope& scope);
Action read_free(const Yaml& keys, Scope& scope);
Action read_trace(const Yaml& keys, Scope& scope);
Action read_prefetch(const Yaml& keys, Scope& scope);
Action read_signal(const Yaml& keys, Scope& scope);
Action read_poll(const Yaml& keys, Scope& scope);
Action read_mmio(const Yaml& keys, Scope& scope);
Action read_advise(const Yaml& keys, Scope& scope);

}  // namespace uvasim::scenario
