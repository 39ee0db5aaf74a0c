#include <span>

#include "sim/ptx/decode/operands.hpp"

namespace uvasim::ptx {
namespace {

/// `formal` is null in an indirect call.
Transfer decode_transfer(const syntax::Operand& actual, const syntax::Declaration* formal,
                         bool is_result, Names& names, Operation& call) {
  const syntax::Declaration* declared =
      actual.kind == syntax::Operand::Kind::name ? names.resolve(actual).declaration : nullptr;
  if (declared != nullptr && declared->space == StateSpace::param) {
    const Place place = names.place_of(*declared, actual.position);
    if (place.space != StateSpace::argument) {
      names.source().fail(actual.position, "a kernel's parameter must be loaded to be passed on");
    }
    if (formal != nullptr && formal->bytes() != 0 && formal->bytes() != declared->bytes()) {
      names.source().fail(actual.position, "'{}' has {} bytes, but '{}' has {}", actual.name,
                          declared->bytes(), formal->name, formal->bytes());
    }
    return {true, static_cast<std::uint32_t>(place.offset),
            static_cast<std::uint32_t>(declared->bytes())};
  }
  const syntax::Declaration* typed = formal != nullptr ? formal : declared;
  const Type type = typed != nullptr ? typed->type : actual.literal.type;
  std::vector<Operand>& operands = is_result ? call.results : call.sources;
  operands.push_back(OperandDecoder(names, call).decode(actual, {type, is_result}));
  return {false, static_cast<std::uint32_t>(operands.size() - 1), bytes_of(type)};
}

/// A vector of registers is passed as its parts.
void add_transfers(const syntax::Operand& actual, const syntax::Declaration* formal, bool is_result,
                   Names& names, Operation& call) {
  std::vector<Transfer>& transfers = is_result ? call.call.results : call.call.parameters;
  const Meaning meaning =
      actual.kind == syntax::Operand::Kind::name ? names.resolve(actual) : Meaning{};
  const auto parts_of = [](const syntax::Declaration* declared) {
    return declared != nullptr && declared->space == StateSpace::reg ? declared->vector : 1;
  };
  const std::uint32_t parts = meaning.component ? 1 : parts_of(meaning.declaration);
  if (formal != nullptr && parts_of(formal) != parts)
    names.source().fail(actual.position,
                        "this and '{}' must be vectors of registers of one length, or neither",
                        formal->name);
  if (parts == 1)
    return transfers.push_back(decode_transfer(actual, formal, is_result, names, call));
  for (std::uint32_t part = 0; part < parts; ++part) {
    const std::string name = fmt::format("{}.{}", actual.name, "xyzw"[part]);
    syntax::Operand component = actual;
    component.name = name;
    transfers.push_back(decode_transfer(component, formal, is_result, names, call));
  }
}

void check_callee(const syntax::Function& callee, std::size_t results, std::size_t arguments,
                  const Source& source, Position position) {
  if (callee.is_kernel) {
    source.fail(position, "'{}' is a kernel, and cannot be called", callee.name);
  }
  if (results != callee.result_count || arguments != callee.parameter_count) {
    source.fail(position, "'{}' takes {} arguments and gives {} results, not {} and {}",
                callee.name, callee.parameter_count, callee.result_count, arguments, results);
  }
  if (!callee.is_defined) {
    source.decline(position,
                   "the function '{}' is not defined in this module, and "
                   "calls to it are not supported",
                   callee.name);
  }
}

}  // namespace

void decode_call(const syntax::Statement& statement, Names& names, Operation& call) {
  std::span<const syntax::Operand> rest = statement.operands;
  const auto take_list = [&]() -> std::span<const syntax::Operand> {
    if (rest.empty() || rest.front().kind != syntax::Operand::Kind::list) return {};
    return std::exchange(rest, rest.subspan(1)).front().parts;
  };
  const auto results = take_list();
  if (rest.empty() || rest.front().kind != syntax::Operand::Kind::name) {
    names.source().fail(statement.position, "expected the function to call");
  }
  const syntax::Operand& target = std::exchange(rest, rest.subspan(1)).front();
  const auto arguments = take_list();

  const Meaning meaning = names.resolve(target);
  const bool direct = meaning.kind == Meaning::Kind::function;
  if (rest.size() != (direct ? 0 : 1)) {
    names.source().fail(statement.position, "{}",
                        direct ? "a direct call ends with its arguments"
                               : "an indirect call ends with a prototype or a list of targets");
  }
  const syntax::Function* callee = direct ? &names.module().functions[meaning.index] : nullptr;
  if (direct) {
    check_callee(*callee, results.size(), arguments.size(), names.source(), target.position);
    call.callee = meaning.index;
  } else {
    call.sources.push_back(OperandDecoder(names, call).decode(target, {Type::u64}));
  }

  std::size_t formals = 0;
  const auto next_formal = [&] { return direct ? &callee->variables[formals++] : nullptr; };
  for (const syntax::Operand& result : results) {
    add_transfers(result, next_formal(), true, names, call);
  }
  for (const syntax::Operand& argument : arguments) {
    add_transfers(argument, next_formal(), false, names, call);
  }
}

}  // namespace uvasim::ptx
