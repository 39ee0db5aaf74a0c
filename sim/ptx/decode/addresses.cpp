#include <utility>

#include "sim/ptx/decode/operands.hpp"

namespace uvasim::ptx {

void OperandDecoder::add_address(const syntax::Operand& operand) {
  if (operand.kind != syntax::Operand::Kind::address || operand.negated || !operand.parts.empty() ||
      is_float(operand.literal.type)) {
    fail(operand, "expected an address, such as [%rd1+8]");
  }
  StateSpace& space = operation_.mode.space;
  const StateSpace written = space;
  if (space == StateSpace::param && !names_.in_kernel() && !operation_.has("param::entry")) {
    space = StateSpace::argument;
  }
  Place place;
  const Meaning meaning = operand.name.empty() ? Meaning{} : names_.resolve(operand);
  if (meaning.kind == Meaning::Kind::variable) {
    place = names_.place_of(*meaning.declaration, operand.position);
    if (written != StateSpace::generic && written != meaning.declaration->space) {
      fail(operand, "'{}' is a .{} variable, but this accesses .{}", operand.name,
           name_of(place.space), name_of(written));
    }
    space = place.space;
  } else if (meaning.declaration != nullptr) {
    place.base = decode_register(operand, meaning, {Type::u32, false, true});
  } else if (!operand.name.empty()) {
    fail(operand, "'{}' is not an address", operand.name);
  }
  if (writes_memory(operation_.effect) &&
      (space == StateSpace::constant || space == StateSpace::param)) {
    fail(operand, "{} cannot be written",
         space == StateSpace::constant ? "a .const variable" : "a kernel's parameters");
  }
  operation_.sources.push_back(place.base);
  operation_.offset = place.offset + operand.literal.bits;
}

void OperandDecoder::add_texture(const syntax::Operand& operand) {
  if (operand.kind != syntax::Operand::Kind::address)
    fail(operand, "expected a texture, such as [%rd1, {{%f1}}]");
  if (operand.name.empty()) {
    operation_.sources.push_back(Operand::double_word(operand.literal.bits));
  } else if (operand.parts.size() > 1 || names_.resolve(operand).kind != Meaning::Kind::reg) {
    names_.source().decline(
        operand.position, "texture references and samplers are not supported; use texture objects");
  } else {
    operation_.sources.push_back(decode_register(operand, names_.resolve(operand), {Type::u64}));
  }
  if (operand.parts.empty()) return operation_.list_lengths.push_back(0);
  add_list(operand.parts[0], {Type::b32});
}

void OperandDecoder::add_tensor(const syntax::Operand& operand) {
  if (operand.kind != syntax::Operand::Kind::address || operand.parts.size() != 1)
    fail(operand, "expected a tensor map and its coordinates, such as [%rd1, {{%r1, %r2}}]");
  syntax::Operand map = operand;
  map.parts.clear();
  const Effect effect = std::exchange(operation_.effect, Effect::load);  // the map is only read
  add_base_and_offset(map, StateSpace::generic);
  operation_.effect = effect;
  if (operation_.mode.space != StateSpace::generic)
    operation_.sources.back().value += window_of(operation_.mode.space);
  add_list(operand.parts[0], {Type::b32});
}

void OperandDecoder::add_base_and_offset(const syntax::Operand& operand, StateSpace space) {
  operation_.mode.space = space;
  add_address(operand);
  operation_.sources.push_back(Operand::double_word(std::exchange(operation_.offset, 0)));
}

}  // namespace uvasim::ptx
