#include "sim/ptx/decode/operands.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/ptx/operations/mnemonic.hpp"
#include "sim/ptx/syntax/expression.hpp"

namespace uvasim::ptx {
namespace {

using Written = syntax::Operand::Kind;

bool can_hold(Type declared, OperandDecoder::Expected expected) {
  const Type wanted = expected.type;
  if (declared == Type::pred || wanted == Type::pred) return declared == wanted;
  if (!is_untyped(declared) && !is_untyped(wanted) && is_float(declared) != is_float(wanted)) {
    return false;
  }
  if (bytes_of(declared) == bytes_of(wanted)) return true;
  return expected.may_be_wider && bytes_of(declared) > bytes_of(wanted) &&
         !(is_float(declared) && is_float(wanted));
}

Type untyped(unsigned bytes) { return *type_named(fmt::format("b{}", 8 * bytes)); }

}  // namespace

void OperandDecoder::decode_all(const syntax::Statement& statement) {
  const std::vector<std::string_view> patterns = split(operation_.opcode->operands, ' ');
  const auto count_ending = [&](std::string_view end) {
    return static_cast<std::size_t>(std::ranges::count_if(
        patterns, [&](std::string_view pattern) { return pattern.ends_with(end); }));
  };
  const bool hinted = operation_.has("L2::cache_hint");
  const bool masked = operation_.has("multicast::cluster");
  const std::size_t most = patterns.size() - count_ending("carry") -
                           (hinted ? 0 : count_ending("hint")) -
                           (masked ? 0 : count_ending("mask"));
  const std::size_t least = most - count_ending("?");
  const std::size_t given = statement.operands.size();
  if (given < least || given > most) {
    const std::string range =
        least == most ? "" : fmt::format("{} {} ", least, most == least + 1 ? "or" : "to");
    names_.source().fail(statement.position, "'{}' takes {}{} operand{}, not {}", statement.opcode,
                         range, most, most == 1 ? "" : "s", given);
  }
  std::size_t optional = given - least;
  auto next = statement.operands.begin();
  for (const std::string_view pattern : patterns) {
    if (pattern == "carry") {
      operation_.sources.push_back(names_.carry());
    } else if (pattern == "=carry") {
      if (operation_.has("cc")) operation_.results.push_back(names_.carry());
    } else if (pattern == "mask") {
      if (masked) add_scalar(*next++, {Type::b16, false, true});
    } else if (pattern == "hint") {
      if (hinted) decode(*next++, {Type::b64});
    } else if (pattern.ends_with('?') && optional == 0) {
      if (!pattern.starts_with('*') && pattern != "any?" && pattern != "word?")
        operation_.sources.push_back(Operand::word(0));
    } else {
      if (pattern.ends_with('?')) --optional;
      add(*next++, pattern);
    }
  }
  operation_.sources.insert(operation_.sources.end(), selectors_.begin(), selectors_.end());
}

void OperandDecoder::add(const syntax::Operand& operand, std::string_view pattern) {
  if (pattern == "[]") return add_address(operand);
  if (pattern == "[*]") return add_texture(operand);
  if (pattern == "[map]") return add_tensor(operand);
  if (pattern == "halves") return add_list(operand, {Type::b16});
  if (pattern == "matrix") {
    if (operand.kind == Written::vector) return add_list(operand, {Type::b32});
    operation_.list_lengths.push_back(0);
    return add_scalar(operand, {Type::b64});
  }
  if (pattern.starts_with('[')) {
    return add_base_and_offset(operand, *state_space_named(pattern.substr(1, pattern.size() - 2)));
  }
  if (pattern == "word?") return add_scalar(operand, {Type::u32});
  if (pattern.starts_with("any")) {
    const Meaning meaning = operand.kind == Written::name ? names_.resolve(operand) : Meaning{};
    const bool is_predicate =
        meaning.declaration != nullptr && meaning.declaration->type == Type::pred;
    return add_scalar(operand, {is_predicate ? Type::pred : Type::u32});
  }
  if (pattern == "label") return operation_.targets.push_back(names_.label(operand));
  if (pattern == "labels") {
    operation_.targets = names_.labels(operand);
    return;
  }
  const auto marked = [&](char mark) { return pattern.find(mark) != std::string_view::npos; };
  Expected expected{type_for(pattern), marked('='), marked('~') || marked('{')};
  const std::size_t parts = marked('<') ? parts_of(operand) : 0;

  if (marked('*')) {
    add_list(operand, {bytes_of(expected.type) == 8 ? Type::b64 : Type::b32, expected.is_result});
  } else if (marked('.')) {
    add_with_selector(operand, expected);
  } else if (marked('|') && operand.kind == Written::pair) {
    add_scalar(operand.parts[0], expected);
    add_scalar(operand.parts[1], {Type::pred, true});
  } else if (parts > 1) {
    if ((parts != 2 && parts != 4) || parts > bytes_of(expected.type) ||
        operation_.results.size() > 1) {
      fail(operand, "a .{} cannot be made of these parts", name_of(expected.type));
    }
    expected.type = untyped(bytes_of(expected.type) / static_cast<unsigned>(parts));
    add_vector(operand, expected, parts);
  } else {
    add_vector(operand, expected, marked('{') ? operation_.mode.vector : 1);
  }
}

std::size_t OperandDecoder::parts_of(const syntax::Operand& operand) const {
  if (operand.kind == Written::vector) return operand.parts.size();
  if (operand.kind != Written::name || operand.name == "_") return 1;
  const Meaning meaning = names_.resolve(operand);
  const bool is_register = meaning.kind == Meaning::Kind::reg && meaning.declaration != nullptr;
  return is_register && !meaning.component ? meaning.declaration->vector : 1;
}

Type OperandDecoder::type_for(std::string_view pattern) const {
  pattern.remove_prefix(pattern.find_first_not_of("=~{<*"));
  const std::string_view name = pattern.substr(0, pattern.find_first_of("}>|?."));
  const Mode& mode = operation_.mode;
  if (name == "T") return mode.type;
  if (name == "S") return mode.source_type;
  if (name == "W") return bytes_of(mode.type) == 2 ? Type::u32 : Type::u64;
  return *type_named(name);
}

void OperandDecoder::add_scalar(const syntax::Operand& operand, Expected expected) {
  (expected.is_result ? operation_.results : operation_.sources)
      .push_back(decode(operand, expected));
}

void OperandDecoder::add_vector(const syntax::Operand& operand, Expected expected,
                                std::size_t count) {
  if (operand.kind == Written::vector && operand.parts.size() == count) {
    for (const syntax::Operand& part : operand.parts) add_scalar(part, expected);
    return;
  }
  if (count == 1) return add_scalar(operand, expected);

  Meaning whole = operand.kind == Written::name ? names_.resolve(operand) : Meaning{};
  if (whole.declaration == nullptr || whole.kind != Meaning::Kind::reg || whole.component ||
      whole.declaration->vector != count) {
    fail(operand, "expected a vector of {} elements", count);
  }
  for (std::uint32_t component = 0; component < count; ++component) {
    whole.component = component;
    (expected.is_result ? operation_.results : operation_.sources)
        .push_back(decode_register(operand, whole, expected));
  }
}

void OperandDecoder::add_list(const syntax::Operand& operand, Expected expected) {
  const std::size_t longest = operation_.is("wgmma") ? 128 : 32;
  const std::size_t length = operand.kind == Written::vector ? operand.parts.size() : 1;
  if (length > longest) fail(operand, "this list is too long");
  add_vector(operand, expected, length);
  operation_.list_lengths.push_back(static_cast<std::uint8_t>(length));
}

/// A selector such as .b3210 becomes a word of its digits, four bits each, after 0xB for bytes or
/// 0xA for halves. Without one, the word is zero.
void OperandDecoder::add_with_selector(syntax::Operand operand, Expected expected) {
  std::uint32_t selector = 0;
  if (const std::size_t dot = operand.name.rfind('.'); dot != std::string_view::npos) {
    const std::string_view digits = operand.name.substr(std::min(dot + 2, operand.name.size()));
    const char unit = operand.name[dot + 1];
    if ((unit == 'b' || unit == 'h') && !digits.empty() && digits.size() <= 4 &&
        digits.find_first_not_of(unit == 'b' ? "01234567" : "0123") == std::string_view::npos) {
      selector = unit == 'b' ? 0xB : 0xA;
      for (const char digit : digits) selector = selector << 4 | static_cast<unsigned>(digit - '0');
      operand.name = operand.name.substr(0, dot);
    }
  }
  add_scalar(operand, expected);
  selectors_.push_back(Operand::word(selector));
}

Operand OperandDecoder::decode(const syntax::Operand& operand, Expected expected) {
  const Width width = width_of(expected.type);
  if (operand.kind == Written::literal && !expected.is_result) {
    const auto bits = syntax::bits_as(operand.literal, expected.type);
    if (!bits) fail(operand, "this is not a .{} value", name_of(expected.type));
    return Operand::immediate(*bits, width);
  }
  if (operand.kind != Written::name) {
    fail(operand, "expected a register{}", expected.is_result ? "" : " or a value");
  }
  const bool may_negate = expected.type == Type::pred || operation_.is("vmad");
  if (operand.negated && (expected.is_result || !may_negate)) {
    fail(operand, "only a predicate that is read can be negated");
  }
  if (operand.name == "_" && expected.is_result) return names_.function().new_register(width);

  const Meaning meaning = names_.resolve(operand);
  const bool is_symbol =
      meaning.kind == Meaning::Kind::variable || meaning.kind == Meaning::Kind::function;
  if (!is_symbol && operand.literal.bits != 0) {
    if (before_ == nullptr || expected.is_result || is_float(expected.type) ||
        expected.type == Type::pred)
      fail(operand, "a register cannot have an offset here");
    syntax::Operand alone = operand;
    alone.literal = {};
    const Operand base = decode(alone, expected);
    return before_->compute(base.width == Width::word ? "add.u32" : "add.u64",
                            {base, Operand::immediate(operand.literal.bits, base.width)});
  }
  if (meaning.kind == Meaning::Kind::reg) return decode_register(operand, meaning, expected);
  if (expected.is_result) fail(operand, "'{}' cannot be written", operand.name);
  if (operand.negated && expected.type != Type::pred) {
    fail(operand, "only a register can be negated");
  }
  if (meaning.kind == Meaning::Kind::fixed) {
    return Operand::immediate(meaning.index ^ (operand.negated ? 1U : 0U), width);
  }
  if (meaning.kind == Meaning::Kind::special &&
      meaning.index == static_cast<unsigned>(Special::is_explicit_cluster) &&
      expected.type == Type::pred && before_ != nullptr) {
    Operand flag = before_->temporary(Width::predicate);
    before_->add("setp.ne.u32", {flag},
                 {Operand::of(Special::is_explicit_cluster), Operand::word(0)});
    flag.negated = operand.negated;
    return flag;
  }
  if (is_float(expected.type) || expected.type == Type::pred) {
    fail(operand, "'{}' is not a .{} value", operand.name, name_of(expected.type));
  }
  if (is_symbol) return decode_symbol(operand, meaning, expected.type);

  const Operand special{.kind = Operand::Kind::special, .width = width, .index = meaning.index};
  if (is_clock(special.special())) {
    if (!operation_.is("mov")) fail(operand, "only mov can read a clock");
    operation_.effect = Effect::clock;
  }
  return special;
}

Operand OperandDecoder::decode_register(const syntax::Operand& operand, const Meaning& meaning,
                                        Expected expected) {
  const Type declared = meaning.declaration->type;
  if (meaning.declaration->vector > 1 && !meaning.component) {
    fail(operand, "'{}' is a vector, but one value is needed here", operand.name);
  }
  if (!can_hold(declared, expected)) {
    fail(operand, "'{}' is a .{} register, but a .{} is needed here", operand.name,
         name_of(declared), name_of(expected.type));
  }
  Operand result = names_.register_of(meaning);
  result.negated = operand.negated;
  return result;
}

Operand OperandDecoder::decode_symbol(const syntax::Operand& operand, const Meaning& meaning,
                                      Type type) {
  if (meaning.kind == Meaning::Kind::function) {
    return Operand::immediate(address_of_function(meaning.index), width_of(type));
  }
  Place place = names_.place_of(*meaning.declaration, operand.position);
  place.offset += operand.literal.bits;
  if (place.base.is_register()) {  // the frame's address, to which only these two can add
    if (!operation_.is("mov") && !operation_.is("cvta")) {
      fail(operand, "only mov and cvta can take the address of '{}'", operand.name);
    }
    operation_.offset = place.offset;
    return place.base;
  }
  place.base.width = width_of(type);
  place.base.value = place.offset;
  return place.base;
}

}  // namespace uvasim::ptx
