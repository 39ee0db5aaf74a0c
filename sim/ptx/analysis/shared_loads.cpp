#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "sim/ptx/analysis/memory_order.hpp"
#include "sim/ptx/analysis/passes.hpp"
#include "sim/ptx/analysis/usage.hpp"
#include "sim/ptx/assembler.hpp"

namespace uvasim::ptx {
namespace {

/// How many of the lowest bits of each register are always zero, up to the widest access's.
class Alignments {
 public:
  explicit Alignments(const Function& function) : zeros_(function.registers.size(), most) {
    for (const Operand& operand : function.interface) zeros_[operand.index] = 0;
    function.settle(zeros_, [&](const Operation& operation, const Operand& result) {
      return std::min(zeros_[result.index], zeros_of_result(operation));
    });
  }

  bool is_aligned(const Operation& access, unsigned bytes) const {
    const Operand& base = access.sources[0];
    if (base.is_immediate()) return (base.value + access.offset) % bytes == 0;
    return 1U << zeros_of(base) >= bytes && access.offset % bytes == 0;
  }

 private:
  static constexpr int most = 4;

  int zeros_of(const Operand& operand) const {
    if (operand.is_immediate()) return std::min(std::countr_zero(operand.value), most);
    return operand.is_register() ? zeros_[operand.index] : 0;
  }

  int zeros_of_result(const Operation& operation) const {
    if (is_float(operation.mode.type) || is_float(operation.mode.source_type)) return 0;
    const auto source = [&](std::size_t index) { return zeros_of(operation.sources[index]); };
    if (is_plain_move(operation) || (operation.is("cvt") && operation.modifiers.empty())) {
      return source(0);
    }
    if (operation.is("and")) return std::max(source(0), source(1));
    if (is_plain_add(operation) || operation.is("or") || operation.is("selp") ||
        (operation.is("sub") && operation.modifiers.empty())) {
      return std::min(source(0), source(1));
    }
    if (operation.is("shl") && operation.sources[1].is_immediate()) {
      return source(0) +
             static_cast<int>(std::min<std::uint64_t>(operation.sources[1].value, most));
    }
    if (operation.has("hi") || operation.has("cc")) return 0;
    if (operation.is("mul")) return source(0) + source(1);
    return operation.is("mad") ? std::min(source(0) + source(1), source(2)) : 0;
  }

  std::vector<int> zeros_;
};

bool is_mergeable(const Operation& load) {
  return load.effect == Effect::load && load.mode.space == StateSpace::shared && !load.guard &&
         load.mode.ordering == simt::Ordering::weak && load.mode.vector == 1 &&
         bytes_of(load.mode.type) >= 4 && load.results[0].width == width_of(load.mode.type);
}

/// The loads like the one at `first`, that one included, which could all take its place.
std::vector<std::size_t> find_companions(const BasicBlock& block, std::size_t first) {
  const Operation& model = block[first];
  const Operand& base = model.sources[0];
  std::vector<std::size_t> companions;
  std::vector<std::uint32_t> touched;
  for (std::size_t index = first;
       index < std::min(block.size(), first + assembler::shared_merge_reach); ++index) {
    const Operation& next = block[index];
    if (is_pinned(next) || must_stay_ordered(model, next)) break;
    if (is_mergeable(next) && next.sources[0] == base &&
        bytes_of(next.mode.type) == bytes_of(model.mode.type) &&
        std::ranges::count(touched, next.results[0].index) == 0) {
      companions.push_back(index);
    }
    if (std::ranges::count(next.results, base) != 0) break;
    next.for_each_register_read([&](std::uint32_t reg) { touched.push_back(reg); });
    for (const Operand& result : next.results) touched.push_back(result.index);
  }
  return companions;
}

/// The companions that fill `bytes` aligned bytes around the first of them, by address.
std::vector<std::size_t> find_group(const BasicBlock& block,
                                    const std::vector<std::size_t>& companions, unsigned bytes,
                                    const Alignments& alignments) {
  const Operation& model = block[companions.front()];
  for (const std::size_t lowest : companions) {
    const std::uint64_t start = block[lowest].offset;
    if (model.offset - start >= bytes || !alignments.is_aligned(block[lowest], bytes)) continue;
    std::vector<std::size_t> group;
    for (unsigned done = 0; done < bytes; done += bytes_of(model.mode.type)) {
      const auto found = std::ranges::find_if(
          companions, [&](std::size_t index) { return block[index].offset == start + done; });
      if (found == companions.end()) return {};
      group.push_back(*found);
    }
    return group;
  }
  return {};
}

/// Closes the gaps from the front, which is near, and returns where the wide load then is.
std::size_t merge(BasicBlock& block, std::size_t first, std::vector<std::size_t> group) {
  Operation wide = block[first];
  wide.offset = block[group.front()].offset;
  wide.mode.vector = static_cast<std::uint8_t>(group.size());
  wide.results.clear();
  wide.weight = 0;
  for (const std::size_t index : group) {
    wide.results.push_back(block[index].results[0]);
    wide.weight += block[index].weight;
  }
  block[first] = std::move(wide);
  std::ranges::sort(group);
  for (const std::size_t gap : std::span(group).subspan(1)) {
    std::shift_right(&block[first++], &block[gap] + 1, 1);
  }
  return first;
}

std::size_t widen(BasicBlock& block, std::size_t first, const Alignments& alignments) {
  const std::vector<std::size_t> companions = find_companions(block, first);
  for (const unsigned bytes : {16U, 8U}) {
    std::vector<std::size_t> group = find_group(block, companions, bytes, alignments);
    if (group.size() >= 2) return merge(block, first, std::move(group));
  }
  return first;
}

}  // namespace

void merge_shared_loads(Function& function) {
  const Alignments alignments(function);
  for (BasicBlock& block : function.blocks) {
    BasicBlock merged;
    merged.reserve(block.size());
    for (std::size_t first = 0; first < block.size(); ++first) {
      if (is_mergeable(block[first])) first = widen(block, first, alignments);
      merged.push_back(std::move(block[first]));
    }
    block = std::move(merged);
  }
}

}  // namespace uvasim::ptx
