#include "tools/teaching/litmus/drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace uvasim::litmus {
namespace {

std::size_t first_box(const EventGraph& graph) {
  return std::ranges::count(graph.events, Event::Kind::initial, &Event::kind);
}

std::string label_of(Link link) {
  constexpr std::array labels{
      "program order",  "decides", "atomic with",    "read by", "observed by", "synchronizes with",
      "Fence-SC order", "barrier", "overwritten by", "misses",  "outlasted by"};
  return labels.at(static_cast<std::size_t>(link));
}

std::string describe_event(const Execution& execution, std::size_t index) {
  const EventGraph& graph = *execution.graph;
  const Event& event = graph.events[index];
  const Instruction& instruction = *event.instruction;
  if (event.kind == Event::Kind::arrival || event.kind == Event::Kind::departure) {
    return fmt::format("{} barrier {}", event.kind == Event::Kind::arrival ? "reach" : "leave",
                       instruction.operands[0].constant);
  }
  if (!contains(graph.reads | graph.writes, index)) return instruction.mnemonic;

  std::string how = instruction.mnemonic;
  if (how == "ld" || how == "st") how = "weak";
  if (how.starts_with("ld.") || how.starts_with("st.")) how.erase(0, 3);
  const std::optional<Value> value = execution.value_of(index);
  return fmt::format("{} {}={} {}", event.kind == Event::Kind::read ? 'R' : 'W',
                     graph.test.names[instruction.name].text, value ? std::to_string(*value) : "?",
                     how);
}

}  // namespace

std::string tag_of(const EventGraph& graph, std::size_t event) {
  constexpr std::size_t letters = 26;
  const std::size_t box = event - first_box(graph);
  const std::string letter(1, static_cast<char>('a' + box % letters));
  return box < letters ? letter : letter + std::to_string(box / letters);
}

view::Diagram draw(const Execution& execution, const Orders& orders, std::span<const Edge> cycle) {
  const EventGraph& graph = *execution.graph;
  const std::size_t first = first_box(graph);
  view::Diagram diagram;
  for (const Thread& thread : graph.test.threads) diagram.columns.push_back(thread.column.front());
  for (std::size_t event = first; event < graph.events.size(); ++event) {
    diagram.boxes.push_back(
        {graph.events[event].thread, tag_of(graph, event), describe_event(execution, event)});
  }

  Relation drawn;
  for (const Edge& edge : cycle) {
    diagram.arrows.push_back({edge.from - first, edge.to - first, label_of(edge.link), true});
    drawn.add(edge.from, edge.to);
  }
  const auto add_arrows = [&](Link link, const Relation& pairs) {
    const Relation fresh = pairs - drawn - graph.program_order;
    for (const std::size_t from : Members{fresh.sources()}) {
      for (const std::size_t to : Members{fresh.after(from)}) {
        if (from < first || to < first) continue;
        diagram.arrows.push_back({from - first, to - first, label_of(link)});
      }
    }
    drawn |= fresh;
  };
  add_arrows(Link::reads_from, orders.reads_from);
  add_arrows(Link::coherence, orders.coherence - orders.coherence.then(orders.coherence));
  return diagram;
}

}  // namespace uvasim::litmus
