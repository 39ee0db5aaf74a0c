#include "tools/teaching/litmus/event_graph.hpp"

#include <fmt/format.h>

#include <set>

#include "tools/teaching/litmus/budget.hpp"

namespace uvasim::litmus {
namespace {

bool is_strong(const Event& event) { return event.instruction->ordering != Ordering::weak; }

bool has_ordering(const Event& event, Ordering half) {
  const Ordering ordering = event.instruction->ordering;
  return ordering == half || ordering == Ordering::acq_rel || ordering == Ordering::sc;
}

}  // namespace

EventGraph::EventGraph(const Test& of, std::span<const Path* const> paths)
    : test(of), observed_terms(of.observed.size()) {
  add_initial_writes(paths);
  std::size_t size = events.size();
  for (const Path* path : paths) size += path->events.size();
  if (size > most_events) {
    throw TooLarge(
        fmt::format("an execution has {} reads, writes, fences and barriers, and the "
                    "limit is {}",
                    size, most_events));
  }
  for (std::size_t thread = 0; thread < paths.size(); ++thread) add_path(thread, *paths[thread]);

  for (std::size_t index = 0; index < size; ++index) {
    const Event::Kind kind = events[index].kind;
    if (kind == Event::Kind::read) reads |= only(index);
    if (kind == Event::Kind::write || kind == Event::Kind::initial) writes |= only(index);
    if (kind == Event::Kind::arrival) arrivals |= only(index);
    if (kind == Event::Kind::proxy_fence) proxy_fences |= only(index);
  }
  for (std::size_t from = 0; from < size; ++from) {
    for (std::size_t to = 0; to < size; ++to) relate(from, to);
  }
}

void EventGraph::add_initial_writes(std::span<const Path* const> paths) {
  std::set<std::size_t> locations;
  for (const Observed& observed : test.observed) {
    if (!observed.thread) locations.insert(observed.index);
  }
  for (const Path* path : paths) {
    for (const Event& event : path->events) {
      const bool is_access = event.kind == Event::Kind::read || event.kind == Event::Kind::write;
      if (is_access) locations.insert(event.location);
    }
  }
  for (const std::size_t location : locations) {
    events.push_back({.location = location, .value = terms.size()});
    terms.push_back({.constant = test.names[location].initial});
  }
}

void EventGraph::add_path(std::size_t thread, const Path& path) {
  const std::size_t first_event = events.size() % most_events;  // no shift by 64 for an idle thread
  const std::size_t first_term = terms.size();
  for (Term term : path.terms) {
    term.left += first_term;
    term.right += first_term;
    term.reads <<= first_event;
    terms.push_back(term);
  }
  for (Event event : path.events) {
    event.value += first_term;
    event.quorum += first_term;
    event.depends_on <<= first_event;
    events.push_back(event);
  }
  for (const Guard& guard : path.guards) guards.push_back({guard.term + first_term, guard.is_true});
  for (std::size_t index = 0; index < test.observed.size(); ++index) {
    const Observed& observed = test.observed[index];
    if (observed.thread != thread) continue;
    observed_terms[index] = path.registers[observed.index] + first_term;
  }
}

void EventGraph::relate(std::size_t from, std::size_t to) {
  const Event& a = events[from];
  const Event& b = events[to];
  const bool are_accesses = contains(reads | writes, from) && contains(reads | writes, to);
  if (are_accesses && a.location == b.location) {
    same_location.add(from, to);
    if (contains(writes, from) && contains(writes, to)) {
      write_pairs.add(from, to);
      if (a.instruction == nullptr && from != to) initial_first.add(from, to);
    }
  }
  if (a.instruction == nullptr || b.instruction == nullptr) return;

  const Instruction& first = *a.instruction;
  const Instruction& second = *b.instruction;
  if (are_accesses && first.proxy == Proxy::generic) generic |= only(from);
  if (are_accesses && test.names[first.name].address == test.names[second.name].address) {
    same_address.add(from, to);
  }
  if (first.proxy == second.proxy && in_scope(test, a.thread, Scope::cta, b.thread)) {
    same_block_and_proxy.add(from, to);
  }
  if (a.thread == b.thread && from < to) program_order.add(from, to);
  if (contains(b.depends_on, from)) dependency.add(from, to);
  const bool ends_atomic = b.kind == Event::Kind::write && second.kind != Instruction::Kind::store;
  if (to == from + 1 && ends_atomic) atomic.add(from, to);

  if (from != to && first.proxy == second.proxy && (!are_accesses || same_address.has(from, to)) &&
      (a.thread == b.thread || (reaches(from, to) && reaches(to, from)))) {
    morally_strong.add(from, to);
    if (first.ordering == Ordering::sc && second.ordering == Ordering::sc) {
      fence_pairs.add(from, to);
    }
  }
  if (a.thread == b.thread && from <= to) relate_patterns(from, to);
}

void EventGraph::relate_patterns(std::size_t from, std::size_t to) {
  const Event& a = events[from];
  const Event& b = events[to];
  const bool overlap = same_address.has(from, to);
  if (b.kind == Event::Kind::write && is_strong(b) && has_ordering(a, Ordering::release) &&
      (a.kind == Event::Kind::fence || (a.kind == Event::Kind::write && overlap))) {
    release.add(from, to);
  }
  // A reduction's read starts no pattern, unless the reduction itself is marked as acquiring.
  const bool is_reduction = a.instruction->kind == Instruction::Kind::reduction;
  if (a.kind == Event::Kind::read && is_strong(a) && (!is_reduction || from == to) &&
      has_ordering(b, Ordering::acquire) &&
      (b.kind == Event::Kind::fence || (b.kind == Event::Kind::read && overlap))) {
    acquire.add(from, to);
  }
}

EventSet EventGraph::writes_to(std::size_t location) const {
  for (const std::size_t write : Members{writes}) {
    if (events[write].location == location) return write_pairs.after(write);
  }
  return 0;
}

bool EventGraph::reaches(std::size_t event, std::size_t other) const {
  const Event& own = events[event];
  return is_strong(own) && in_scope(test, own.thread, own.instruction->scope, events[other].thread);
}

}  // namespace uvasim::litmus
