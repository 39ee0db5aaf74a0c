#include "sim/ptx/timing/lowering.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <set>
#include <tuple>

#include "sim/ptx/analysis/memory_order.hpp"
#include "sim/ptx/analysis/uniformity.hpp"
#include "sim/ptx/analysis/usage.hpp"
#include "sim/ptx/timing/machine_op.hpp"
#include "sim/ptx/timing/recipes.hpp"

namespace uvasim::ptx {
namespace {

using simt::OpClass;

class Lowering {
 public:
  Lowering(const Function& function, const FlowGraph& graph)
      : function_(function),
        graph_(graph),
        usage_(function),
        uniformity_(function),
        fused_(find_fused_registers(function, usage_)),
        guards_(find_guards(function)),
        rejoins_(find_rejoining_blocks(function, graph, uniformity_)),
        first_special_(static_cast<Value>(function.registers.size())),
        value_count_(first_special_ + special_register_names.size()),
        stands_for_(function.registers.size()),
        leader_(function.registers.size()) {
    std::iota(leader_.begin(), leader_.end(), 0);
    function.for_each_operation([&](const Operation& operation) {
      if (!accesses_memory(operation.effect)) return;
      for (const Operand& result : operation.results) {
        leader_[result.index] = leader_[operation.results[0].index];
      }
    });
  }

  void append_to(TimingProgram& program, const simt::OpTimings& timings) {
    for (std::uint32_t block = 0; block < graph_.size(); ++block) {
      blocks_.emplace_back();
      instruction_ = 0;
      if (block == 0) read_indices();
      if (rejoins_[block]) follow("uB", false, {}, std::nullopt);
      for (const Operation& operation : function_.blocks[block]) {
        lower(operation, block);
        ++instruction_;
      }
      interleave(blocks_.back(), timings);
    }
    append_compacted(function_, graph_, blocks_, value_count_, program);
  }

 private:
  static bool is_index(const Operand& operand) {
    return operand.kind == Operand::Kind::special && operand.bank() != Bank::launch;
  }

  /// The chip reads each index into a register once, as the function begins.
  void read_indices() {
    std::vector<bool> seen(special_register_names.size());
    function_.for_each_operation([&](const Operation& operation) {
      for (const Operand& source : operation.sources) {
        if (!is_index(source) || seen[source.index]) continue;
        seen[source.index] = true;
        emit(OpClass::special_register, first_special_ + source.index, {});
      }
    });
  }

  Values reads_of(const Operation& operation) const {
    Values reads;
    operation.for_each_register_read([&](std::uint32_t reg) {
      if (const std::optional<Values>& others = stands_for_[reg]) {
        reads.insert(reads.end(), others->begin(), others->end());
      } else {
        reads.push_back(leader_[reg]);
      }
    });
    for (const Operand& source : operation.sources) {
      if (is_index(source)) reads.push_back(first_special_ + source.index);
    }
    std::ranges::sort(reads);
    reads.erase(std::unique(reads.begin(), reads.end()), reads.end());
    return reads;
  }

  /// Integer work on values that the whole warp shares has a datapath of its own.
  bool is_uniform(const Operation& operation) const {
    return operation.effect == Effect::none && operation.opcode->cost <= Cost::multiply &&
           !is_float(operation.mode.type) && operation.results.size() == 1 &&
           uniformity_.holds_for(operation.results[0]);
  }

  /// The reciprocal of a divisor is taken once, and before any loop that does not change it.
  bool has_reciprocal(const Operation& operation, std::uint32_t block) {
    if (operation.opcode->cost != Cost::divide) return false;
    const Operand& divisor = operation.sources[1];
    if (divisor.is_register() && usage_.sole_writer(divisor) == nullptr) return false;
    const std::optional<FlowGraph::Loop>& loop = graph_.innermost_loop[block];
    return !divisors_.insert(divisor).second ||
           (loop && !(divisor.is_register() && loop->contains(usage_.block_of(divisor.index))));
  }

  std::string_view recipe_of(const Operation& operation, std::uint32_t block) {
    if (operation.effect == Effect::branch) return branch_recipe(function_, block);
    if (operation.is("vote") && operation.weight == 0) return "";  // the unroller's
    if (operation.opcode->cost == Cost::divide && !operation.sources[1].is_immediate() &&
        !divisions_.emplace(operation.sources[0], operation.sources[1], block).second &&
        (!operation.sources[0].is_register() ||
         usage_.sole_writer(operation.sources[0]) != nullptr)) {
      return "PM";  // a quotient and its remainder are found together
    }
    return recipe_for(operation, has_reciprocal(operation, block));
  }

  /// Only a wait for its group orders the uses of its accumulators.
  void lower_asynchronous_product(Operation product, std::uint32_t block) {
    product.sources.resize(product.sources.size() - product.results.size());
    product.results.clear();
    lower(product, block);
  }

  void lower(const Operation& operation, std::uint32_t block) {
    if (operation.is("wgmma") && !operation.results.empty())
      return lower_asynchronous_product(operation, block);
    const Values reads = reads_of(operation);
    const std::string_view recipe = recipe_of(operation, block);
    if (recipe.empty() || (operation.results.size() == 1 && fused_[operation.results[0].index])) {
      for (const Operand& result : operation.results) pass_on(reads, result);
      return;
    }

    std::optional<Value> result;
    if (!operation.results.empty()) result = leader_[operation.results[0].index];
    follow(recipe, is_uniform(operation), reads, result);
    MachineOp& last = blocks_.back().back();
    last.is_pinned = is_pinned(operation);
    if (accesses_memory(operation.effect)) {
      const bool is_one_address = uniformity_.holds_for(operation.sources[0]);
      last.form = atomic_form_of(operation, is_one_address);
      if (is_one_address && last.op_class == OpClass::constant_load)
        last.op_class = OpClass::special_register;
      return;
    }
    const bool is_integer = last.op_class == OpClass::integer || last.op_class == OpClass::uniform;
    if (result && guards_[*result] && is_integer) last.op_class = OpClass::predicate;
    for (std::size_t other = 1; other < operation.results.size(); ++other) {
      pass_on({*result}, operation.results[other]);
    }
  }

  /// `result` is ready when `reads` are, at no cost.
  void pass_on(const Values& reads, const Operand& result) {
    if (usage_.sole_writer(result) != nullptr && reads.size() <= 4) {
      stands_for_[result.index] = reads;
    } else {
      emit(reads.empty() ? OpClass::uniform : OpClass::join, leader_[result.index], reads);
    }
  }

  void follow(std::string_view recipe, bool uniform, const Values& reads,
              std::optional<Value> result) {
    Values chain = reads;
    for (std::size_t step = 0; step < recipe.size(); ++step) {
      OpClass op_class = class_of(recipe[step]);
      if (uniform && op_class <= OpClass::integer_multiply) op_class = OpClass::uniform;
      if (step + 1 == recipe.size()) {
        emit(op_class, result, chain);
      } else if (recipe[step] >= 'a') {
        emit(op_class, std::nullopt, reads);
      } else {
        const Value link = value_count_++;
        emit(op_class, link, std::exchange(chain, {link}));
      }
    }
  }

  void emit(OpClass op_class, std::optional<Value> write, Values reads) {
    constexpr std::size_t most = std::tuple_size_v<decltype(simt::TimingOp::reads)>;
    std::vector<MachineOp>& ops = blocks_.back();
    while (reads.size() > most) {
      const Value joined = value_count_++;
      ops.push_back({OpClass::join, joined, {reads.end() - most, reads.end()}, instruction_});
      reads.resize(reads.size() - most);
      reads.push_back(joined);
    }
    ops.push_back({op_class, write, std::move(reads), instruction_});
  }

  const Function& function_;
  const FlowGraph& graph_;
  Usage usage_;
  Uniformity uniformity_;
  std::vector<bool> fused_;
  std::vector<bool> guards_;
  std::vector<bool> rejoins_;
  Value first_special_;
  Value value_count_;
  // By register:
  std::vector<std::optional<Values>> stands_for_;  // if no machine instruction writes it
  Values leader_;                                  // the first result of the load that writes it
  std::set<Operand> divisors_;
  std::set<std::tuple<Operand, Operand, std::uint32_t>> divisions_;  // each with its block
  std::vector<std::vector<MachineOp>> blocks_;
  std::uint32_t instruction_ = 0;  // in the last of them
};

}  // namespace

void append_timing(const Function& function, const FlowGraph& graph, const simt::OpTimings& timings,
                   TimingProgram& program) {
  Lowering(function, graph).append_to(program, timings);
}

}  // namespace uvasim::ptx
