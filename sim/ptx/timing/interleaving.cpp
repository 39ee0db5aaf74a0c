#include <algorithm>
#include <array>
#include <span>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "sim/ptx/assembler.hpp"
#include "sim/ptx/timing/machine_op.hpp"

namespace uvasim::ptx {
namespace {

using simt::OpClass;

const simt::OpTiming& timing_of(const MachineOp& op, const simt::OpTimings& timings) {
  return timings[static_cast<std::size_t>(op.op_class)];
}

bool is_anchored(const MachineOp& op) {
  return op.op_class == OpClass::shared_memory || op.op_class == OpClass::event;
}

struct Step {
  std::vector<std::pair<std::size_t, unsigned>> dependants;  // each with its delay
  unsigned blockers = 0;
  unsigned height = 0;  // the longest chain of delays from here to the end
  unsigned ready_at = 0;
  bool is_issued = false;
};

std::vector<Step> find_steps(std::span<const MachineOp> region, const simt::OpTimings& timings) {
  struct History {
    std::optional<std::size_t> writer;
    std::vector<std::size_t> readers;
  };
  std::vector<Step> steps(region.size());
  std::unordered_map<Value, History> values;
  std::optional<std::size_t> last_anchored;
  for (std::size_t index = 0; index < region.size(); ++index) {
    const MachineOp& op = region[index];
    const auto follow = [&](std::optional<std::size_t> earlier, bool needs_result) {
      if (!earlier || earlier == index) return;
      const unsigned delay = needs_result ? timing_of(region[*earlier], timings).latency : 0;
      steps[*earlier].dependants.emplace_back(index, delay);
      ++steps[index].blockers;
    };
    for (const Value value : op.reads) {
      follow(values[value].writer, true);
      values[value].readers.push_back(index);
    }
    if (op.write) {
      const History history = std::exchange(values[*op.write], {index, {}});
      follow(history.writer, false);
      for (const std::size_t reader : history.readers) follow(reader, false);
    }
    if (is_anchored(op)) follow(std::exchange(last_anchored, index), false);
  }
  for (std::size_t index = region.size(); index-- > 0;) {
    Step& step = steps[index];
    step.height = region[index].write ? timing_of(region[index], timings).latency : 0;
    for (const auto& [later, delay] : step.dependants) {
      step.height = std::max(step.height, delay + steps[later].height);
    }
  }
  return steps;
}

/// Issues what can start first, and of those the longest chain.
void interleave_region(std::span<MachineOp> region, const simt::OpTimings& timings,
                       std::vector<MachineOp>& issued) {
  std::vector<Step> steps = find_steps(region, timings);
  std::array<unsigned, simt::op_class_count> pipe_free{};
  const auto pipe_of = [&](std::size_t index) -> unsigned& {
    return pipe_free[static_cast<std::size_t>(region[index].op_class)];
  };
  unsigned now = 0;
  for (std::size_t oldest = 0; oldest < region.size();) {
    const auto rank = [&](std::size_t index) {
      return std::tuple(std::max({now, steps[index].ready_at, pipe_of(index)}),
                        ~steps[index].height);
    };
    std::size_t best = oldest;
    for (std::size_t index = oldest;
         index < std::min(region.size(), oldest + assembler::overtaking_reach); ++index) {
      if (!steps[index].is_issued && steps[index].blockers == 0 && rank(index) < rank(best))
        best = index;
    }

    MachineOp& op = region[best];
    now = std::get<0>(rank(best));
    pipe_of(best) = now + timing_of(op, timings).interval;
    for (const auto& [later, delay] : steps[best].dependants) {
      steps[later].ready_at = std::max(steps[later].ready_at, now + delay);
      --steps[later].blockers;
    }
    if (op.op_class != OpClass::join) ++now;
    if (!is_anchored(op)) op.instruction = region[oldest].instruction;
    issued.push_back(op);
    steps[best].is_issued = true;
    while (oldest < region.size() && steps[oldest].is_issued) ++oldest;
  }
}

}  // namespace

void interleave(std::vector<MachineOp>& block, const simt::OpTimings& timings) {
  if (block.empty()) return;
  // Nothing could issue after an anchored operation of the last instruction.
  const std::uint32_t last = block.back().instruction;
  const auto stays = [&](const MachineOp& op) {
    return op.is_pinned || op.op_class == OpClass::branch ||
           (is_anchored(op) && op.instruction == last);
  };
  std::vector<MachineOp> issued;
  issued.reserve(block.size());
  for (auto first = block.begin(); first != block.end();) {
    const auto end = std::max(std::find_if(first, block.end(), stays), first + 1);
    interleave_region({first, end}, timings, issued);
    first = end;
  }

  // What was overtaken by an anchored operation goes with the instruction after that one's.
  std::uint32_t earliest = 0;
  for (MachineOp& op : issued) {
    if (!is_anchored(op)) op.instruction = std::max(op.instruction, earliest);
    earliest = std::min(op.instruction + (op.op_class == OpClass::event ? 1 : 0), last);
  }
  block = std::move(issued);
}

}  // namespace uvasim::ptx
