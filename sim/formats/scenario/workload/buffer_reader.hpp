#pragma once

#include "sim/formats/scenario/workload/scope.hpp"

namespace uvasim::scenario {

/// Reads a scenario's `buffers`.
void declare_buffers(const Yaml& buffers, Scope& scope);

/// Makes the buffer of an `alloc` step known to the other threads, before any step is checked.
void share_alloc(const Yaml& keys, Scope& scope);

/// Reads a `fill` for the buffer of this binding.
std::shared_ptr<const Fill> read_fill(const Yaml& fill, const Binding& buffer, Scope& scope);

}  // namespace uvasim::scenario
