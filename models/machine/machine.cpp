#include "models/machine/machine.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/base/lookup.hpp"

namespace uvasim {

Machine::Machine(Environment& environment, const scenario::Platform& platform,
                 const MachineSettings& settings, std::size_t threads)
    : environment_(environment),
      platform_(platform),
      settings_(settings),
      cpu_node_(only(NodeType::cpu)),
      root_node_(only(NodeType::root_complex)),
      cpu_(context_of(cpu_node_).name().c_str(), context_of(cpu_node_), settings.cpu, threads),
      root_(context_of(root_node_).name().c_str(), context_of(root_node_),
            {root_port_count(), static_cast<pcie::Router::Port>(settings.socket_links.size()),
             static_cast<pcie::Router::Port>(settings.socket_links.size())},
            settings.root),
      iommu_(context_of(only(NodeType::iommu)).name().c_str(), context_of(only(NodeType::iommu)),
             settings.iommu, cpu_.memory.table_frames, devices_below(root_node_)) {
  root_.to_iommu().bind(iommu_.in);
  iommu_.out.bind(root_.from_iommu());
  iommu_.tables.out.bind(cpu_.table_reads);
  root_.to_memory().bind(cpu_.memory.bus);
  cpu_.bus.out.bind(root_.from_cpu());

  PhysicalAddress next_bar{driver::first_bar_address};
  const auto place = [&](NodeIndex node, std::uint64_t memory_size) {
    bars_[node] = {next_bar, MemorySystem::span_of(memory_size)};
    next_bar = next_bar + round_up(bars_[node].bytes, GiB);
  };
  for (const NodeIndex node : platform.devices())
    place(node, settings.devices.at(node).memory_size);
  for (const auto& [node, each] : settings.expanders) place(node, each.memory.size);
  std::map<NodeIndex, Expander*> on_pcie;
  for (const auto& [node, each] : settings.expanders) {
    Expander& expander = *expanders_.emplace_back(std::make_unique<Expander>(
        context_of(node).name().c_str(), context_of(node), each, bars_[node].address));
    platform.nodes[node].is_socket() ? add_socket(node, expander) : void(on_pcie[node] = &expander);
  }

  for (const auto& [node, each] : settings.switches) {
    const bool redirects = each.acs_redirect || (iommu_.translates() && !each.direct_translated);
    switches_[node] =
        std::make_unique<pcie::Switch>(context_of(node).name().c_str(), environment.events,
                                       linked_children_of(node).size(), redirects);
  }
  for (const auto& [node, each] : switches_) {
    connect_to_parent(node, each->to_parent(), each->from_parent());
  }
  for (const NodeIndex node : platform.devices()) {
    const Attachment attachment = attach(node);
    devices_[node] = settings.devices.at(node).make(context_of(node), attachment);
    connect_to_parent(node, devices_[node]->bus.out(0), devices_[node]->in(0));
  }
  for (const auto& [node, expander] : on_pcie) {
    route_to(node);
    connect_to_parent(node, expander->to_host.out, expander->memory.bus);
  }

  std::size_t next_root_port = linked_children_of(root_node_).size();
  for (std::size_t index = 0; index < platform.links.size(); ++index) {
    connect_direct_link(index, next_root_port);
  }
}

void Machine::add_socket(NodeIndex node, Expander& memory) {
  const auto side = static_cast<pcie::Router::Port>(sockets_.size());
  const Socket::Twin twin{context_of(root_node_), settings_.root, context_of(only(NodeType::iommu)),
                          settings_.iommu};
  sockets_[node] =
      std::make_unique<Socket>(twin, memory, linked_children_of(node).size(), devices_below(node));
  const pcie::LinkSettings& settings = settings_.socket_links.at(node);
  pcie::Link& link = add_link(
      {memory.node_name, fmt::format("{} to {}", format_bandwidth(*settings.rate), cpu_.node_name)},
      context_of(node) / "link", settings, Time::zero(), Time::zero());
  sockets_[node]->root.to_memory().bind(link.upstream.in);
  link.upstream.out.bind(root_.from_side(side));
  root_.to_side(side).bind(link.downstream.in);
  link.downstream.out.bind(sockets_[node]->root.from_cpu());
  for (const auto& [other, bar] : bars_) {
    if (other == node || root_above(other) == node)
      root_.beside.add(bar.address.value, bar.bytes, side);
  }
}

scenario::NodeIndex Machine::root_above(NodeIndex node) const {
  return platform_.socket_above(node).value_or(root_node_);
}

std::size_t Machine::devices_below(NodeIndex root) const {
  return static_cast<std::size_t>(
      std::ranges::count(platform_.devices(), root, std::bind_front(&Machine::root_above, this)));
}

void Machine::route_to(NodeIndex node) {
  const Extent bar = bars_.at(node);
  const std::vector<NodeIndex> route = platform_.route(root_above(node), node);
  for (std::size_t hop = 1; hop < route.size(); ++hop) {
    router_of(route[hop - 1]).bars.add(bar.address.value, bar.bytes, port_of(route[hop]));
  }
}

Attachment Machine::attach(NodeIndex device) {
  const Extent bar = bars_.at(device);
  pcie::LinkSettings link = settings_.link_of(device);
  const NodeIndex root = root_above(device);
  for (const NodeIndex hop : platform_.route(root, device)) {
    if (hop != root) link = link.limited_by(settings_.link_of(hop));
  }
  const auto socket = sockets_.find(root);
  Iommu& iommu = socket != sockets_.end() ? socket->second->iommu : iommu_;
  Attachment attachment{static_cast<RequesterId>(devices_.size()), bar.address, {{"PCIe", link}}};
  if (socket != sockets_.end()) attachment.socket = 1 + std::distance(sockets_.begin(), socket);
  iommu.add_device(platform_.nodes[device].name, attachment.requester);
  attachment.host_memory = cpu_.memory.extent();
  attachment.host_tables = iommu.tables_for(attachment.requester);
  add_direct_links(device, attachment);
  if (!attachment.is_coherent) route_to(device);
  attachment.uses_ats =
      iommu_.translates() && (settings_.devices.at(device).settings.ats || attachment.is_coherent);
  return attachment;
}

void Machine::add_direct_links(NodeIndex device, Attachment& attachment) const {
  for (std::size_t index = 0; index < platform_.links.size(); ++index) {
    const scenario::DirectLink& link = platform_.links[index];
    if (!is_among(device, link.between)) continue;
    for (const NodeIndex member : link.between) {
      if (member == cpu_node_) {
        attachment.host_link = attachment.links.size();
        attachment.is_coherent = settings_.links[index].coherent;
      } else if (member != device) {
        attachment.peers.add(bars_.at(member).address.value, bars_.at(member).bytes,
                             attachment.links.size());
      }
    }
    attachment.links.push_back({link.name, settings_.links[index].hop(1)});
  }
}

void Machine::connect_to_parent(NodeIndex node, BusInitiator& requests_up,
                                BusTarget& requests_down) {
  const NodeIndex parent = *platform_.nodes[node].parent;
  const pcie::LinkSettings& settings = settings_.link_of(node);
  const std::string description = fmt::format("PCIe gen {} x{} to {}", settings.gen, settings.lanes,
                                              platform_.nodes[parent].name);
  pcie::Link& link = add_link({platform_.nodes[node].name, description}, context_of(node) / "link",
                              settings, end_at(parent), end_at(node));
  requests_up.bind(link.upstream.in);
  link.downstream.out.bind(requests_down);
  router_of(parent).attach(port_of(node), link);
}

// A link to the CPU ends at the root complex, and so in front of the IOMMU. One between devices is
// a hop from each to a fabric in the middle.
void Machine::connect_direct_link(std::size_t index, std::size_t& next_root_port) {
  const scenario::DirectLink& direct = platform_.links[index];
  const pcie::DirectLinkSettings& settings = settings_.links[index];
  const bool to_cpu = is_among(cpu_node_, direct.between);
  const auto members = static_cast<pcie::Router::Port>(direct.between.size());
  if (!to_cpu) {
    fabrics_.push_back(
        std::make_unique<pcie::Fabric>(direct.name.c_str(), environment_.events, members));
  }
  for (pcie::Router::Port member = 0; member < members; ++member) {
    const NodeIndex node = direct.between[member];
    if (node == cpu_node_) continue;
    Device& device = *devices_.at(node);
    const Context context = Context(environment_, direct.name) / device.node_name;
    const std::string description = fmt::format("{}{}", format_bandwidth(settings.bandwidth),
                                                to_cpu ? " to " + cpu_.node_name : "");
    pcie::Link& link =
        add_link({context.name(), description}, context, settings.hop(to_cpu ? 1 : 2),
                 to_cpu ? end_at(root_node_) : Time::zero(), Time::zero());

    const auto& ways = device.attachment.links;
    const auto way = static_cast<std::size_t>(
        std::find_if(ways.begin() + 1, ways.end(),
                     [&](const auto& each) { return each.name == direct.name; }) -
        ways.begin());
    device.bus.out(way).bind(link.upstream.in);
    link.downstream.out.bind(device.in(way));
    if (to_cpu) {
      if (device.bus.cache() != nullptr) {
        cpu_.caches.devices.push_back(device.attachment.requester);
        root_.ports.caches[device.attachment.requester] = next_root_port;
      }
      if (settings.coherent)  // so the CPU reaches the device's memory this way too
        root_.ports.bars.add(bars_.at(node).address.value, bars_.at(node).bytes, next_root_port);
      root_.ports.attach(next_root_port++, link);
    } else {
      fabrics_.back()->attach(member, link);
      fabrics_.back()->bars.add(bars_.at(node).address.value, bars_.at(node).bytes, member);
    }
  }
}

pcie::Link& Machine::add_link(NamedLink named, const Context& context,
                              const pcie::LinkSettings& settings, const pcie::LinkEnd& parent,
                              const pcie::LinkEnd& child) {
  named.link = std::make_unique<pcie::Link>(sc_core::sc_gen_unique_name("uvasim:link"), context,
                                            settings, parent, child);
  return *links_.emplace_back(std::move(named)).link;
}

driver::Hardware Machine::hardware() {
  driver::Hardware hardware{cpu_, {&iommu_}};
  for (const auto& entry : sockets_) hardware.iommus.push_back(&entry.second->iommu);
  for (const auto& entry : devices_) hardware.devices.push_back(entry.second.get());
  for (const auto& expander : expanders_) hardware.expanders.push_back(expander.get());
  return hardware;
}

std::vector<LinkUse> Machine::link_use() const {
  std::vector<LinkUse> uses;
  for (const auto& [name, description, link] : links_) {
    uses.push_back({name, description, link->upstream.payload_bytes(),
                    link->downstream.payload_bytes(), link->upstream.busy(),
                    link->downstream.busy()});
  }
  return uses;
}

double Machine::share_of_kernels_done() const {
  double done = 0;
  for (const auto& entry : devices_) {
    if (const Kernels* kernels = entry.second->kernels()) done += kernels->share_done();
  }
  return done;
}

std::string Machine::describe_progress() const {
  for (const auto& entry : devices_) {
    std::string progress = entry.second->describe_progress();
    if (!progress.empty()) return progress;
  }
  return "";
}

Context Machine::context_of(NodeIndex node) const {
  return {environment_, platform_.nodes[node].name};
}

std::vector<scenario::NodeIndex> Machine::linked_children_of(NodeIndex node) const {
  std::vector<NodeIndex> children = platform_.children_of(node);
  std::erase_if(children, [this](NodeIndex child) {
    return platform_.nodes[child].type == NodeType::iommu || platform_.nodes[child].is_socket();
  });
  return children;
}

std::size_t Machine::port_of(NodeIndex node) const {
  const std::vector<NodeIndex> siblings = linked_children_of(*platform_.nodes[node].parent);
  return static_cast<std::size_t>(std::ranges::find(siblings, node) - siblings.begin());
}

pcie::Switch& Machine::router_of(NodeIndex node) {
  if (sockets_.contains(node)) return sockets_.at(node)->root.ports;
  return node == root_node_ ? root_.ports : *switches_.at(node);
}

pcie::LinkEnd Machine::end_at(NodeIndex node) const {
  if (node == root_node_ || sockets_.contains(node))
    return {settings_.root.latency, context_of(node)};
  const auto* own = find_in(settings_.switches, node);
  return {own != nullptr ? own->latency : Time::zero(), context_of(node)};
}

std::size_t Machine::root_port_count() const {
  const auto direct = std::ranges::count_if(
      platform_.links, [this](const auto& link) { return is_among(cpu_node_, link.between); });
  return linked_children_of(root_node_).size() + static_cast<std::size_t>(direct);
}

}  // namespace uvasim
