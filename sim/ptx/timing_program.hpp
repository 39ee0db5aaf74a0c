#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/ptx/simt/timing_op.hpp"

namespace uvasim::ptx {

/// The operations that the chip would issue for each of a kernel's instructions. An event
/// instruction has one OpClass::event operation, its last; an access to shared memory that
/// Warp::run carries out has one OpClass::shared_memory operation, or two if it is retried. Others
/// may stand with a neighbouring instruction.
class TimingProgram {
 public:
  /// For the instructions [begin, end) of a Run.
  std::span<const simt::TimingOp> ops(std::uint32_t begin, std::uint32_t end) const {
    return {ops_.data() + first_op_[begin], ops_.data() + first_op_[end]};
  }
  /// The size of a warp's scoreboard, simt::no_source and simt::no_result included.
  std::uint32_t register_count() const { return register_count_; }
  /// What each lane moves in a shared access. Loads that the assembler would merge are already
  /// one instruction, so this is never zero for one.
  unsigned shared_lane_bytes(std::uint32_t instruction) const {
    return shared_lane_bytes_[instruction];
  }
  simt::AtomicForm shared_form(std::uint32_t instruction) const {
    return shared_forms_[instruction];
  }

  /// Adds the next instruction.
  void append(std::span<const simt::TimingOp> ops, unsigned shared_lane_bytes,
              simt::AtomicForm shared_form);

 private:
  std::vector<simt::TimingOp> ops_;
  std::vector<std::uint32_t> first_op_{0};
  std::vector<std::uint8_t> shared_lane_bytes_;
  std::vector<simt::AtomicForm> shared_forms_;
  std::uint32_t register_count_ = simt::no_result + 1;
};

}  // namespace uvasim::ptx
