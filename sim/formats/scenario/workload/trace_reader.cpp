#include "sim/formats/scenario/input/values.hpp"
#include "sim/formats/scenario/machine/topology.hpp"
#include "sim/formats/scenario/workload/actions.hpp"
#include "sim/formats/trace/format.hpp"

namespace uvasim::scenario {
namespace {

/// Nothing for the CPU.
std::optional<NodeIndex> read_trace_device(const Yaml& keys, const Scope& scope,
                                           trace::Format format) {
  if (format == trace::Format::ftrace) {
    const std::vector<NodeIndex> cards = scope.platform.nodes_of(NodeType::fpga);
    return keys.has("device") || cards.empty() ? scope.device_of(keys) : cards.front();
  }
  if (!trace::is_cpu_trace(format) && format != trace::Format::uvasim) return scope.gpu_of(keys);
  const Yaml* name = keys.find("device");
  if (name == nullptr) return std::nullopt;
  if (scope.platform.nodes[read_node(*name, scope.platform)].type == NodeType::cpu) {
    return std::nullopt;
  }
  if (format != trace::Format::uvasim) {
    name->fail("this is {}, which runs on the CPU", trace::describe(format));
  }
  return scope.device(*name);
}

}  // namespace

Action read_trace(const Yaml& keys, Scope& scope) {
  std::optional<trace::Format> format;
  if (const Yaml* word = keys.find("format")) {
    format = static_cast<trace::Format>(read_choice(*word, "format", trace::format_names));
  }
  Trace step;
  scope.traces.open(keys.require("file"), format, step);
  step.device = read_trace_device(keys, scope, step.format);
  step.stream = scope.stream_of(keys);
  step.skip = scope.optional_number(keys, "skip").value_or(0);
  step.limit = scope.optional_number(keys, "limit", 1);

  for (const std::string_view key : {"gaps", "host_memory"}) {
    if (const Yaml* value = keys.find(key);
        value != nullptr && !trace::is_profile(step.format) &&
        (key != "gaps" || step.format != trace::Format::ftrace)) {
      value->fail("'{}' is for profiles, and this is {}", key, trace::describe(step.format));
    }
  }
  if (const Yaml* word = keys.find("gaps")) {
    step.keeps_gaps = read_choice(*word, "way with gaps", gap_names) == 0;
  }
  if (const Yaml* word = keys.find("host_memory")) {
    step.host_memory = static_cast<ProfiledMemory>(read_choice(*word, "memory", host_memory_names));
  }
  scope.traces.note(keys, step);
  return step;
}

}  // namespace uvasim::scenario
