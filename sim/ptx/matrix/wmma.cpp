#include <fmt/core.h>

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/matrix/fragment.hpp"
#include "sim/ptx/operations/expansion.hpp"

/// As on the chip, a wmma.load or wmma.store is each lane's own loads or stores.
namespace uvasim::ptx {
namespace wmma {
namespace {

/// Finds a lane's elements in memory.
class Tile {
 public:
  Tile(const Operation& written, const Fragment& fragment, std::optional<Operand> stride,
       Expansion& code)
      : written_(written),
        fragment_(fragment),
        code_(code),
        lines_are_contiguous_(fragment.lines_are_columns == written.has("col")),
        stride_(stride.value_or(
            Operand::word(lines_are_contiguous_ ? fragment.length : fragment.lines))) {
    const Operand lane = Operand::of(Special::laneid);
    Operand slow = code.compute("shr.u32", {lane, Operand::word(2)});
    Operand fast = code.compute("mul.lo.u32", {code.compute("and.b32", {lane, Operand::word(3)}),
                                               Operand::word(fragment.run)});
    if (!lines_are_contiguous_) std::swap(slow, fast);
    first_ = code.compute("mad.lo.u32", {slow, stride_, fast});
    base_ = written.sources[0];
    if (base_.width == Width::word) base_ = code.compute("cvt.u64.u32", {base_});
  }

  bool lines_are_contiguous() const { return lines_are_contiguous_; }

  /// Adds a load or a store of `values`, each of `bits`, from the lane's `element` on.
  void access(unsigned element, const std::vector<Operand>& values, unsigned bits) {
    const Fragment::Place step = fragment_.step_to(element);
    std::vector<Operand> sources{start_of(lines_are_contiguous_ ? step.line : step.position)};
    const bool loads = written_.has("load");
    if (!loads) sources.insert(sources.end(), values.begin(), values.end());
    Operation& access =
        code_.add(loads ? "ld.b32" : "st.b32", loads ? values : std::vector<Operand>(), sources);
    access.mode.space = written_.mode.space;
    access.mode.type = *type_named(fmt::format("b{}", bits));
    access.mode.vector = static_cast<std::uint8_t>(values.size());
    access.offset = written_.offset + (lines_are_contiguous_ ? step.position : step.line) *
                                          bits_of(fragment_.type) / 8;
  }

 private:
  /// The address that lies `strides` beyond the lane's first element.
  Operand start_of(unsigned strides) {
    const auto [entry, is_new] = starts_.try_emplace(strides);
    if (!is_new) return entry->second;
    Operand index = strides == 0
                        ? first_
                        : code_.compute("mad.lo.u32", {stride_, Operand::word(strides), first_});
    const unsigned bits = bits_of(fragment_.type);
    if (bits < 8) index = code_.compute("shr.u32", {index, Operand::word(bits == 4 ? 1 : 3)});
    return entry->second =
               code_.compute("mad.wide.u32", {index, Operand::word(std::max(bits / 8, 1U)), base_});
  }

  const Operation& written_;
  const Fragment& fragment_;
  Expansion& code_;
  bool lines_are_contiguous_;
  Operand stride_;
  Operand first_;
  Operand base_;
  std::map<unsigned, Operand> starts_;
};

void expand_access(Operation written, Expansion& code) {
  using Role = Fragment::Role;
  const bool loads = written.has("load");
  const Role role = written.has("a") ? Role::a : written.has("b") ? Role::b : Role::accumulator;
  const Fragment fragment(role, shape_of(written), written.mode.type);
  const unsigned needed =
      role != Role::accumulator && fragment.type == Type::f16 ? 8 : fragment.registers();
  if (written.list_lengths[0] != needed) {
    code.fail(
        fmt::format("this fragment takes {} registers, not {}", needed, written.list_lengths[0]));
  }
  const bool has_stride = written.sources.size() > (loads ? 1 : 1 + needed);
  Tile tile(written, fragment, has_stride ? std::optional(written.sources.back()) : std::nullopt,
            code);
  // The results may include the registers that give the address.
  std::vector<Operand> held(written.sources.begin() + 1, written.sources.end());
  if (loads) held.resize(fragment.registers());
  for (Operand& reg : held) reg = loads ? code.temporary(written.results[0].width) : reg;

  const unsigned bits = bits_of(fragment.type);
  for (unsigned reg = 0; reg < fragment.registers(); ++reg) {
    const unsigned element = reg * fragment.per_register;
    if (tile.lines_are_contiguous() && fragment.run > fragment.per_register) {
      tile.access(element, {held[reg], held[reg + 1]}, bits);
      ++reg;
    } else if (tile.lines_are_contiguous() || fragment.per_register == 1) {
      tile.access(element, {held[reg]}, std::max(bits, 32U));
    } else {
      std::vector<Operand> parts(fragment.per_register);
      for (Operand& part : parts) part = code.temporary(Width::word);
      if (!loads) code.add("mov.b32", parts, {held[reg]});
      for (unsigned part = 0; part < parts.size(); ++part)
        tile.access(element + part, {parts[part]}, bits);
      if (loads) code.add("mov.b32", {held[reg]}, parts);
    }
  }
  for (std::size_t reg = 0; reg < written.results.size(); ++reg) {
    code.move(written.results[reg], held[reg % fragment.registers()]);
  }
}

/// Only the types of D and C are written.
void expand_product_of_halves(Operation written, Expansion& code) {
  written.mode.fourth_type = written.mode.source_type;
  written.mode.source_type = written.mode.third_type = Type::f16;
  add_product(std::move(written), code);
}

std::vector<Opcode> make_rows() {
  struct Family {
    std::string_view shapes, inputs, accumulators, all_types, options;
  };
  constexpr std::string_view usual = "m16n16k16|m32n8k16|m8n32k16";
  constexpr std::array<Family, 7> families{{
      {usual, "f16", "f16|f32", "f16|f32 f16|f32", ""},
      {usual, "bf16", "", "f32 bf16 bf16 f32", ""},
      {usual, "s8|u8", "s32", "s32 s8|u8 s8|u8 s32", " satfinite?"},
      {"m16n16k8", "tf32", "f32", "f32 tf32 tf32 f32", ""},
      {"m8n8k4", "f64", "f64", "f64 f64 f64 f64", " rn|rz|rm|rp?"},
      {"m8n8k32", "s4|u4", "s32", "s32 s4|u4 s4|u4 s32", " satfinite?"},
      {"m8n8k128", "b1", "s32", "s32 b1 b1 s32", " xor|and popc"},
  }};
  static std::deque<std::string> patterns;
  std::vector<Opcode> rows;
  for (const Family& family : families) {
    const auto pattern = [&](std::string_view own, std::string_view rest) -> std::string_view {
      return patterns.emplace_back(fmt::format("{} sync aligned? {}{}", own, family.shapes, rest));
    };
    constexpr std::string_view spaces = " global|shared|shared::cta?";
    const bool in_bytes =
        bytes_of(*type_named(family.inputs.substr(0, family.inputs.find('|')))) > 0;
    for (const std::string_view load :
         {in_bytes ? "load a row|col" : "load a row", in_bytes ? "load b row|col" : "load b col"}) {
      rows.push_back(
          expanded("wmma", pattern(load, spaces), family.inputs, "=*T [] word?", expand_access));
    }
    rows.push_back(expanded("wmma", pattern("mma row|col row|col", family.options),
                            family.all_types, "=*T *S *S *T",
                            family.inputs == "f16" ? expand_product_of_halves : add_product));
    if (family.accumulators.empty()) continue;
    rows.push_back(expanded("wmma", pattern("load c row|col", spaces), family.accumulators,
                            "=*T [] word?", expand_access));
    rows.push_back(expanded("wmma", pattern("store d row|col", spaces), family.accumulators,
                            "[] *T word?", expand_access));
  }
  return rows;
}

}  // namespace
}  // namespace wmma

std::span<const Opcode> wmma_opcodes() {
  static const std::vector<Opcode> rows = wmma::make_rows();
  return rows;
}

}  // namespace uvasim::ptx
