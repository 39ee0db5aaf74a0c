#include "sim/base/text.hpp"
#include "sim/formats/scenario/input/values.hpp"
#include "sim/formats/scenario/machine/topology.hpp"
#include "sim/formats/scenario/workload/actions.hpp"

// The steps that steer managed memory.
namespace uvasim::scenario {
namespace {

NodeIndex read_location(const Yaml& name, const Platform& platform) {
  return read_node(name, platform, {NodeType::cpu, NodeType::gpu},
                   "managed memory is for the CPU and GPUs, but");
}

/// The step's `to`, or else the first GPU.
NodeIndex destination_of(const Yaml& keys, const Scope& scope) {
  const Yaml* to = keys.find("to");
  return to != nullptr ? read_location(*to, scope.platform) : scope.gpu_of(keys);
}

/// Advice names its node, or is `true` and leaves that to the step's `to`.
NodeIndex read_advised_node(const Yaml& advice, const Yaml& keys, const Scope& scope) {
  const std::string word = lower_case(advice.text());
  if (word == "true") return destination_of(keys, scope);
  if (word == "false")
    advice.fail("this advice cannot be taken back; name a node, or write true and give 'to'");
  const NodeIndex node = read_location(advice, scope.platform);
  if (const Yaml* to = keys.find("to"); to != nullptr && to->text() != advice.text()) {
    advice.fail("this names '{}', but 'to' names '{}'; leave 'to' out", advice.text(), to->text());
  }
  return node;
}

}  // namespace

Action read_prefetch(const Yaml& keys, Scope& scope) {
  const Reach reach = scope.pointer(keys.require("buffer"));
  if (const Yaml* name = keys.find("to")) {
    if (const NodeIndex node = read_node(*name, scope.platform);
        scope.platform.nodes[node].type == NodeType::memory) {
      if (reach.pointer.offset != 0 || keys.has("bytes")) {
        name->fail("a buffer moves to a memory node as a whole; leave 'bytes' and any offset out");
      }
      return Prefetch{reach.pointer, reach.bytes, node, scope.stream_of(keys)};
    }
  }
  const NodeIndex to = destination_of(keys, scope);
  return Prefetch{.at = reach.pointer,
                  .bytes = scope.optional_number(keys, "bytes").value_or(reach.bytes),
                  .to = is_device(scope.platform.nodes[to].type) ? std::optional(to) : std::nullopt,
                  .stream = scope.stream_of(keys)};
}

Action read_advise(const Yaml& keys, Scope& scope) {
  const Reach reach = scope.pointer(keys.require("buffer"));
  Advise advise{reach.pointer, scope.optional_number(keys, "bytes").value_or(reach.bytes)};
  if (const Yaml* to = keys.find("to")) read_location(*to, scope.platform);
  if (const Yaml* flag = keys.find("read_mostly")) advise.read_mostly = read_flag(*flag);
  if (const Yaml* node = keys.find("preferred_location")) {
    advise.preferred_location = read_advised_node(*node, keys, scope);
  }
  if (const Yaml* nodes = keys.find("accessed_by")) {
    for (const Yaml* node : one_or_many(*nodes))
      advise.accessed_by.push_back(read_advised_node(*node, keys, scope));
  }
  if (!advise.read_mostly.has_value() && !advise.preferred_location && advise.accessed_by.empty()) {
    keys.fail("'advise' needs 'read_mostly', 'preferred_location' or 'accessed_by'");
  }
  return advise;
}

}  // namespace uvasim::scenario
