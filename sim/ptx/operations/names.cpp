#include "sim/ptx/operations/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "sim/base/lookup.hpp"
#include "sim/base/text.hpp"
#include "sim/base/units.hpp"

namespace uvasim::ptx {
namespace {

constexpr std::uint64_t max_parameter_bytes = 32764;
constexpr std::uint64_t max_stack_frame_bytes = 512 * KiB;

using SymbolKind = syntax::Symbol::Kind;

}  // namespace

Names::Names(const syntax::Module& module, const syntax::Function& syntax,
             const ModuleLayout& layout, const Source& source, Function& function)
    : module_(module), syntax_(syntax), layout_(layout), source_(source), function_(function) {
  if (in_kernel()) {
    const std::vector<Parameter> parameters = lay_out_parameters(syntax, source);
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      frame_places_[&syntax.variables[index]] = {StateSpace::param, {}, parameters[index].offset};
    }
  } else {
    function.interface.push_back(function.new_register(Width::double_word));
  }
  lay_out_stack();
  if (!in_kernel()) describe_signature();
}

/// Scopes that are never open together, such as those of two calls, share their space.
void Names::lay_out_stack() {
  std::vector<std::uint64_t> tops(syntax_.scopes.size(), in_kernel() ? layout_.local_bytes : 0);
  for (std::size_t scope = 0; scope < tops.size(); ++scope) {
    std::vector<const syntax::Declaration*> variables;
    for (const auto& entry : syntax_.scopes[scope].symbols) {
      if (entry.second.kind == SymbolKind::variable) {
        variables.push_back(&syntax_.variables[entry.second.index]);
      }
    }
    std::ranges::sort(variables);
    tops[scope] = tops[syntax_.scopes[scope].parent];
    for (const syntax::Declaration* variable : variables) {
      const bool local = variable->space == StateSpace::local;
      if (!local && variable->space != StateSpace::param) continue;
      if (frame_places_.contains(variable)) continue;
      const std::uint64_t offset = round_up(tops[scope], variable->alignment);
      tops[scope] = offset + variable->bytes();
      if (tops[scope] > max_stack_frame_bytes) {
        source_.fail(variable->position, "a thread's local variables take more than 512 KiB");
      }
      frame_places_[variable] = {local ? StateSpace::local : StateSpace::argument, frame(), offset};
      function_.stack_alignment = std::max(function_.stack_alignment, variable->alignment);
    }
  }
  function_.stack_bytes = static_cast<std::uint32_t>(std::ranges::max(tops));
}

void Names::describe_signature() {
  for (std::uint32_t index = 0; index < syntax_.result_count + syntax_.parameter_count; ++index) {
    const syntax::Declaration& variable = syntax_.variables[index];
    Signature& signature = function_.signature;
    std::vector<Transfer>& transfers =
        index < syntax_.result_count ? signature.results : signature.parameters;
    if (variable.space == StateSpace::reg) {
      for (std::uint32_t component = 0; component < variable.vector; ++component) {
        transfers.push_back({false, static_cast<std::uint32_t>(function_.interface.size()),
                             bytes_of(variable.type)});
        function_.interface.push_back(
            register_of({.declaration = &variable, .component = component}));
      }
    } else if (const Place* place = find_in(frame_places_, &variable)) {
      transfers.push_back({true, static_cast<std::uint32_t>(place->offset),
                           static_cast<std::uint32_t>(variable.bytes())});
    } else {
      source_.fail(variable.position, "a parameter needs a name of its own");
    }
  }
}

const syntax::Symbol* Names::find(std::string_view name, std::uint32_t scope,
                                  std::uint32_t& number) const {
  constexpr std::size_t most_digits = 10;
  const std::size_t first_digit = std::max(name.find_last_not_of("0123456789") + 1,
                                           name.size() - std::min(name.size(), most_digits));
  for (;; scope = syntax_.scopes[scope].parent) {
    const syntax::Scope& names = syntax_.scopes[scope];
    number = 0;
    if (const syntax::Symbol* symbol = find_in(names.symbols, name)) return symbol;
    for (std::size_t digit = first_digit; digit < name.size(); ++digit) {
      const syntax::Symbol* family = find_in(names.numbered, name.substr(0, digit));
      if (family == nullptr) continue;
      const bool parsed =
          std::from_chars(name.data() + digit, name.data() + name.size(), number).ec == std::errc();
      if (parsed && number < syntax_.variables[family->index].numbered) return family;
    }
    if (scope == 0) return nullptr;
  }
}

std::optional<Meaning> Names::find_variable(std::string_view name) const {
  Meaning meaning;
  if (const syntax::Symbol* symbol = find(name, scope_, meaning.index)) {
    if (symbol->kind != SymbolKind::variable) return std::nullopt;
    meaning.declaration = &syntax_.variables[symbol->index];
  } else if (const std::uint32_t* index = find_in(module_.variable_index, name)) {
    meaning.declaration = &module_.variables[*index];
  } else {
    return std::nullopt;
  }
  if (meaning.declaration->space != StateSpace::reg) meaning.kind = Meaning::Kind::variable;
  return meaning;
}

Meaning Names::resolve(const syntax::Operand& operand) const {
  const std::string_view name = operand.name;
  if (const auto variable = find_variable(name)) return *variable;
  if (const auto* special = std::ranges::find(special_register_names, name);
      special != special_register_names.end()) {
    return {.kind = Meaning::Kind::special,
            .index = static_cast<std::uint32_t>(special - special_register_names.begin())};
  }
  if (const std::uint32_t* index = find_in(module_.function_index, name)) {
    return {.kind = Meaning::Kind::function, .index = *index};
  }
  if (name.size() > 2 && name[name.size() - 2] == '.') {
    const std::size_t component = std::string_view("xyzwrgba").find(name.back());
    auto vector = find_variable(name.substr(0, name.size() - 2));
    if (vector && vector->kind == Meaning::Kind::reg && component != std::string_view::npos &&
        vector->declaration->vector > std::max<std::size_t>(component % 4, 1)) {
      vector->component = component % 4;
      return *vector;
    }
  }
  for (const auto& [alias, special] : special_register_aliases) {
    if (name != alias) continue;
    return {.kind = Meaning::Kind::special, .index = static_cast<std::uint32_t>(special)};
  }
  for (const auto& [prefix, value] : fixed_special_registers) {
    if (name.starts_with(prefix)) return {.kind = Meaning::Kind::fixed, .index = value};
  }
  if (name.starts_with("%reserved_smem")) {
    source_.decline(operand.position, "the register '{}' is not supported", name);
  }
  source_.fail(operand.position, "unknown {} '{}'{}", name.starts_with('%') ? "register" : "name",
               name, suggest(name, scope_, SymbolKind::variable));
}

std::string Names::suggest(std::string_view name, std::uint32_t scope, SymbolKind kind) const {
  std::vector<std::string> known;
  if (kind == SymbolKind::variable) {
    known.assign(special_register_names.begin(), special_register_names.end());
    for (const auto& entry : module_.variable_index) known.emplace_back(entry.first);
    for (const auto& entry : module_.function_index) known.emplace_back(entry.first);
  }
  const std::size_t first_digit = name.find_last_not_of("0123456789") + 1;
  const std::uint64_t number = to_number(name.substr(first_digit)).value_or(0);
  for (;; scope = syntax_.scopes[scope].parent) {
    for (const auto& [text, symbol] : syntax_.scopes[scope].symbols) {
      if (symbol.kind == kind) known.emplace_back(text);
    }
    for (const auto& [prefix, symbol] : syntax_.scopes[scope].numbered) {
      if (symbol.kind != kind) continue;
      const std::uint64_t last = syntax_.variables[symbol.index].numbered - 1;
      if (prefix == name.substr(0, first_digit)) {
        return fmt::format("; only {0}0 to {0}{1} are declared", prefix, last);
      }
      known.push_back(fmt::format("{}{}", prefix, std::min(number, last)));
    }
    if (scope == 0) break;
  }
  std::ranges::sort(known);
  return did_you_mean(name, known);
}

std::uint32_t Names::find_label(const syntax::Operand& operand, std::uint32_t scope,
                                SymbolKind kind) const {
  const std::string_view what = kind == SymbolKind::label ? "label" : ".branchtargets list";
  if (operand.kind != syntax::Operand::Kind::name || operand.negated || operand.literal.bits != 0) {
    source_.fail(operand.position, "expected a {}", what);
  }
  std::uint32_t number = 0;
  const syntax::Symbol* symbol = find(operand.name, scope, number);
  if (symbol == nullptr || symbol->kind != kind) {
    source_.fail(operand.position, "unknown {} '{}'{}", what, operand.name,
                 suggest(operand.name, scope, kind));
  }
  return symbol->index;
}

std::uint32_t Names::label(const syntax::Operand& operand) const {
  return find_label(operand, scope_, SymbolKind::label);
}

std::vector<std::uint32_t> Names::labels(const syntax::Operand& operand) const {
  const syntax::TargetList& list =
      syntax_.target_lists[find_label(operand, scope_, SymbolKind::branch_targets)];
  if (list.labels.empty()) source_.fail(operand.position, "this list of targets is empty");
  std::vector<std::uint32_t> statements;
  for (const syntax::Operand& target : list.labels) {
    statements.push_back(find_label(target, list.scope, SymbolKind::label));
  }
  return statements;
}

Operand Names::register_of(const Meaning& meaning) {
  const auto [entry, is_new] =
      registers_.try_emplace({meaning.declaration, meaning.index, meaning.component.value_or(0)});
  if (is_new) entry->second = function_.new_register(width_of(meaning.declaration->type));
  return entry->second;
}

Operand Names::carry() {
  if (!carry_) carry_ = function_.new_register(Width::predicate);
  return *carry_;
}

Operand Names::frame() const { return in_kernel() ? Operand{} : function_.interface.front(); }

Operand Names::stack_top() {
  if (!stack_top_) stack_top_ = function_.new_register(Width::double_word);
  return *stack_top_;
}

Place Names::place_of(const syntax::Declaration& variable, Position use) const {
  if (const Place* place = find_in(frame_places_, &variable)) return *place;
  const std::uint64_t* const found = find_in(layout_.places, &variable);
  if (found == nullptr) {
    source_.decline(use, "'{}' is not defined in this module", variable.name);
  }
  if (variable.space == StateSpace::shared) {
    return {variable.space,
            {.kind = Operand::Kind::shared_address, .index = static_cast<std::uint32_t>(*found)}};
  }
  if (variable.space != StateSpace::global) return {variable.space, {}, *found};
  return {variable.space,
          {.kind = Operand::Kind::image_address,
           .width = Width::double_word,
           .index = variable.is_managed ? 1U : 0U},
          *found - (variable.is_managed ? layout_.image.managed_offset : 0)};
}

std::vector<Parameter> lay_out_parameters(const syntax::Function& kernel, const Source& source) {
  std::vector<Parameter> parameters;
  std::uint64_t end = 0;
  for (std::uint32_t index = 0; index < kernel.parameter_count; ++index) {
    const syntax::Declaration& variable = kernel.variables[index];
    const std::uint64_t offset = round_up(end, variable.alignment);
    end = offset + variable.bytes();
    if (end > max_parameter_bytes) {
      source.fail(variable.position, "a kernel's parameters take at most {} bytes",
                  max_parameter_bytes);
    }
    parameters.push_back({std::string(variable.name), static_cast<std::uint32_t>(offset),
                          static_cast<std::uint32_t>(variable.bytes()), is_float(variable.type),
                          is_signed(variable.type), is_untyped(variable.type),
                          variable.is_array || variable.vector > 1});
  }
  return parameters;
}

}  // namespace uvasim::ptx
