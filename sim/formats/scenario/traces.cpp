#include "sim/formats/scenario/traces.hpp"

#include "sim/formats/trace/detection/read_through.hpp"

namespace uvasim::scenario {

trace::Processors processors_for(const Trace& step, const Platform& platform) {
  using Kind = trace::Processors::Kind;
  trace::Processors processors{{{platform.nodes[platform.nodes_of(NodeType::cpu).front()].name}}};
  for (const NodeIndex index : platform.devices()) {
    const Node& node = platform.nodes[index];
    if (index == step.device) {
      processors.chosen = static_cast<trace::Processors::Index>(processors.all.size());
    }
    processors.all.push_back({node.name, node.type == NodeType::gpu ? Kind::gpu : Kind::fpga});
  }
  for (const NodeIndex index : platform.nodes_of(NodeType::memory)) {
    processors.memory_nodes.push_back(platform.nodes[index].name);
  }
  return processors;
}

void verify_traces(const Scenario& scenario) {
  for (const Trace& step : scenario.traces) {
    trace::Reading reading(trace::Selection{step.skip, step.limit});
    trace::read_through(*step.source, step.format, processors_for(step, scenario.platform),
                        reading);
  }
}

}  // namespace uvasim::scenario
