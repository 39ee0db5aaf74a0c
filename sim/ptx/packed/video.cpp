#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>
#include <vector>

#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/instructions/relations.hpp"
#include "sim/ptx/instructions/selectors.hpp"
#include "sim/ptx/operations/expansion.hpp"

/// The video instructions: on a word or a part of one, or on two or four parts side by side.
namespace uvasim::ptx {
namespace video {
namespace {

enum class Kind : std::uint8_t { add, sub, absdiff, min, max, set, avrg, shl, shr, mad };
constexpr std::array<std::string_view, 10> kind_names{"vadd", "vsub",  "vabsdiff", "vmin", "vmax",
                                                      "vset", "vavrg", "vshl",     "vshr", "vmad"};

/// What is then done with the third source.
enum class Second : std::uint8_t { add, min, max, merge };

/// All that is fixed about an instruction. It travels in place of an address's offset.
struct Plan {
  Kind kind = Kind::add;
  Second second = Second::merge;
  u8 parts = 1;
  u8 scale = 0;  // these three are vmad's
  bool negates_product = false;
  bool negates_addend = false;
  std::array<u8, 2> padding{};
};

using Wide = __int128_t;

/// A selector's digits, counted from the right; see OperandDecoder::add_with_selector.
struct Selector {
  explicit Selector(u32 word)
      : digits(word), count(word == 0 ? 0 : (std::bit_width(word) - 1) / 4) {}
  unsigned bits() const { return count == 0 ? 32 : digits >> 4 * count == 0xB ? 8 : 16; }
  unsigned operator[](unsigned place) const { return digits >> 4 * place & 7; }
  bool names(unsigned part) const {
    for (unsigned place = 0; place < count; ++place) {
      if ((*this)[place] == part) return true;
    }
    return count == 0;
  }

  u32 digits;
  unsigned count;
};

s64 field(u64 word, unsigned index, unsigned bits, Type type) {
  const u64 top = word >> index * bits % 64 << (64 - bits);
  return is_signed(type) ? static_cast<s64>(top) >> (64 - bits)
                         : static_cast<s64>(top >> (64 - bits));
}

Wide saturated(Wide value, unsigned bits, bool has_sign) {
  const Wide limit = Wide{1} << (bits - (has_sign ? 1 : 0));
  return std::clamp<Wide>(value, has_sign ? -limit : 0, limit - 1);
}

u32 merged(u32 word, Wide value, unsigned index, unsigned bits) {
  const u64 mask = ((u64{1} << bits) - 1) << index * bits % 64;
  return static_cast<u32>(blend<u64>(mask, static_cast<u64>(value) << index * bits % 64, word));
}

Wide combine(Kind kind, const Mode& mode, s64 a, s64 b) {
  using comparison::Relation;
  const s64 distance = mode.wrap ? b & 31 : std::min<s64>(b, 32);
  switch (kind) {
    case Kind::add: return a + b;
    case Kind::sub: return a - b;
    case Kind::absdiff: return std::abs(a - b);
    case Kind::min: return std::min(a, b);
    case Kind::max: return std::max(a, b);
    case Kind::avrg: return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
    case Kind::shl: return field(static_cast<u64>(a) << distance, 0, 34, Type::s32);
    case Kind::shr: return a >> distance;
    case Kind::mad: return Wide{a} * b;
    case Kind::set: break;
  }
  const u32 relation = a < b ? Relation::less : a > b ? Relation::greater : Relation::equal;
  return (relation & comparison::integer_relations[mode.variant]) != 0 ? 1 : 0;
}

struct Operands {
  u32 a, b, c;
  Selector of_result, of_a, of_b;
};

u32 on_one(const Plan& plan, const Mode& mode, const Operands& in) {
  const s64 a = field(in.a, in.of_a[0], in.of_a.bits(), mode.source_type);
  const s64 b = field(in.b, in.of_b[0], in.of_b.bits(), mode.third_type);
  Wide value = combine(plan.kind, mode, a, b);
  if (plan.kind == Kind::mad) {
    const bool factor_has_sign = is_signed(mode.source_type) || is_signed(mode.third_type);
    const bool has_sign = factor_has_sign || plan.negates_product || plan.negates_addend;
    // On an H100, one signed word makes the other signed too.
    if (factor_has_sign) value = Wide{static_cast<s32>(a)} * static_cast<s32>(b);
    const s64 c = field(in.c, 0, 32, has_sign ? Type::s32 : Type::u32);
    const int one = mode.variant == 0 ? 1 : 0;
    value = (plan.negates_product ? -value : value) + (plan.negates_addend ? -c : c) + one;
    value >>= plan.scale;
    return static_cast<u32>(mode.saturate ? saturated(value, 32, has_sign) : value);
  }
  if (mode.saturate) value = saturated(value, in.of_result.bits(), is_signed(mode.type));
  const Wide c = field(in.c, 0, 32, mode.type);
  switch (plan.second) {
    case Second::add: return static_cast<u32>(value + c);
    case Second::min: return static_cast<u32>(std::min(value, c));
    case Second::max: return static_cast<u32>(std::max(value, c));
    default: return merged(in.c, value, in.of_result[0], in.of_result.bits());
  }
}

u32 on_parts(const Plan& plan, const Mode& mode, const Operands& in) {
  const unsigned bits = 32 / plan.parts;
  const u64 both = u64{in.b} << 32 | in.a;
  u32 result = in.c;
  for (unsigned part = 0; part < plan.parts; ++part) {
    if (!in.of_result.names(part)) continue;
    Wide value = combine(
        plan.kind, mode,
        field(both, in.of_a.count == 0 ? part : in.of_a[part], bits, mode.source_type),
        field(both, in.of_b.count == 0 ? plan.parts + part : in.of_b[part], bits, mode.third_type));
    if (mode.saturate) value = saturated(value, bits, is_signed(mode.type));
    result = plan.second == Second::add ? result + static_cast<u32>(value)
                                        : merged(result, value, part, bits);
  }
  return result;
}

void execute(const Instruction& instruction, Context& context, LaneMask lanes) {
  const auto plan = std::bit_cast<Plan>(instruction.offset);
  for_each_bit(lanes, [&](unsigned lane) {
    const auto source = [&](unsigned index) {
      return static_cast<u32>(read_lane(context, instruction.sources[index], lane));
    };
    const Operands in{source(0),           source(1),           source(2),
                      Selector(source(3)), Selector(source(4)), Selector(source(5))};
    write_lane(context, instruction.results[0], lane,
               (plan.parts == 1 ? on_one : on_parts)(plan, instruction.mode, in));
  });
}

constexpr Opcode step{"video", "", "", "", Cost::bit_field, rare_handler<execute>};

void take_negations(Operation& written, Plan& plan, const Expansion& code) {
  const auto take = [&](std::size_t index) {
    return std::exchange(written.sources[index].negated, false);
  };
  plan.negates_product = take(0) != take(1);
  plan.negates_addend = take(2);
  if (int{plan.negates_product} + int{plan.negates_addend} + int{written.has("po")} > 1) {
    code.fail("vmad takes at most one of a negated product, a negated addend and .po");
  }
}

void expand(Operation written, Expansion& code) {
  std::string_view name = written.opcode->name;
  constexpr std::array<u8, 3> scales{7, 15, 0};
  Plan plan{.second = static_cast<Second>(written.choice_among({"add", "min", "max"})),
            .scale = scales[written.choice_among({"shr7", "shr15"})]};
  if (name.ends_with('2') || name.ends_with('4')) {
    plan.parts = static_cast<u8>(name.back() - '0');
    name.remove_suffix(1);
  }
  plan.kind = static_cast<Kind>(std::ranges::find(kind_names, name) - kind_names.begin());
  if (plan.kind == Kind::mad) take_negations(written, plan, code);
  Operation& operation = code.add(step, written.results, written.sources);
  operation.offset = std::bit_cast<u64>(plan);
  if (plan.kind != Kind::set) return;
  operation.mode.third_type = written.mode.source_type;  // it has no type for its result
  operation.mode.source_type = written.mode.type;
  operation.mode.type = Type::u32;
}

std::vector<Opcode> make_rows() {
  constexpr std::string_view two = "u32|s32 u32|s32";
  constexpr std::string_view three = "u32|s32 u32|s32 u32|s32";
  constexpr std::string_view scalar = "=b32. b32. b32. b32?";
  constexpr std::string_view simd = "=b32. b32. b32. b32";
  std::vector<Opcode> rows{
      expanded("vshl", "clamp|wrap sat? add|min|max?", "u32|s32 u32|s32 u32", scalar, expand),
      expanded("vshr", "clamp|wrap sat? add|min|max?", "u32|s32 u32|s32 u32", scalar, expand),
      expanded("vmad", "po? sat? shr7|shr15?", three, simd, expand),
      expanded("vset", "eq|ne|lt|le|gt|ge add|min|max?", two, scalar, expand),
      expanded("vset2", "eq|ne|lt|le|gt|ge add?", two, simd, expand),
      expanded("vset4", "eq|ne|lt|le|gt|ge add?", two, simd, expand)};
  for (const std::string_view name : {"vadd", "vsub", "vabsdiff", "vmin", "vmax"}) {
    rows.push_back(expanded(name, "sat? add|min|max?", three, scalar, expand));
  }
  for (const std::string_view name : {"vadd2", "vsub2", "vabsdiff2", "vmin2", "vmax2", "vavrg2",
                                      "vadd4", "vsub4", "vabsdiff4", "vmin4", "vmax4", "vavrg4"}) {
    rows.push_back(expanded(name, "sat? add?", three, simd, expand));
  }
  return rows;
}

}  // namespace
}  // namespace video

std::span<const Opcode> video_opcodes() {
  static const std::vector<Opcode> rows = video::make_rows();
  return rows;
}

}  // namespace uvasim::ptx
