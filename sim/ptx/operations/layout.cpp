#include "sim/ptx/operations/layout.hpp"

#include <algorithm>

#include "sim/base/lookup.hpp"
#include "sim/base/units.hpp"
#include "sim/ptx/syntax/expression.hpp"

namespace uvasim::ptx {
namespace {

constexpr std::uint64_t max_constant_bytes = 64 * KiB;
constexpr std::uint64_t max_initialised_bytes = 1 * GiB;
constexpr std::uint64_t max_image_bytes = 256 * TiB;  // all the virtual addresses

class ModuleLayouter {
 public:
  ModuleLayouter(const syntax::Module& module, const Source& source)
      : module_(module), source_(source) {}

  ModuleLayout lay_out() {
    layout_.address_taken.resize(module_.functions.size());
    for_each_variable(StateSpace::constant, [&](const auto& variable) { place(variable); });
    image_.constant_bytes = image_.bytes;
    image_.managed_offset = image_.bytes;
    for_each_variable(StateSpace::global, [&](const auto& variable) {
      if (variable.is_managed) place_managed(variable);
    });
    // Those with values go first, so that the large arrays of zeros need not be copied.
    for (const bool initialised : {true, false}) {
      for_each_variable(StateSpace::global, [&](const auto& variable) {
        if (!variable.is_managed && variable.initializers.empty() != initialised) place(variable);
      });
    }
    for (const StateSpace space : {StateSpace::constant, StateSpace::global}) {
      for_each_variable(space, [&](const auto& variable) { initialise(variable); });
    }
    for_each_variable(StateSpace::shared, [&](const auto& variable) {
      layout_.places[&variable] = layout_.shared_variables.size();
      layout_.shared_variables.push_back(&variable);
    });
    for (const syntax::Declaration& variable : module_.variables) {
      if (variable.space != StateSpace::local) continue;
      const std::uint64_t offset = layout_.places[&variable] =
          round_up(layout_.local_bytes, variable.alignment);
      layout_.local_bytes = offset + variable.bytes();
      if (layout_.local_bytes > 512 * KiB)
        source_.fail(variable.position, "the .local variables take more than 512 KiB");
    }
    for (const syntax::Function& function : module_.functions) note_pointers_in(function);
    return std::move(layout_);
  }

 private:
  template <class Visit>
  void for_each_variable(StateSpace space, Visit visit) const {
    const auto visit_all = [&](const std::vector<syntax::Declaration>& variables) {
      for (const syntax::Declaration& variable : variables) {
        const bool undefined = variable.is_extern && space != StateSpace::shared;
        if (variable.space == space && !undefined) visit(variable);
      }
    };
    visit_all(module_.variables);
    for (const syntax::Function& function : module_.functions) visit_all(function.variables);
  }

  void place(const syntax::Declaration& variable) {
    const bool constant = variable.space == StateSpace::constant;
    const std::uint64_t offset = round_up(image_.bytes, variable.alignment);
    image_.bytes = offset + variable.bytes();
    image_.alignment = std::max<std::uint64_t>(image_.alignment, variable.alignment);
    if (constant && image_.bytes > max_constant_bytes) {
      source_.fail(variable.position, "the .const variables take more than 64 KiB");
    }
    if (!variable.initializers.empty() && image_.bytes > max_initialised_bytes) {
      source_.fail(variable.position, "the variables with initial values take more than 1 GiB");
    }
    if (image_.bytes > max_image_bytes) {
      source_.fail(variable.position, "the .global variables take more than 256 TiB");
    }
    layout_.places[&variable] = offset;
    image_.variables.push_back({std::string(variable.name),
                                constant ? simt::Space::constant : simt::Space::global, offset,
                                variable.bytes(), variable.type, variable.is_managed});
  }

  void place_managed(const syntax::Declaration& variable) {
    // The range keeps its variables aligned wherever it is put.
    if (image_.managed_bytes == 0)
      image_.managed_offset = image_.bytes = round_up(image_.bytes, 4 * KiB);
    place(variable);
    image_.managed_bytes = image_.bytes - image_.managed_offset;
  }

  void note_pointers_in(const syntax::Function& function) {
    const auto note = [&](const syntax::Operand& operand) {
      if (operand.name.empty() || operand.name.front() == '%') return;
      const auto found = module_.function_index.find(operand.name);
      if (found != module_.function_index.end()) layout_.address_taken[found->second] = true;
    };
    for (const syntax::Statement& statement : function.statements) {
      for (const syntax::Operand& operand : statement.operands) {
        if (!statement.opcode.starts_with("call")) note(operand);
        std::ranges::for_each(operand.parts, note);
      }
    }
  }

  void initialise(const syntax::Declaration& variable) {
    const unsigned bytes = bytes_of(variable.type);
    for (const syntax::Initializer& initializer : variable.initializers) {
      const std::uint64_t offset = layout_.places.at(&variable) + initializer.element * bytes;
      image_.contents.resize(std::max<std::size_t>(image_.contents.size(), offset + bytes));
      Relocation field{offset, 0, std::min(bytes, 8U), initializer.shift};
      if (evaluate(initializer, variable.type, field)) {
        image_.relocations.push_back(field);
      } else {
        field.apply(0, image_.contents);
      }
    }
  }

  /// Returns whether the value counts from the start of the image.
  bool evaluate(const syntax::Initializer& initializer, Type type, Relocation& field) {
    std::uint64_t& value = field.value;
    const syntax::Operand& given = initializer.value;
    const auto bits = syntax::bits_as(given.literal, type);
    if (!bits) source_.fail(given.position, "this is not a .{} value", name_of(type));
    value = *bits;
    if (given.name.empty()) return false;

    if (const std::uint32_t* function = find_in(module_.function_index, given.name)) {
      layout_.address_taken[*function] = true;
      value += address_of_function(*function);
      return false;
    }
    const std::uint32_t* const index = find_in(module_.variable_index, given.name);
    const syntax::Declaration* target = index != nullptr ? &module_.variables[*index] : nullptr;
    if (!layout_.places.contains(target)) {
      source_.fail(given.position,
                   "'{}' is not a function, or a .global or .const variable that "
                   "this module defines",
                   given.name);
    }
    value += layout_.places.at(target) + (initializer.generic ? window_of(target->space) : 0);
    field.to_managed = target->is_managed;
    if (field.to_managed) value -= image_.managed_offset;
    return target->space == StateSpace::global;
  }

  const syntax::Module& module_;
  const Source& source_;
  ModuleLayout layout_;
  Image& image_ = layout_.image;
};

}  // namespace

ModuleLayout lay_out_module(const syntax::Module& module, const Source& source) {
  return ModuleLayouter(module, source).lay_out();
}

}  // namespace uvasim::ptx
