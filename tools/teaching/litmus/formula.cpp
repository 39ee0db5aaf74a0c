#include "tools/teaching/litmus/formula.hpp"

namespace uvasim::litmus {
namespace {

std::optional<Value> combine(Operation operation, std::optional<Value> left,
                             std::optional<Value> right) {
  if (left && right) return apply(operation, *left, *right);
  if (operation == Operation::bit_and && (left == 0 || right == 0)) return 0;
  if (operation == Operation::bit_or && (left == 1 || right == 1)) return 1;
  return std::nullopt;
}

}  // namespace

std::optional<bool> Formula::evaluate(std::span<const std::optional<Value>> observed) const {
  std::vector<std::optional<Value>> stack{1};
  for (const Step& step : steps) {
    if (step.kind == Step::Kind::constant) {
      stack.emplace_back(step.value);
    } else if (step.kind == Step::Kind::observed) {
      stack.push_back(observed[static_cast<std::size_t>(step.value)]);
    } else {
      std::optional<Value>& left = stack[stack.size() - 2];
      left = combine(step.operation, left, stack.back());
      stack.pop_back();
    }
  }
  if (!stack.back()) return std::nullopt;
  return *stack.back() != 0;
}

}  // namespace uvasim::litmus
