
#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

#include "sim/base/text.hpp"
#include "sim/formats/scenario/input/expression.hpp"
#include "sim/formats/scenario/input/names.hpp"
#include "sim/formats/scenario/input/values.hpp"
#include "sim/formats/scenario/workload/actions.hpp"

namespace uvasim::scenario {
namespace {

simt::Dim3 read_dimensions(const Yaml& value, const Params& params) {
  const std::vector<const Yaml*> items = one_or_many(value);
  std::array<std::uint32_t, 3> extents{1, 1, 1};
  if (items.empty() || items.size() > extents.size())
    value.fail("expected a number, or a list of up to three");
  for (std::size_t axis = 0; axis < items.size(); ++axis) {
    extents.at(axis) = static_cast<std::uint32_t>(
        read_unsigned(*items[axis], params, 0, std::numeric_limits<std::uint32_t>::max()));
  }
  return {extents[0], extents[1], extents[2]};
}

std::optional<ElementType> number_type(std::size_t bytes, bool floating) {
  switch (bytes) {
    case 1: return floating ? std::nullopt : std::optional(ElementType::u8);
    case 2: return floating ? ElementType::f16 : ElementType::u16;
    case 4: return floating ? ElementType::f32 : ElementType::u32;
    case 8: return floating ? ElementType::f64 : ElementType::u64;
    default: return std::nullopt;
  }
}

/// Stores one argument in a launch's parameters.
class ArgumentWriter {
 public:
  ArgumentWriter(Launch& launch, const ptx::Parameter& parameter, Scope& scope)
      : launch_(&launch), parameter_(&parameter), scope_(&scope) {}

  void write(const Yaml& argument) {
    if (argument.is_list()) {
      write_struct(argument);
    } else if (argument.is_mapping()) {
      write_tensor_map(argument);
    } else if (!number_type(parameter_->bytes, false)) {
      argument.fail(
          "this is a struct of {} bytes; give its fields, as in [{{u64: a}}, {{f32: 1.5}}]",
          parameter_->bytes);
    } else if (is_pointer(argument)) {
      write_pointer(argument, 0, parameter_->bytes, parameter_->is_float);
    } else {
      const Quantity number = read_argument_number(argument);
      const auto type = number_type(
          parameter_->bytes, parameter_->is_float || (parameter_->is_untyped && number.has_point));
      if (!type)
        argument.fail("no float is one byte wide; write this number without a decimal point");
      write_number(argument, number, 0, *type);
    }
  }

 private:
  struct Field {
    const Yaml* value;
    ElementType type;
    std::size_t offset;
  };

  /// Lays the fields out as a C compiler does. A field whose value is a list is an array.
  void write_struct(const Yaml& list) {
    std::vector<Field> fields;
    std::size_t end = 0;
    std::size_t alignment = 1;
    for (const Yaml* item : list.items()) {
      if (!item->is_mapping() || item->entries().size() != 1) {
        item->fail("a struct's field is one type and its value, such as {f32: 1.5}");
      }
      const Yaml::Entry entry = item->entries().front();
      const ElementType type = read_element_type(*entry.key);
      alignment = std::max(alignment, size_of(type));
      for (const Yaml* value : one_or_many(*entry.value)) {
        fields.push_back({value, type, round_up(end, size_of(type))});
        end = fields.back().offset + size_of(type);
      }
    }
    if (round_up(end, alignment) != parameter_->bytes) {
      list.fail("these fields make a struct of {} bytes, but the parameter has {}",
                round_up(end, alignment), parameter_->bytes);
    }
    for (const Field& field : fields) {
      if (is_pointer(*field.value)) {
        write_pointer(*field.value, field.offset, size_of(field.type), is_float(field.type));
      } else {
        write_number(*field.value, read_argument_number(*field.value), field.offset, field.type);
      }
    }
  }

  void write_tensor_map(const Yaml& keys) {
    if (parameter_->bytes != sizeof(ptx::TensorMap))
      keys.fail("a mapping gives a tensor map, of 128 bytes, but this parameter has {}",
                parameter_->bytes);
    const Yaml& start = keys.require("tensor");
    write_pointer(start, offsetof(ptx::TensorMap, address), sizeof(std::uint64_t), false);
    const ElementType type = scope_->find_buffer(leading_name(start.text()), start)->shape.type;
    const ptx::TensorMap map = read_tensor_map(keys, *scope_, type);
    std::memcpy(&launch_->parameters.at(parameter_->offset), &map, sizeof map);
  }

  static bool is_truth_value(std::string_view text) {
    const std::string word = lower_case(text);
    return word == "true" || word == "false";
  }

  Quantity read_argument_number(const Yaml& value) const {
    if (is_truth_value(value.text())) return {Number(read_flag(value) ? 1 : 0)};
    return read_number(value, scope_->params);
  }

  /// Tells by the name that the argument starts with.
  bool is_pointer(const Yaml& value) const {
    const std::string_view name = leading_name(value.text());
    if (name.empty()) return false;
    if (scope_->params.find(name) != nullptr) {
      if (scope_->buffers.find(name) != nullptr) {
        value.fail("'{}' is both a buffer and a param; rename one of them", name);
      }
      return false;
    }
    if (scope_->find_buffer(name, value) != nullptr || scope_->buffers.is_allocated_by_step(name))
      return true;
    if (is_builtin_name(name) || is_truth_value(name)) return false;

    std::vector<std::string> names = scope_->buffers.names();
    for (std::string& param : scope_->params.names()) names.push_back(std::move(param));
    value.fail("there is no buffer or param '{}'{}", name, suggest_one_of(name, names));
  }

  void write_pointer(const Yaml& value, std::size_t offset, std::size_t bytes, bool floating) {
    if (bytes != sizeof(std::uint64_t) || floating) {
      value.fail("expected a {}-bit {}, but '{}' is a pointer", 8 * bytes,
                 floating ? "float" : "number", value.text());
    }
    launch_->pointers.push_back(
        {static_cast<std::uint32_t>(parameter_->offset + offset), scope_->pointer(value).pointer});
  }

  void write_number(const Yaml& value, const Quantity& number, std::size_t offset,
                    ElementType type) {
    const bool is_size = number.bytes == 1 && !is_float(type);
    const std::uint64_t bits =
        encode_element(value, is_size ? number.rounded() : number.amount, type);
    std::memcpy(&launch_->parameters.at(parameter_->offset + offset), &bits, size_of(type));
  }

  Launch* launch_;
  const ptx::Parameter* parameter_;
  Scope* scope_;
};

void write_arguments(Launch& launch, const Yaml& keys, Scope& scope) {
  const std::string& kernel = keys.require("kernel").text();
  const std::vector<ptx::Parameter>& parameters = launch.kernel->parameters;
  const Yaml* list = keys.find("args");
  const auto arguments = list != nullptr ? list->items() : std::span<const Yaml* const>();
  if (arguments.size() != parameters.size()) {
    (list != nullptr ? *list : keys)
        .fail("the kernel '{}' takes {}, but is given {}", kernel,
              count_of(parameters.size(), "argument"), arguments.size());
  }

  launch.parameters.resize(launch.kernel->parameter_bytes);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    try {
      ArgumentWriter(launch, parameters[i], scope).write(*arguments[i]);
    } catch (const InputError& error) {
      throw InputError(error.where(), "argument {} of '{}': {}", i + 1, kernel, error.message());
    }
  }
}

}  // namespace

Action read_launch(const Yaml& keys, Scope& scope) {
  constexpr std::uint64_t most_registers = 255;
  const Modules::Found<ptx::Kernel> kernel = scope.modules.kernel(keys.require("kernel"));
  kernel.item->require_supported();
  Launch launch{.module = kernel.module,
                .kernel = kernel.item,
                .grid = read_dimensions(keys.require("grid"), scope.params),
                .block = read_dimensions(keys.require("block"), scope.params),
                .dynamic_shared = scope.optional_number(keys, "shared").value_or(0),
                .registers = scope.optional_number(keys, "registers", 1, most_registers),
                .device = scope.gpu_of(keys),
                .stream = scope.stream_of(keys)};
  if (const Yaml* cluster = keys.find("cluster"))
    launch.cluster = read_dimensions(*cluster, scope.params);
  write_arguments(launch, keys, scope);
  return launch;
}

}  // namespace uvasim::scenario
