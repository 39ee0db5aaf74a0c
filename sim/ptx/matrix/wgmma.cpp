#include <fmt/core.h>

#include <deque>

#include "sim/ptx/async/team.hpp"
#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/instructions/selectors.hpp"
#include "sim/ptx/matrix/fragment.hpp"
#include "sim/ptx/matrix/warpgroup_product.hpp"
#include "sim/ptx/operations/expansion.hpp"

namespace uvasim::ptx {
namespace wgmma {
namespace {

constexpr unsigned group_warps = 4;
constexpr Opcode product{"wgmma",       "", "", "", Cost::tensor, warpgroup::select_product,
                         Effect::signal};

void expand_product(Operation written, Expansion& code) {
  using namespace warpgroup;
  Mode mode = written.mode;
  mode.shape = shape_of(written);
  const unsigned sums = mode.shape.n / (mode.type == Type::f16 ? 4 : 2);
  const unsigned left_registers = written.list_lengths[1];
  if (written.results.size() != sums)
    code.fail(
        fmt::format("matrix D takes {} registers here, not {}", sums, written.results.size()));
  if (left_registers != 0 && left_registers != 4)
    code.fail("matrix A takes a descriptor or 4 registers");

  std::vector<Operand> sources(accumulators);
  auto next = written.sources.begin();
  const auto constant = [&] {
    if (next == written.sources.end() || !next->is_immediate())
      code.fail("a scale, a transposition or a selector is missing, or is no constant");
    return static_cast<s32>(next++->value);
  };
  for (unsigned index = 0; index < std::max(left_registers, 1U); ++index)
    sources[left + index] = *next++;
  sources[right] = *next++;
  u64 flags = left_registers != 0 ? left_in_registers : 0;
  if (written.has("sp")) {
    sources[metadata] = *next++;
    flags |= is_sparse | (constant() != 0 ? takes_second_metadata : 0);
  }
  sources[accumulates] = *next++;
  if (mode.type != Type::s32) {
    const bool negates_a = constant() < 0;
    if (negates_a != (constant() < 0)) flags |= negates;
  }
  if (bits_of(mode.source_type) == 16) {
    if (left_registers == 0 && constant() != 0) flags |= transposes_left;
    if (constant() != 0) flags |= transposes_right;
  }
  if (next != written.sources.end()) code.fail("this has too many operands");
  sources.insert(sources.end(), written.results.begin(), written.results.end());

  Operation& start = code.add(product, written.results, std::move(sources));
  start.mode = mode;
  start.offset = flags;
}

void commit(const Instruction& /*instruction*/, Context& context, LaneMask lanes) {
  Team& team = *context.memory->team;
  ++team.members[context.warp].product_groups;
  ++team.changes;
  if (context.observer != nullptr)
    context.observer->on_meeting({Meeting::warpgroup, context.warp / group_warps}, lanes, true);
  *context.signal = {simt::Signal::Kind::product_groups, {.commits = true}};
}

/// A product is the whole warpgroup's, so one thread may then hand its operands back for all.
void wait(const Instruction& instruction, Context& context, LaneMask lanes) {
  const std::span<const Team::Member> members = context.memory->team->members;
  const u32 spared = std::min(Lanes<u32>(context, instruction.sources[0])[0], 255U);
  const unsigned first = context.warp / group_warps * group_warps;
  const bool is_over = std::ranges::all_of(
      members.subspan(first, std::min<std::size_t>(group_warps, members.size() - first)),
      [&](const Team::Member& other) {
        return other.is_finished ||
               other.product_groups + spared >= members[context.warp].product_groups;
      });
  if (!wait_for(is_over, 0, context)) return;
  if (context.observer != nullptr)
    context.observer->on_meeting({Meeting::warpgroup, context.warp / group_warps}, lanes, false);
  *context.signal = {simt::Signal::Kind::product_groups,
                     {.waits = true, .spared = static_cast<u8>(spared)}};
}

// Registers have their values as soon as they are written.
void expand_fence(Operation /*written*/, Expansion& code) { code.add("fence.proxy.async", {}, {}); }

std::vector<Opcode> all_rows() {
  static std::deque<std::string> patterns;
  std::vector<Opcode> all{expanded("wgmma", "fence sync aligned", "", "", expand_fence),
                          {"wgmma", "commit_group sync aligned", "", "", Cost::control,
                           rare_handler<commit>, Effect::signal},
                          {"wgmma", "wait_group sync aligned", "", "u32", Cost::control,
                           rare_handler<wait>, Effect::signal}};
  const auto add_form = [&](unsigned terms, std::string_view types, std::string_view more,
                            std::string_view operands) {
    std::string& pattern = patterns.emplace_back("mma_async sync aligned ");
    for (unsigned columns = 8; columns <= 256; columns += 8)
      pattern += fmt::format("{}m64n{}k{}", columns == 8 ? "" : "|", columns, terms);
    all.push_back(expanded("wgmma", pattern.append(more), types, operands, expand_product));
  };
  constexpr std::string_view dense = "=*T matrix b64 any word? word? word? word?";
  constexpr std::string_view sparse = "=*T matrix b64 b32 u32 any word? word? word? word?";
  for (const auto& [terms, types] : {std::pair{16U, "f16|f32 f16 f16"},
                                     {16U, "f32 bf16 bf16"},
                                     {8U, "f32 tf32 tf32"},
                                     {32U, "f16|f32 e4m3|e5m2 e4m3|e5m2"},
                                     {32U, "s32 s8|u8 s8|u8"}}) {
    const std::string limit = std::string_view(types).starts_with("s32") ? " satfinite?" : "";
    add_form(terms, types, limit, dense);
    add_form(2 * terms, types, limit + " sp", sparse);
  }
  add_form(256, "s32 b1 b1", " and popc", dense);
  return all;
}

}  // namespace
}  // namespace wgmma

std::span<const Opcode> wgmma_opcodes() {
  static const std::vector<Opcode> rows = wgmma::all_rows();
  return rows;
}

}  // namespace uvasim::ptx
