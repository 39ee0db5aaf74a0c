#include "tools/teaching/litmus/test.hpp"

namespace uvasim::litmus {

std::optional<bool> Test::asks_about(std::span<const std::optional<Value>> values) const {
  const std::optional<bool> passes = filter.evaluate(values);
  const std::optional<bool> is_met = condition.evaluate(values);
  if (passes == false || is_met == (quantifier == Quantifier::forall)) return false;
  return passes && is_met ? std::optional(true) : std::nullopt;
}

bool in_scope(const Test& test, std::size_t own, Scope scope, std::size_t other) {
  if (scope == Scope::sys || own == other) return true;
  const Place& here = test.threads[own].place;
  const Place& there = test.threads[other].place;
  if (here.is_cpu || there.is_cpu || here.gpu != there.gpu) return false;
  if (scope == Scope::gpu) return true;
  if (here.cluster != there.cluster) return false;
  return here.cta == there.cta || (scope == Scope::cluster && here.cluster);
}

}  // namespace uvasim::litmus
