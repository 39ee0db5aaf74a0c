#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "sim/ptx/analysis/liveness.hpp"
#include "sim/ptx/analysis/memory_order.hpp"
#include "sim/ptx/analysis/passes.hpp"
#include "sim/ptx/analysis/usage.hpp"
#include "sim/ptx/assembler.hpp"
#include "sim/ptx/operations/mnemonic.hpp"

namespace uvasim::ptx {
namespace {

constexpr std::size_t longest_with_moves = 1024;  // the renaming is quadratic

const Operation* only_writer_in(const BasicBlock& block, const Operand& operand) {
  const Operation* found = nullptr;
  for (const Operation& operation : block) {
    for (const Operand& result : operation.results) {
      if (!operand.is_register() || result.index != operand.index) continue;
      if (found != nullptr || operation.guard) return nullptr;
      found = &operation;
    }
  }
  return found;
}

bool is_written_in(const BasicBlock& block, const Operand& operand) {
  return operand.is_register() && std::ranges::any_of(block, [&](const Operation& operation) {
           return std::ranges::count(operation.results, operand.index, &Operand::index) != 0;
         });
}

/// The add, if all that the loop does to the register is to add a constant.
const Operation* stepper_of(const BasicBlock& loop, const Operand& operand) {
  const Operation* add = only_writer_in(loop, operand);
  const bool steps = add != nullptr && is_plain_add(*add) && add->sources[1].is_immediate() &&
                     add->sources[0] == add->results[0];
  return steps ? add : nullptr;
}

/// The loop goes on at least while `counter`, after its step, has not reached `bound`.
struct LoopCount {
  const Operation* test;
  Operand counter;
  Operand bound;
  std::int64_t step;
  std::string type;
};

std::optional<LoopCount> count_of(const BasicBlock& loop) {
  const Operand& guard = *loop.back().guard;
  const Operation* test = only_writer_in(loop, guard);
  if (test == nullptr || !test->is("setp") || test->sources.size() != 2 ||
      test->results.size() != 1 || is_float(test->mode.type) || bytes_of(test->mode.type) < 4) {
    return std::nullopt;
  }
  const std::size_t side = is_written_in(loop, test->sources[1]) ? 1 : 0;
  const Operand& bound = test->sources[1 - side];
  const Operation* add = stepper_of(loop, test->sources[side]);
  if (add == nullptr || add > test || is_written_in(loop, bound)) return std::nullopt;

  const bool wide = bytes_of(test->mode.type) == 8;
  const std::uint64_t raw = add->sources[1].value;
  const std::int64_t step = wide ? static_cast<std::int64_t>(raw) : static_cast<std::int32_t>(raw);
  if (step == 0 || step > 1 << 24 || step < -(1 << 24)) return std::nullopt;
  const bool rises = (step > 0) != (side == 1);
  const bool below = test->has("lt") || test->has("le");
  const bool above = test->has("gt") || test->has("ge");
  const bool until_equal = test->has(guard.negated ? "eq" : "ne");
  // The assembler must be sure that the counter will not step over its bound.
  const bool fits = until_equal ? step == 1 || step == -1 || bound.is_immediate()
                                : (rises != guard.negated ? below : above);
  if (!fits) return std::nullopt;
  const bool has_sign = until_equal || is_signed(test->mode.type);
  return LoopCount{test, test->sources[side], bound, step,
                   std::string(has_sign ? ".s" : ".u") + (wide ? "64" : "32")};
}

bool may_unroll(const BasicBlock& loop) {
  std::size_t length = 0;
  for (const Operation& operation : std::span(loop).first(loop.size() - 1)) {
    const Cost cost = operation.opcode->cost;
    if (operation.keeps_loop || is_pinned(operation) || is_collective(operation.effect) ||
        operation.effect == Effect::atomic || operation.mode.ordering != simt::Ordering::weak ||
        operation.has("cv") || cost == Cost::divide || cost == Cost::float_divide ||
        cost == Cost::float_root) {
      return false;
    }
    if (cost != Cost::move) ++length;
  }
  return length <= assembler::longest_unrolled && loop.size() <= longest_with_moves;
}

class Unroller {
 public:
  Unroller(Function& function, std::uint32_t block, const LoopCount& count,
           const std::vector<std::uint32_t>& live_after)
      : function_(function), loop_(function.blocks[block]), count_(count) {
    kept_.insert(live_after.begin(), live_after.end());
    for (const Operand& operand : function.interface) kept_.insert(operand.index);
  }

  /// The test, the four rounds, and the way out. Their targets count from the first of them.
  std::vector<BasicBlock> make_blocks() {
    const bool rises = count_.step > 0;
    const std::string before = (rises ? "setp.lt" : "setp.gt") + count_.type;
    const Width width = count_.counter.width;
    const auto margin = static_cast<std::uint64_t>(count_.step * (assembler::rounds_in_one - 1));
    std::vector<BasicBlock> blocks(3);
    const Operand limit = add(blocks[0], "sub" + count_.type, width,
                              {count_.bound, Operand::immediate(margin, width)});
    const Operand has_not_wrapped = add(blocks[0], before, Width::predicate, {limit, count_.bound});
    const Operand has_room = add(blocks[0], before, Width::predicate, {count_.counter, limit});
    Operand all =
        vote(blocks[0], add(blocks[0], "and.pred", Width::predicate, {has_room, has_not_wrapped}));
    all.negated = true;
    branch(blocks[0], all, 3);

    for (std::int64_t round = 1; round <= assembler::rounds_in_one; ++round)
      copy_round(round, blocks[1]);
    branch(blocks[1],
           vote(blocks[1], add(blocks[1], before, Width::predicate, {count_.counter, limit})), 1);
    blocks[1].back().weight =
        static_cast<std::uint32_t>(assembler::rounds_in_one) * loop_.back().weight;

    blocks[2].push_back(*count_.test);
    blocks[2].back().weight = 0;
    Operand is_over = *loop_.back().guard;
    is_over.negated = !is_over.negated;
    branch(blocks[2], is_over, 4);
    return blocks;
  }

 private:
  Operand add(BasicBlock& block, const std::string& mnemonic, Width width,
              std::vector<Operand> sources) {
    Operation& operation = block.emplace_back(unwritten(mnemonic, loop_.back().position));
    operation.modifiers.clear();  // they are views of the mnemonic, and `mode` has their meaning
    operation.results = {function_.new_register(width)};
    operation.sources = std::move(sources);
    operation.debug_line = loop_.back().debug_line;
    return operation.results[0];
  }
  Operand vote(BasicBlock& block, const Operand& predicate) {
    return add(block, "vote.all.pred", Width::predicate, {predicate});
  }
  void branch(BasicBlock& block, const Operand& guard, std::uint32_t target) {
    Operation& operation = block.emplace_back(loop_.back());
    operation.guard = guard;
    operation.targets = {target};
    operation.weight = 0;
  }

  /// Each round has registers of its own, so that loads can move up. The last one writes those
  /// that outlive it.
  void copy_round(std::int64_t round, BasicBlock& block) {
    const auto rename = [&](Operand& operand) {
      if (operand.is_register() && names_.contains(operand.index))
        operand.index = names_[operand.index];
    };
    for (const Operation& original : std::span(loop_).first(loop_.size() - 1)) {
      Operation& copy = block.emplace_back(original);
      if (!original.results.empty() && stepper_of(loop_, original.results[0]) != nullptr) {
        copy.sources[1] =
            Operand::immediate(original.sources[1].value * static_cast<std::uint64_t>(round),
                               original.sources[1].width);
      } else {
        if (copy.guard) rename(*copy.guard);
        std::ranges::for_each(copy.sources, rename);
      }
      for (Operand& result : copy.results) {
        if (only_writer_in(loop_, result) == nullptr) continue;
        const bool outlives = round == assembler::rounds_in_one && kept_.contains(result.index);
        const std::uint32_t name =
            outlives ? result.index : function_.new_register(result.width).index;
        result.index = names_[result.index] = name;
      }
    }
  }

  Function& function_;
  const BasicBlock& loop_;
  const LoopCount& count_;
  std::set<std::uint32_t> kept_;
  std::map<std::uint32_t, std::uint32_t> names_;
};

}  // namespace

void unroll_loops(Function& function) {
  std::optional<Liveness> liveness;
  std::map<std::uint32_t, std::vector<BasicBlock>> additions;  // by the loop that they precede
  for (std::uint32_t block = 0; block < function.blocks.size(); ++block) {
    const BasicBlock& loop = function.blocks[block];
    const Operation& last = loop.back();
    if (last.effect != Effect::branch || !last.guard || last.targets[0] != block) continue;
    const std::optional<LoopCount> count = may_unroll(loop) ? count_of(loop) : std::nullopt;
    if (!count) continue;
    if (!liveness)
      liveness.emplace(FlowGraph(function), references_of(function), function.registers.size());
    additions[block] = Unroller(function, block, *count, liveness->on_exit[block]).make_blocks();
  }

  std::vector<std::uint32_t> starts{0};
  for (std::uint32_t block = 0; block < function.blocks.size(); ++block) {
    starts.push_back(starts.back() + (additions.contains(block) ? 4 : 1));
  }
  std::vector<BasicBlock> old = std::exchange(function.blocks, {});
  for (std::uint32_t block = 0; block < old.size(); ++block) {
    for (std::uint32_t& target : old[block].back().targets) target = starts[target];
    for (BasicBlock& added : additions[block]) {
      added.back().targets[0] += starts[block];
      function.blocks.push_back(std::move(added));
      old[block].back().targets[0] = starts[block] + 3;
    }
    function.blocks.push_back(std::move(old[block]));
  }
}

}  // namespace uvasim::ptx
