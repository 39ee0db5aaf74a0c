#include <fmt/format.h>

#include <algorithm>

#include "models/frontends/cuda/call_table.hpp"

namespace uvasim::runtime {
namespace {

using GraphPtr = std::shared_ptr<const Graph>;

/// Each node behind those that it depends on. Throws if there is no such order.
std::vector<Handle> in_order(const Graph& graph) {
  std::vector<Handle> order;
  std::set<Handle> placed;
  while (order.size() < graph.nodes.size()) {
    const std::size_t before = order.size();
    for (const auto& [handle, node] : graph.nodes) {
      const bool is_ready = std::ranges::all_of(
          node.dependencies, [&placed](Handle each) { return placed.contains(each); });
      if (is_ready && placed.insert(handle).second) order.push_back(handle);
    }
    require(order.size() > before);
  }
  return order;
}

/// The nodes run in streams of their own, between two markers in the stream of the launch. The
/// host pays for one call.
Task<CommandPtr> issue_graph(Caller& caller, GraphPtr graph, driver::Queueing queueing) {
  Task<CommandPtr> opening = marker().issue(caller, queueing);
  const CommandPtr opened = co_await opening;
  std::map<Handle, driver::Commands> ends;
  std::map<Handle, driver::StreamPtr> branch_ends;
  std::size_t branches = 0;
  for (const Handle handle : in_order(*graph)) {
    const Graph::Node& node = graph->nodes.at(handle);
    driver::Queueing own{.is_prepaid = true,
                         .device = node.device ? node.device : queueing.device,
                         .to_others = queueing.to_others};
    if (node.dependencies.empty()) own.after.push_back(opened);
    for (const Handle earlier : node.dependencies) {
      own.after.insert(own.after.end(), ends[earlier].begin(), ends[earlier].end());
      if (!own.stream) own.stream = std::exchange(branch_ends[earlier], nullptr);
    }
    if (!own.stream) {
      own.stream = driver::make_stream(
          fmt::format("{}, branch {}", queueing.stream ? queueing.stream->name : "default",
                      ++branches),
          true);
    }
    branch_ends[handle] = own.stream;
    Task<CommandPtr> issuing = node.work.issue(caller, own);
    const CommandPtr command = co_await issuing;
    ends[handle] = command ? driver::Commands{command} : own.after;
  }
  queueing.is_prepaid = true;
  for (const auto& end : ends)
    queueing.after.insert(queueing.after.end(), end.second.begin(), end.second.end());
  Task<CommandPtr> closing = marker().issue(caller, queueing);
  co_return co_await closing;
}

Work graph_work(const Graph& graph) {
  return make_work(Work::Type::graph, issue_graph, std::make_shared<const Graph>(graph));
}

void create_graph(Caller& caller, Out<Handle> graph) {
  caller.store(graph, caller.runtime.graphs.add({}));
}
void destroy_graph(Caller& caller, Handle graph) { caller.runtime.graphs.remove(graph); }
void destroy_executable(Caller& caller, Handle graph) { caller.runtime.executables.remove(graph); }

void clone_graph(Caller& caller, Out<Handle> clone, Handle original) {
  const Graph& graph = *caller.runtime.graphs.at(original);
  Graph copy;
  std::map<Handle, Handle> twins;
  for (const Handle handle : in_order(graph)) {
    Graph::Node node = graph.nodes.at(handle);
    for (const Handle earlier : std::exchange(node.dependencies, {}))
      node.dependencies.insert(twins[earlier]);
    twins[handle] = caller.runtime.add_node(copy, std::move(node));
  }
  caller.store(clone, caller.runtime.graphs.add(std::move(copy)));
}

void instantiate(Caller& caller, Out<Handle> executable, Handle graph) {
  in_order(*caller.runtime.graphs.at(graph));
  caller.store(executable, caller.runtime.executables.add(*caller.runtime.graphs.at(graph)));
}

// Launches of one graph follow each other, in whichever streams.
Task<CommandPtr> issue_launch_of(Caller& caller, std::shared_ptr<Graph> executable, Work work,
                                 driver::Queueing queueing) {
  if (executable->last_launch) queueing.after.push_back(executable->last_launch);
  const CommandPtr command = co_await work.issue(caller, queueing);
  executable->last_launch = command;
  co_return command;
}

Task<> launch_graph(Caller& caller, Handle handle, Handle stream) {
  const std::shared_ptr<Graph> executable = caller.runtime.executables.at(handle);
  return caller.queue(
      stream, make_work(Work::Type::graph, issue_launch_of, executable, graph_work(*executable)));
}

/// Nodes are paired in the order in which they were made, and keep their handles.
void update_executable(Caller& caller, Handle executable, Handle handle,
                       Out<std::array<Size, 3>> outcome) {
  constexpr Size topology_changed = 2;
  const auto outline = [](const Graph& graph) {
    std::map<Handle, std::size_t> places;
    for (const auto& entry : graph.nodes) places.emplace(entry.first, places.size());
    std::vector<std::pair<Work::Type, std::set<std::size_t>>> nodes;
    for (const auto& entry : graph.nodes) {
      auto& node = nodes.emplace_back(entry.second.work.type, std::set<std::size_t>());
      for (const Handle earlier : entry.second.dependencies) node.second.insert(places[earlier]);
    }
    return nodes;
  };
  Graph& old = *caller.runtime.executables.at(executable);
  const Graph& graph = *caller.runtime.graphs.at(handle);
  const bool is_alike = outline(old) == outline(graph);
  caller.store(outcome, {is_alike ? 0 : topology_changed, 0, 0});
  require(is_alike, Error::graph_exec_update_failure);
  auto next = graph.nodes.begin();
  for (auto& entry : old.nodes) entry.second.work = (next++)->second.work;
}

void add_child_graph(Caller& caller, Out<Handle> node, Handle graph, Address dependencies,
                     Size count, Handle child) {
  caller.add_node(node, graph, dependencies, count, graph_work(*caller.runtime.graphs.at(child)));
}

template <bool RootsOnly>
void get_nodes(Caller& caller, Handle graph, Address list, Out<Size> count) {
  std::vector<Handle> nodes;
  for (const auto& [handle, node] : caller.runtime.graphs.at(graph)->nodes) {
    if (!RootsOnly || node.dependencies.empty()) nodes.push_back(handle);
  }
  const Size room = list != 0 ? caller.load<Size>(count.address) : nodes.size();
  caller.store(count, std::min(room, nodes.size()));
  require(room <= 16 * MiB);
  nodes.resize(room);
  if (list != 0) caller.store_bytes(list, std::as_bytes(std::span(nodes)));
}

const CallRegistration graph_calls{
    {"cudaGraphCreate", create_graph},
    {"cudaGraphClone", clone_graph},
    {"cudaGraphDestroy", destroy_graph},
    {"cudaGraphInstantiate", instantiate},
    {"cudaGraphInstantiateWithFlags", instantiate},
    {"cudaGraphLaunch", launch_graph},
    {"cudaGraphUpload", accept},
    {"cudaGraphExecUpdate", update_executable},
    {"cudaGraphExecDestroy", destroy_executable},
    {"cudaGraphAddChildGraphNode", add_child_graph},
    {"cudaGraphGetNodes", get_nodes<false>},
    {"cudaGraphGetRootNodes", get_nodes<true>},
};

}  // namespace
}  // namespace uvasim::runtime
