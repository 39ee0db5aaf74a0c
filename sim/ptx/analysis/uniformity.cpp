#include "sim/ptx/analysis/uniformity.hpp"

#include <algorithm>

namespace uvasim::ptx {

Uniformity::Uniformity(const Function& function) : varies_(function.registers.size()) {
  for (const Operand& operand : function.interface) varies_[operand.index] = true;
  function.settle(varies_, [&](const Operation& operation, const Operand& result) {
    const bool is_constant_load =
        operation.effect == Effect::load && operation.mode.space == StateSpace::constant;
    const bool is_pure = operation.effect == Effect::none || is_constant_load;
    return varies_[result.index] || !is_pure || !(operation.is("vote") || holds_for(operation));
  });
}

bool Uniformity::holds_for(const Operation& operation) const {
  return (!operation.guard || holds_for(*operation.guard)) &&
         std::ranges::all_of(operation.sources,
                             [&](const Operand& source) { return holds_for(source); });
}

}  // namespace uvasim::ptx
