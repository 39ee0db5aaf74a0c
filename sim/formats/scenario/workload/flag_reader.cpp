// The steps that write and poll a flag in memory.

#include <limits>

#include "sim/formats/scenario/input/values.hpp"
#include "sim/formats/scenario/machine/topology.hpp"
#include "sim/formats/scenario/workload/actions.hpp"

namespace uvasim::scenario {
namespace {

Flag read_flag_keys(const Yaml& keys, Scope& scope, std::string_view value_key) {
  Flag flag{.at = scope.pointer(keys.require("at")).pointer, .stream = scope.stream_of(keys)};
  flag.value = static_cast<std::uint32_t>(
      scope.optional_number(keys, value_key, 0, std::numeric_limits<std::uint32_t>::max())
          .value_or(1));
  const Yaml* device = keys.find("device");
  if (device != nullptr &&
      scope.platform.nodes[read_node(*device, scope.platform)].type != NodeType::cpu) {
    flag.device = scope.device(*device);
  }
  return flag;
}

}  // namespace

Action read_signal(const Yaml& keys, Scope& scope) {
  return Signal{read_flag_keys(keys, scope, "value")};
}

Action read_poll(const Yaml& keys, Scope& scope) {
  const bool is_least = keys.has("at_least");
  if (is_least) keys.one_of({"value", "at_least"});
  Poll poll{read_flag_keys(keys, scope, is_least ? "at_least" : "value"), is_least};
  if (const Yaml* interval = keys.find("interval")) {
    poll.interval = read_time(*interval, scope.params);
    if (poll.interval < 1ns || poll.interval > 1s)
      interval->fail("the interval is from 1 ns to 1 s");
  }
  return poll;
}

}  // namespace uvasim::scenario
