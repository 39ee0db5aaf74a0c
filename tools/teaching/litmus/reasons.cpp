#include "tools/teaching/litmus/reasons.hpp"

#include <fmt/format.h>

#include <set>

#include "sim/base/text.hpp"
#include "tools/teaching/litmus/drawing.hpp"
#include "tools/teaching/litmus/mnemonic.hpp"

namespace uvasim::litmus {
namespace {

constexpr std::size_t most_remarks = 6;
constexpr std::string_view legend =
    "R is a read and W a write. A read misses a write if it returns an older value.";

std::string_view statement_of(Rule rule) {
  switch (rule) {
    case Rule::deadlock: return "The threads would wait for each other at their barriers for ever.";
    case Rule::no_thin_air:
      return "It breaks No Thin Air: each write on the marked cycle needs a value that comes from "
             "that write itself.";
    case Rule::acyclic_causality:
      return "It breaks Causality: on the marked cycle, a thread acquires a release that comes "
             "after that very acquire.";
    case Rule::coherence:
      return "It breaks Coherence: writes to a location take effect in causality order, so on the "
             "marked cycle a write would follow itself.";
    case Rule::final_value:
      return "It breaks Coherence: the write that should give the final value precedes another.";
    case Rule::causality:
      return "It breaks Causality: the marked arrows order one access before another, and the "
             "last of them contradicts that order.";
    case Rule::atomicity:
      return "It breaks Atomicity: a morally strong write comes between the read and the write of "
             "an atomic operation.";
    default:
      return "It breaks Sequential Consistency Per Location: the marked accesses are morally "
             "strong and to one location, so they cannot form a cycle.";
  }
}

/// Of two events that are not morally strong.
std::string why_not_strong(const EventGraph& graph, std::size_t a, std::size_t b) {
  const Event& first = graph.events[a];
  const Event& second = graph.events[b];
  if (first.instruction->proxy != second.instruction->proxy) return "they use different proxies";
  if (graph.same_location.has(a, b) && !graph.same_address.has(a, b)) return "they use aliases";
  const std::size_t narrow = graph.reaches(a, b) ? b : a;
  const Instruction& instruction = *graph.events[narrow].instruction;
  if (instruction.ordering == Ordering::weak) return tag_of(graph, narrow) + " is weak";
  return fmt::format("the scope .{} of {} leaves out {}", name_of(instruction.scope),
                     tag_of(graph, narrow),
                     graph.test.threads[(narrow == a ? second : first).thread].name);
}

/// Why a write that another thread reads does not order the two threads.
std::optional<std::string> why_no_synchronization(const EventGraph& graph, const Orders& orders,
                                                  std::size_t write, std::size_t read) {
  if (!graph.morally_strong.has(write, read)) return why_not_strong(graph, write, read);
  const EventSet releases = graph.release.inverse().after(write);
  const EventSet acquires = graph.acquire.after(read);
  if ((orders.release_acquire.after_any(releases) & acquires) != 0) return std::nullopt;
  if (releases != 0 && acquires != 0) {
    return why_not_strong(graph, first_of(releases), first_of(acquires));
  }
  std::vector<std::string> missing;
  if (releases == 0) missing.push_back("nothing releases at or before " + tag_of(graph, write));
  if (acquires == 0) missing.push_back("nothing acquires at or after " + tag_of(graph, read));
  return list_of(missing);
}

/// What is missing for PTX to forbid the cycle too.
std::vector<std::string> gaps_in(const EventGraph& graph, const Orders& orders,
                                 const std::vector<Edge>& cycle) {
  std::vector<std::string> gaps;
  std::size_t unseen_links = 0;
  for (const Edge& edge : cycle) {
    const bool is_between_threads = graph.events[edge.from].thread != graph.events[edge.to].thread;
    if (edge.link == Link::reads_before || edge.link == Link::coherence) ++unseen_links;
    if (edge.link != Link::reads_from || !is_between_threads) continue;
    if (const auto why = why_no_synchronization(graph, orders, edge.from, edge.to)) {
      gaps.push_back(fmt::format("{} reads {} without synchronizing: {}.", tag_of(graph, edge.to),
                                 tag_of(graph, edge.from), *why));
    }
  }
  if (unseen_links > 1 && cycle.back().link != Link::atomic) {
    gaps.emplace_back(
        "Release and acquire order only threads that read from each other. The rest "
        "takes a fence.sc in each, with scopes that include one another.");
  }
  return gaps;
}

std::vector<std::string> races_in(const EventGraph& graph, const Orders& orders) {
  const Relation unordered =
      graph.same_location - graph.morally_strong - orders.causality - orders.causality.inverse();
  const EventSet accesses = graph.same_address.sources();
  std::vector<std::string> races;
  std::set<std::pair<const Instruction*, const Instruction*>> told;
  for (const std::size_t a : Members{accesses}) {
    for (const std::size_t b : Members{unordered.after(a) & accesses}) {
      if (b <= a || (!contains(graph.writes, a) && !contains(graph.writes, b))) continue;
      if (!told.emplace(graph.events[a].instruction, graph.events[b].instruction).second) continue;
      races.push_back(fmt::format("{} and {} race: nothing orders them, and {}.", tag_of(graph, a),
                                  tag_of(graph, b), why_not_strong(graph, a, b)));
    }
  }
  return races;
}

/// "the outcome P1:r0=1, x=2".
std::string outcome_of(const Execution& execution) {
  const std::vector<Observed>& observed = execution.graph->test.observed;
  const Values values = execution.outcome();
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (values[index]) parts.push_back(fmt::format("{}={}", observed[index].text, *values[index]));
  }
  if (parts.empty() || parts.size() < values.size()) return "such an outcome";
  return fmt::format("the outcome {}", fmt::join(parts, ", "));
}

std::string assumptions_of(const Refutation::Case& each) {
  const EventGraph& graph = *each.execution.graph;
  std::vector<std::string> parts;
  for (const auto& [first, second] : each.assumed) {
    parts.push_back(fmt::format("{} precedes {} in {} order", tag_of(graph, first),
                                tag_of(graph, second),
                                contains(graph.writes, first) ? "coherence" : "Fence-SC"));
  }
  return parts.empty() ? "" : fmt::format("Suppose that {}. ", list_of(parts));
}

}  // namespace

view::Section why_allowed(const Execution& example) {
  const EventGraph& graph = *example.graph;
  const Orders orders(example, Model::ptx);
  Execution as_ordered = example;
  as_ordered.write_order = orders.coherence;
  const Orders sequential(as_ordered, Model::sequential);
  const auto violation = first_violation(as_ordered, sequential, Model::sequential);
  const auto cycle = violation ? cycle_of(as_ordered, sequential, *violation) : std::vector<Edge>();

  view::Section section{"Why it is allowed"};
  section.say(
      fmt::format("This execution gives {}, and breaks no rule of PTX. {}{}", outcome_of(example),
                  violation ? "It is no interleaving, because of the marked cycle. " : "", legend));
  section.blocks.emplace_back(draw(example, orders, cycle));

  std::vector<std::string> remarks = gaps_in(graph, orders, cycle);
  for (std::string& race : races_in(graph, orders)) remarks.push_back(std::move(race));
  if (remarks.size() > most_remarks) remarks.resize(most_remarks);
  if (!remarks.empty()) {
    section.say(fmt::format("{}", fmt::join(remarks, " ")));
  }
  return section;
}

view::Section why_forbidden(const Refutation& refutation) {
  view::Section section{"Why it is forbidden"};
  if (refutation.cases.empty()) {
    section.say(
        refutation.is_unfinished
            ? "There are too many executions to pick one to draw; --effort allows a longer search."
            : "No rule is needed. Whichever writes the reads return, the threads do not finish "
              "with such an outcome.");
    return section;
  }
  section.say(fmt::format(
      "Here is what {} would take. {}{}", outcome_of(refutation.cases.front().execution),
      refutation.has_other_ways ? "Every other candidate breaks a rule too. " : "", legend));
  for (const Refutation::Case& each : refutation.cases) {
    section.say(assumptions_of(each) + std::string(statement_of(each.rule)));
    section.blocks.emplace_back(
        draw(each.execution, Orders(each.execution, Model::ptx), each.cycle));
  }
  if (refutation.has_more_cases)
    section.say("The remaining orders of writes and fences fail likewise.");
  return section;
}

}  // namespace uvasim::litmus
