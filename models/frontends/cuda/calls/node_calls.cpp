#include "models/frontends/cuda/call_table.hpp"
#include "models/frontends/cuda/calls/launches.hpp"
#include "models/frontends/cuda/calls/transfers.hpp"

// Graphs that a program builds node by node.
namespace uvasim::runtime {
namespace {

struct KernelNode {
  Address function;
  simt::Dim3 grid;
  simt::Dim3 block;
  unsigned dynamic_shared;
  Address arguments;
  Address extra;
};

struct FillNode {
  Address target;
  Size pitch;
  unsigned value;
  unsigned element_bytes;
  Size width;
  Size height;
};

Work kernel_node(Caller& caller, Address parameters) {
  const auto node = caller.load<KernelNode>(parameters);
  return launch_work(
      caller, node.function,
      {.grid = node.grid, .block = node.block, .dynamic_shared = node.dynamic_shared},
      node.arguments, node.extra);
}

Work copy_node(Caller& caller, Address parameters) {
  return copy_work(copy_of(caller, caller.load<BoxCopy>(parameters)));
}

Work host_node(Caller& caller, Address parameters) {
  const auto [function, data] = caller.load<std::array<Address, 2>>(parameters);
  return host_function_work({function, {data}});
}

Work fill_node(Caller& caller, Address parameters) {
  const auto node = caller.load<FillNode>(parameters);
  require(node.element_bytes == 1 || node.element_bytes == 2 || node.element_bytes == 4);
  return fill_work(fill_of_elements(node.target, node.pitch, node.value, node.element_bytes,
                                    node.width, node.height));
}

using MakeWork = Work (*)(Caller&, Address parameters);

template <MakeWork Make>
void add_work_node(Caller& caller, Out<Handle> node, Handle graph, Address dependencies, Size count,
                   Address parameters) {
  caller.add_node(node, graph, dependencies, count, Make(caller, parameters));
}

void add_empty_node(Caller& caller, Out<Handle> node, Handle graph, Address dependencies,
                    Size count) {
  caller.add_node(node, graph, dependencies, count, marker());
}

void add_linear_copy(Caller& caller, Out<Handle> node, Handle graph, Address dependencies,
                     Size count, Address to, Address from, Size bytes, CopyKind kind) {
  caller.add_node(node, graph, dependencies, count, copy_work({{to}, {from}, bytes, kind}));
}

Graph::Node& node_in(Graph& graph, Handle node) {
  require(graph.nodes.contains(node));
  return graph.nodes[node];
}

Graph::Node& find_node(Runtime& runtime, Handle node) {
  for (const auto& graph : runtime.graphs.objects) {
    if (graph.second->nodes.contains(node)) return graph.second->nodes[node];
  }
  throw Refusal{Error::invalid_value};
}

void replace_work(Graph::Node& node, Work work) {
  require(node.work.type == work.type);
  node.work = std::move(work);
}

template <MakeWork Make>
void set_parameters(Caller& caller, Handle node, Address parameters) {
  replace_work(find_node(caller.runtime, node), Make(caller, parameters));
}

template <MakeWork Make>
void set_executable_parameters(Caller& caller, Handle executable, Handle node, Address parameters) {
  replace_work(node_in(*caller.runtime.executables.at(executable), node), Make(caller, parameters));
}

void get_node_type(Caller& caller, Handle node, Out<int> type) {
  caller.store(type, static_cast<int>(find_node(caller.runtime, node).work.type));
}

void add_dependencies(Caller& caller, Handle handle, Address from, Address to, Size count) {
  Graph& graph = *caller.runtime.graphs.at(handle);
  const auto earlier = caller.load<Handle>(from, count);
  const auto later = caller.load<Handle>(to, count);
  for (Size i = 0; i < count; ++i) {
    require(graph.nodes.contains(earlier[i]) &&
            node_in(graph, later[i]).dependencies.insert(earlier[i]).second);
  }
}

void add_edges(Caller& caller, Handle graph, Address from, Address to, Address /*kinds*/,
               Size count) {
  add_dependencies(caller, graph, from, to, count);
}

const CallRegistration node_calls{
    {"cudaGraphAddKernelNode", add_work_node<kernel_node>},
    {"cudaGraphAddMemcpyNode", add_work_node<copy_node>},
    {"cudaGraphAddMemsetNode", add_work_node<fill_node>},
    {"cudaGraphAddHostNode", add_work_node<host_node>},
    {"cudaGraphAddMemcpyNode1D", add_linear_copy},
    {"cudaGraphAddEmptyNode", add_empty_node},
    {"cudaGraphAddDependencies@12", add_dependencies},
    {"cudaGraphAddDependencies", add_edges},
    {"cudaGraphNodeGetType", get_node_type},
    {"cudaGraphKernelNodeSetParams", set_parameters<kernel_node>},
    {"cudaGraphMemcpyNodeSetParams", set_parameters<copy_node>},
    {"cudaGraphMemsetNodeSetParams", set_parameters<fill_node>},
    {"cudaGraphHostNodeSetParams", set_parameters<host_node>},
    {"cudaGraphExecKernelNodeSetParams", set_executable_parameters<kernel_node>},
    {"cudaGraphExecMemcpyNodeSetParams", set_executable_parameters<copy_node>},
    {"cudaGraphExecMemsetNodeSetParams", set_executable_parameters<fill_node>},
    {"cudaGraphExecHostNodeSetParams", set_executable_parameters<host_node>},
};

}  // namespace
}  // namespace uvasim::runtime
