#pragma once

#include <vector>

#include "sim/ptx/operations/operation.hpp"

namespace uvasim::ptx {

/// Which registers are made only of what a whole warp shares. Lanes that take different paths may
/// still differ in them, so this serves timing alone.
class Uniformity {
 public:
  explicit Uniformity(const Function& function);

  bool holds_for(const Operand& operand) const {
    return operand.is_register() ? !varies_[operand.index] : operand.bank() != Bank::warp;
  }
  /// For its guard and all its sources.
  bool holds_for(const Operation& operation) const;

 private:
  std::vector<bool> varies_;
};

}  // namespace uvasim::ptx
