#include <algorithm>
#include <limits>

#include "sim/ptx/analysis/liveness.hpp"
#include "sim/ptx/timing/machine_op.hpp"

namespace uvasim::ptx {

void append_compacted(const Function& function, const FlowGraph& graph,
                      const std::vector<std::vector<MachineOp>>& blocks, Value value_count,
                      TimingProgram& program) {
  References references(graph.size());
  for (std::uint32_t block = 0; block < graph.size(); ++block) {
    for (const MachineOp& op : blocks[block]) {
      for (const Value value : op.reads) references[block].push_back({value});
      if (op.write) references[block].push_back({*op.write, Reference::Kind::write});
    }
  }
  const Allocation allocation(graph, references, std::vector(value_count, Width::word), {});
  const auto register_of = [&](Value value) {
    return static_cast<simt::TimingRegister>(
        std::min<std::uint32_t>(simt::no_result + 1 + allocation.places[value],
                                std::numeric_limits<simt::TimingRegister>::max()));
  };

  std::vector<simt::TimingOp> ops;
  for (std::uint32_t block = 0; block < graph.size(); ++block) {
    auto op = blocks[block].begin();
    for (std::uint32_t index = 0; index < function.blocks[block].size(); ++index) {
      unsigned shared_lane_bytes = 0;
      simt::AtomicForm form = simt::AtomicForm::plain;
      for (ops.clear(); op != blocks[block].end() && op->instruction == index; ++op) {
        ops.push_back(
            {op->op_class, op->write ? register_of(*op->write) : simt::no_result, {}, op->form});
        std::ranges::transform(op->reads, ops.back().reads.begin(), register_of);
        if (op->op_class != simt::OpClass::shared_memory) continue;
        shared_lane_bytes = function.blocks[block][index].mode.lane_bytes();
        form = op->form;
      }
      program.append(ops, shared_lane_bytes, form);
    }
  }
}

void TimingProgram::append(std::span<const simt::TimingOp> ops, unsigned shared_lane_bytes,
                           simt::AtomicForm shared_form) {
  for (const simt::TimingOp& op : ops) {
    const std::uint32_t highest = std::max(op.write, std::ranges::max(op.reads));
    register_count_ = std::max(register_count_, highest + 1);
    ops_.push_back(op);
  }
  first_op_.push_back(static_cast<std::uint32_t>(ops_.size()));
  shared_lane_bytes_.push_back(static_cast<std::uint8_t>(shared_lane_bytes));
  shared_forms_.push_back(shared_form);
}

}  // namespace uvasim::ptx
