#pragma once

#include "sim/formats/scenario/workload/scope.hpp"

namespace uvasim::scenario {

/// Reads a scenario's `buffers`. `files` gives some of them another fill.
void declare_buffers(const Yaml& buffers, const std::vector<Yaml::Entry>& files, Scope& scope);

/// Makes the buffer of an `alloc` step known to the other threads, before any step is checked.
void share_alloc(const Yaml& keys, Scope& scope);

/// Reads a `fill` for the buffer of this binding.
std::shared_ptr<const Fill> read_fill(const Yaml& fill, const Binding& buffer, Scope& scope);

std::shared_ptr<const Fill> read_file_fill(const Yaml& file, const BufferShape& shape,
                                           ArrayFiles& arrays);

}  // namespace uvasim::scenario
