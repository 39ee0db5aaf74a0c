#include "sim/ptx/timing/recipes.hpp"

#include <algorithm>
#include <bit>

namespace uvasim::ptx {
namespace {

bool is_wide(const Operation& operation) { return bytes_of(operation.mode.type) == 8; }
bool is_power_of_two(const Operand& operand) {
  return operand.is_immediate() && std::has_single_bit(operand.value);
}

/// The upper half of a product takes the multiplier twice.
std::string_view multiply_recipe(const Operation& operation) {
  if (is_wide(operation)) return operation.has("hi") ? "mmMMMMmMAAAA" : "mmmM";
  if (operation.has("hi")) return "MM";
  if (operation.has("wide") && bytes_of(operation.mode.type) == 4) return "mM";
  return operation.has("lo") && is_power_of_two(operation.sources[1]) ? "A" : "M";
}

/// A reciprocal in floating point, refined in integers; then a multiply and two corrections.
std::string_view divide_recipe(const Operation& operation, bool has_reciprocal) {
  const Operand& divisor = operation.sources[1];
  const bool wide = is_wide(operation);
  const bool has_sign = is_signed(operation.mode.type);
  if (is_power_of_two(divisor)) return has_sign ? "III" : "I";
  if (divisor.is_immediate()) {
    return wide ? "mmMMMMmMAAiI" : operation.is("rem") ? "MMIM" : has_sign ? "MMII" : "MMI";
  }
  if (wide) return "BSSISmMmMMAmMmMMPmMmMMAmMmMMPmMmMMAmMmMMPmMmMMAmMmMMPmMmMMAmMmMMPiiiiBA";
  if (has_reciprocal) return has_sign ? "IMMAMPaAPAiiiAI" : "MMAMPAPAI";
  return has_sign ? "iISSASAMMMMMAMPaAPAiiiAI" : "SSASAMMMMMAMPaAPAiI";
}

/// Each is an estimate and its refinement, with a branch round the code for special cases.
std::string_view exact_float_recipe(const Operation& operation) {
  const bool f64 = operation.mode.type == Type::f64;
  if (operation.is("div")) {
    if (operation.has("full")) return "iPfFSF";
    return f64 ? "uSuDDDDDDDDFPuBB" : "uusSFFFFFBB";
  }
  if (operation.is("rcp")) return f64 ? "uuSiDDDDDiBB" : "uAIPBSFFFB";
  return f64 ? "uiSuDDDDDDDdiiBB" : "uAPsBFfFFFB";
}

std::string_view convert_recipe(const Operation& operation) {
  const Mode& mode = operation.mode;
  if (mode.type == Type::f32 && mode.source_type == Type::f32 && !mode.integral) return "F";
  if (is_float(mode.type) || is_float(mode.source_type)) {
    if (bytes_of(mode.type) == 8 || bytes_of(mode.source_type) == 8) return "S";
    const bool from_word = !is_float(mode.source_type) && bytes_of(mode.source_type) == 4;
    if (from_word && mode.rounding <= Rounding::zero) return "I";
    if (mode.source_type == Type::f32 && is_float(mode.type) && mode.type != Type::f32) return "I";
    return mode.source_type == Type::f16 && mode.type == Type::f32 ? "F" : "S";
  }
  // A 64-bit value is a pair of registers, and the upper one is often known to be zero.
  const bool truncates = bytes_of(mode.type) <= bytes_of(mode.source_type);
  const bool pads = bytes_of(mode.source_type) == 4 && !is_signed(mode.source_type);
  return !mode.saturate && (truncates || pads) ? "" : "I";
}

/// Without .ftz, a subnormal is scaled on its way into the unit and out of it.
std::string_view special_function_recipe(const Operation& operation) {
  if (operation.is("sin") || operation.is("cos")) return "FS";
  const bool direct = operation.mode.flush || operation.is("tanh");
  if (operation.is("div")) return direct ? "SF" : "PfFSF";
  return direct ? "S" : "PFSF";
}

/// A step is 16 x 8 x 8 multiply-adds of halves, or a quarter of 8 x 8 x 4 of doubles.
std::string_view tensor_recipe(const Operation& operation) {
  constexpr std::string_view steps = "tttttttttttttttttttttttttttttttT";
  const Mode& mode = operation.mode;
  const std::size_t products = std::size_t{mode.shape.m} * mode.shape.n * mode.shape.k;
  const std::size_t count = products * std::max(bits_of(mode.source_type), 1U) /
                            (mode.source_type == Type::f64 ? 4096 : 16384);
  return steps.substr(steps.size() - std::clamp<std::size_t>(count, 1, steps.size()));
}

std::string_view memory_recipe(const Operation& operation) {
  if (operation.mode.space == StateSpace::shared) {
    return atomic_form_of(operation, false) == simt::AtomicForm::retried ? "luuuuL" : "L";
  }
  return operation.mode.space == StateSpace::argument ? "U" : "C";
}

}  // namespace

std::string_view recipe_for(const Operation& operation, bool has_reciprocal) {
  if (operation.is_event()) return "E";
  const bool wide = is_wide(operation);
  const bool f64 = operation.mode.type == Type::f64;
  switch (operation.opcode->cost) {
    case Cost::move:
      if (operation.offset != 0) return "A";
      return operation.guard ? "A" : "";
    case Cost::sign: return "";
    case Cost::add: return wide ? "iA" : "A";
    case Cost::logic: return wide ? "iI" : "I";
    case Cost::shift:
      if (operation.is("shl") && operation.sources[1].is_immediate()) return wide ? "aI" : "A";
      return wide ? "iI" : "I";
    case Cost::select:
      if (f64 && (operation.is("min") || operation.is("max"))) return "uuDAiIiI";
      return wide ? "iI" : "I";
    case Cost::compare: return f64 ? "D" : wide ? "II" : "I";
    case Cost::bit_field: return wide ? "iIiI" : "II";
    case Cost::bit_count: return wide ? "sSI" : operation.is("clz") ? "SA" : "S";
    case Cost::multiply: return multiply_recipe(operation);
    case Cost::divide: return divide_recipe(operation, has_reciprocal);
    case Cost::float_arithmetic: return f64 ? "D" : "F";
    case Cost::float_divide:
    case Cost::float_root: return exact_float_recipe(operation);
    case Cost::special_function: return special_function_recipe(operation);
    case Cost::convert: return convert_recipe(operation);
    case Cost::half: return "H";
    case Cost::tensor: return tensor_recipe(operation);
    case Cost::texture: return "X";
    case Cost::service: return "U";
    case Cost::shuffle: return operation.is("redux") ? "XX" : "X";
    case Cost::vote: return operation.effect == Effect::warp_barrier ? "U" : "I";
    case Cost::match: return "XXXXXXXX";  // as for 16 different values
    case Cost::memory: return memory_recipe(operation);
    case Cost::control:
      return operation.effect == Effect::call || operation.effect == Effect::ret ? "uBBB" : "B";
  }
  return "";
}

simt::AtomicForm atomic_form_of(const Operation& operation, bool is_uniform) {
  using simt::AtomicForm;
  if (operation.effect != Effect::atomic && operation.effect != Effect::reduction) {
    return AtomicForm::plain;
  }
  const bool shared = operation.mode.space == StateSpace::shared;
  if (operation.has("cas")) return AtomicForm::compare_and_swap;
  if (operation.has("exch") || (!operation.is("atom") && !operation.is("red"))) {
    return AtomicForm::plain;
  }
  if (is_float(operation.mode.type) || is_wide(operation)) {
    if (shared) return AtomicForm::retried;
    if (is_float(operation.mode.type)) return AtomicForm::plain;
  }
  const Operand& amount = operation.sources[1];
  const bool counts = operation.effect == Effect::reduction && operation.has("add") &&
                      amount.is_immediate() && amount.value == 1;
  return is_uniform || (shared && counts) ? AtomicForm::combined : AtomicForm::plain;
}

simt::OpClass class_of(char letter) {
  constexpr std::string_view letters = "IAPMFHDTSU-CXLB-E";  // in the order of OpClass
  static_assert(letters.size() == simt::op_class_count);
  return static_cast<simt::OpClass>(letters.find(static_cast<char>(letter & ~('a' - 'A'))));
}

}  // namespace uvasim::ptx
