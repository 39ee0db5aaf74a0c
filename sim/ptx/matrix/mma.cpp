#include <fmt/core.h>

#include <array>
#include <charconv>

#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/matrix/fragment.hpp"
#include "sim/ptx/operations/expansion.hpp"

namespace uvasim::ptx {
namespace mma {
namespace {

constexpr Opcode step{"mma", "", "", "", Cost::tensor, select_tensor_core};

constexpr Opcode row(std::string_view modifiers, std::string_view types) {
  return expanded("mma", modifiers, types, "=*T *S *S *T", add_product);
}

constexpr auto rows = std::to_array<Opcode>({
    expanded("mma", "sync aligned m8n8k4 row|col row|col", "f16|f32 f16 f16 f16|f32",
             "=*T *S *S *T", add_quarter_products),
    row("sync aligned m16n8k8|m16n8k16 row col", "f16|f32 f16 f16 f16|f32"),
    row("sync aligned m16n8k8|m16n8k16 row col", "f32 bf16 bf16 f32"),
    row("sync aligned m16n8k4|m16n8k8 row col", "f32 tf32 tf32 f32"),
    row("sync aligned m16n8k16|m16n8k32 row col", "f32 e4m3|e5m2 e4m3|e5m2 f32"),
    row("sync aligned m8n8k4|m16n8k4|m16n8k8|m16n8k16 row col rn|rz|rm|rp?", "f64 f64 f64 f64"),
    row("sync aligned m8n8k16|m16n8k16|m16n8k32 row col satfinite?", "s32 u8|s8 u8|s8 s32"),
    row("sync aligned m8n8k32|m16n8k32|m16n8k64 row col satfinite?", "s32 u4|s4 u4|s4 s32"),
    row("sync aligned m8n8k128|m16n8k128|m16n8k256 row col xor|and popc", "s32 b1 b1 s32"),
});

}  // namespace
}  // namespace mma

MatrixShape shape_of(const Operation& operation) {
  const std::string_view text =
      *std::ranges::find_if(operation.modifiers, [](std::string_view word) {
        return word.starts_with('m') && word.find('k') != std::string_view::npos;
      });
  MatrixShape shape;
  const auto read = [&](char letter, auto& size) {
    std::from_chars(text.data() + text.find(letter) + 1, text.data() + text.size(), size);
  };
  read('m', shape.m);
  read('n', shape.n);
  read('k', shape.k);
  return shape;
}

void add_product(Operation written, Expansion& code) {
  using Role = Fragment::Role;
  Mode& mode = written.mode;
  mode.shape = shape_of(written);
  const std::array<Fragment, 4> fragments{{{Role::accumulator, mode.shape, mode.type},
                                           {Role::a, mode.shape, mode.source_type},
                                           {Role::b, mode.shape, mode.third_type},
                                           {Role::accumulator, mode.shape, mode.fourth_type}}};
  std::vector<Operand> sources;
  auto next = written.sources.begin();
  for (std::size_t index = 0; index < fragments.size(); ++index) {
    const Fragment& fragment = fragments[index];
    const bool repeats =
        written.is("wmma") && fragment.type == Type::f16 && (index == 1 || index == 2);
    const unsigned needed = repeats ? 8 : fragment.registers();
    if (written.list_lengths[index] != needed) {
      code.fail(fmt::format("matrix {} takes {} registers here, not {}", "DABC"[index], needed,
                            written.list_lengths[index]));
    }
    if (index == 0) continue;
    sources.insert(sources.end(), next, next + fragment.registers());
    next += needed;
  }
  code.add(mma::step, written.results, std::move(sources)).mode = mode;
}

std::span<const Opcode> mma_opcodes() { return mma::rows; }

}  // namespace uvasim::ptx
