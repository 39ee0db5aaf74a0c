#include <array>
#include <cmath>

#include "sim/ptx/instructions/families.hpp"
#include "sim/ptx/instructions/float_rules.hpp"
#include "sim/ptx/instructions/relations.hpp"
#include "sim/ptx/instructions/selectors.hpp"

namespace uvasim::ptx {
namespace comparison {
namespace {

template <class T>
LaneMask lanes_where_true(const Instruction& instruction, const Context& context) {
  constexpr bool is_real = std::is_floating_point_v<T>;
  const Mode& mode = instruction.mode;
  const u32 holds = is_real ? float_relations[mode.variant] : integer_relations[mode.variant];
  const FloatRules rules(mode);
  const Lanes<T> left(context, instruction.sources[0]);
  const Lanes<T> right(context, instruction.sources[1]);
  LaneMask mask = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const T a = rules.input(left[lane]);
    const T b = rules.input(right[lane]);
    const u32 relation = a < b ? less : a > b ? greater : !is_real || a == b ? equal : unordered;
    mask |= lane_bits[lane] & ones_if<LaneMask>((relation & holds) != 0);
  }
  return mask;
}

template <class T>
void set_predicate(const Instruction& instruction, Context& context, LaneMask lanes) {
  const LaneMask result = lanes_where_true<T>(instruction, context);
  const LaneMask other = read_predicate(context, instruction.sources[2]);
  const Combine combine = instruction.mode.combine;
  write_predicate(context, instruction.results[0], lanes, combined(combine, result, other));
  if (instruction.result_count == 2) {
    write_predicate(context, instruction.results[1], lanes, combined(combine, ~result, other));
  }
}

/// The usual setp of integers, of which every test is one of these two, perhaps turned round.
template <class T, Relation Test>
void test_integers(const Instruction& instruction, Context& context, LaneMask lanes) {
  const unsigned holds = integer_relations[instruction.mode.variant];
  const bool is_negated = !std::has_single_bit(holds);
  const bool is_swapped = holds == greater || holds == (less | equal);
  const Lanes<T> left(context, is_swapped ? instruction.sources[1] : instruction.sources[0]);
  const Lanes<T> right(context, is_swapped ? instruction.sources[0] : instruction.sources[1]);
  LaneMask mask = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane)
    mask |= lane_bits[lane] &
            ones_if<LaneMask>(Test == less ? left[lane] < right[lane] : left[lane] == right[lane]);
  write_predicate(context, instruction.results[0], lanes, mask ^ ones_if<LaneMask>(is_negated));
}

template <class T>
void set_value(const Instruction& instruction, Context& context, LaneMask lanes) {
  const LaneMask result =
      combined(instruction.mode.combine, lanes_where_true<T>(instruction, context),
               read_predicate(context, instruction.sources[2]));
  const u32 truth = truth_as(instruction.mode.type);
  write_own_lanes(context, instruction.results[0], lanes,
                  [=](unsigned lane) { return truth & spread<u32>(result, lane); });
}

template <class Candidates>
Handlers select_setp(const Operation& operation) {
  return for_type(Candidates(), operation.mode.type,
                  [&]<class T>(T) { return fast_handler<set_predicate<T>>(operation); });
}

Handlers select_integer_setp(const Operation& operation) {
  if (operation.results.size() > 1 || bytes_of(operation.mode.type) < 4)
    return select_setp<Integers>(operation);
  return for_type(WideIntegers(), operation.mode.type, [&]<class T>(T) {
    const bool orders = operation.mode.variant > 1;
    return orders ? fast_handler<test_integers<T, less>>(operation)
                  : fast_handler<test_integers<Bits<T>, equal>>(operation);
  });
}

template <class Candidates>
Handlers select_set(const Operation& operation) {
  return for_type(Candidates(), operation.mode.source_type,
                  []<class T>(T) { return Handlers{set_value<T>}; });
}

template <class T>
void choose(const Instruction& instruction, Context& context, LaneMask lanes) {
  const Lanes<T> a(context, instruction.sources[0]);
  const Lanes<T> b(context, instruction.sources[1]);
  const LaneMask first = read_predicate(context, instruction.sources[2]);
  write_own_lanes(context, instruction.results[0], lanes,
                  [=](unsigned lane) { return blend(spread<T>(first, lane), a[lane], b[lane]); });
}

Handlers select_selp(const Operation& operation) {
  return for_type(Words(), operation.mode.type,
                  [&]<class T>(T) { return fast_handler<choose<T>>(operation); });
}

template <class Test>
struct ChooseBySign {
  template <class T>
  static T of(const FloatRules& rules, T a, T b, Test test) {
    return rules.input(test) >= 0 ? a : b;
  }
};

struct Classify {
  template <class T>
  static bool of(const Mode& mode, T a) {
    const bool subnormal = std::fpclassify(a) == FP_SUBNORMAL;
    const std::array<bool, 6> tests{std::isfinite(a),
                                    std::isinf(a),
                                    !std::isnan(a),
                                    std::isnan(a),
                                    std::isfinite(a) && !subnormal,
                                    subnormal};
    return tests[mode.variant];
  }
};

constexpr std::string_view integers = "b16|b32|b64|u16|u32|u64|s16|s32|s64";
constexpr std::string_view from_integers =
    "u32|s32|f32|f16|bf16 b16|b32|b64|u16|u32|u64|s16|s32|s64";
constexpr std::string_view from_floats = "u32|s32|f32|f16|bf16 f32|f64";

constexpr auto rows = std::to_array<Opcode>({
    {"setp", integer_tests, integers, "=pred|pred T T", Cost::compare, select_integer_setp},
    {"setp", joined_integer_tests, integers, "=pred|pred T T pred", Cost::compare,
     select_setp<Integers>},
    {"setp", float_tests, "f32|f64", "=pred|pred T T", Cost::compare, select_setp<Floats>},
    {"setp", joined_float_tests, "f32|f64", "=pred|pred T T pred", Cost::compare,
     select_setp<Floats>},
    {"set", integer_tests, from_integers, "=T S S", Cost::bit_field, select_set<Integers>},
    {"set", joined_integer_tests, from_integers, "=T S S pred", Cost::bit_field,
     select_set<Integers>},
    {"set", float_tests, from_floats, "=T S S", Cost::bit_field, select_set<Floats>},
    {"set", joined_float_tests, from_floats, "=T S S pred", Cost::bit_field, select_set<Floats>},
    {"selp", "", "b16|b32|b64|u16|u32|u64|s16|s32|s64|f32|f64", "=T T T pred", Cost::select,
     select_selp},
    {"slct", "", "b16|b32|b64|u16|u32|u64|s16|s32|s64|f32|f64 s32", "=T T T S", Cost::bit_field,
     rare_typed<ChooseBySign<s32>, Words>},
    {"slct", "ftz?", "b16|b32|b64|u16|u32|u64|s16|s32|s64|f32|f64 f32", "=T T T S", Cost::bit_field,
     rare_typed<ChooseBySign<float>, Words>},
    {"testp", "finite|infinite|number|notanumber|normal|subnormal", "f32|f64", "=pred T",
     Cost::compare, rare_typed<Classify, Floats>},
});

}  // namespace
}  // namespace comparison

std::span<const Opcode> comparison_opcodes() { return comparison::rows; }

}  // namespace uvasim::ptx
