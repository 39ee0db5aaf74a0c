#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "sim/formats/scenario/scenario.hpp"
#include "sim/formats/trace/format.hpp"

namespace uvasim::scenario {

inline constexpr std::array<std::string_view, 2> lifetime_names{"steady", "one-shot"};

constexpr std::string_view name_of(Lifetime lifetime) {
  return lifetime_names.at(static_cast<std::size_t>(lifetime));
}

inline Lifetime read_lifetime(const std::string& name, const SourceLocation& where) {
  if (name == name_of(Lifetime::steady)) return Lifetime::steady;
  if (name == name_of(Lifetime::one_shot)) return Lifetime::one_shot;
  throw InputError(where, "a lifetime is 'steady' or 'one-shot', not '" + name + "'");
}

/// Declared ones, or those that a GPU's trace is given. If it has none, the workload pays for its
/// buffers in its own steps, and both lifetimes are the same.
inline bool has_ready_buffers(const Scenario& scenario) {
  const auto is_declared = [](const Buffer& buffer) {
    return !buffer.made_by_step && buffer.memory != Memory::symbol;
  };
  const auto is_given_some = [](const Trace& step) {
    return !trace::is_cpu_trace(step.format) && !trace::is_profile(step.format);
  };
  return std::ranges::any_of(scenario.buffers, is_declared) ||
         std::ranges::any_of(scenario.traces, is_given_some);
}

}  // namespace uvasim::scenario
