#include "sim/formats/scenario/workload/scope.hpp"

#include "sim/formats/scenario/input/names.hpp"
#include "sim/formats/scenario/input/values.hpp"
#include "sim/formats/scenario/machine/topology.hpp"

namespace uvasim::scenario {
namespace {

BufferShape shape_of(const ptx::Variable& variable) {
  const auto typed = [&](ElementType type) { return BufferShape{variable.bytes, type}; };
  switch (variable.element) {
    case ptx::Type::s8: return typed(ElementType::s8);
    case ptx::Type::b16:
    case ptx::Type::u16: return typed(ElementType::u16);
    case ptx::Type::s16: return typed(ElementType::s16);
    case ptx::Type::b32:
    case ptx::Type::u32: return typed(ElementType::u32);
    case ptx::Type::s32: return typed(ElementType::s32);
    case ptx::Type::b64:
    case ptx::Type::u64: return typed(ElementType::u64);
    case ptx::Type::s64: return typed(ElementType::s64);
    case ptx::Type::f16: return typed(ElementType::f16);
    case ptx::Type::f32: return typed(ElementType::f32);
    case ptx::Type::f64: return typed(ElementType::f64);
    default:
      return {.bytes = variable.bytes, .untyped = true};  // compilers declare arrays as bytes
  }
}

/// The buffer whose name `value` starts with.
Binding leading_buffer(Scope& scope, const Yaml& value) {
  const std::string_view name = leading_name(value.text());
  if (name.empty()) value.fail("expected a buffer's name, but found '{}'", value.text());
  if (const Binding* binding = scope.find_buffer(name, value)) return *binding;
  if (scope.buffers.is_ambiguous(name)) {
    value.fail("more than one step of other threads allocates '{}'; give each buffer its own name",
               name);
  }
  if (scope.buffers.is_allocated_by_step(name)) {
    value.fail("the buffer '{}' is used before its 'alloc'", name);
  }
  value.fail("unknown buffer '{}'{}", name, suggest_one_of(name, scope.buffers.names()));
}

}  // namespace

const Binding* Scope::find_buffer(std::string_view name, const Yaml& named_at) {
  const Binding* binding = buffers.find(name);
  if (binding != nullptr || buffers.is_allocated_by_step(name)) return binding;

  const Modules::Found<ptx::Variable> symbol = modules.variable(name, named_at);
  if (symbol.item == nullptr) return nullptr;
  return &buffers.symbol({.name = symbol.item->name,
                          .bytes = symbol.item->bytes,
                          .memory = Memory::symbol,
                          .module = symbol.module,
                          .process = process,
                          .where = named_at.where(),
                          .dtype = dtype_of(shape_of(*symbol.item).type)},
                         shape_of(*symbol.item));
}

Binding Scope::buffer(const Yaml& name) {
  const Binding binding = leading_buffer(*this, name);
  const std::size_t length = leading_name(name.text()).size();
  if (length < name.text().size()) name.fail_at(length, "expected only a buffer's name here");
  return binding;
}

Reach Scope::pointer(const Yaml& value) {
  const Binding binding = leading_buffer(*this, value);
  const std::string& text = value.text();
  const std::size_t sign = text.find_first_not_of(' ', leading_name(text).size());
  Integer offset = 0;
  if (sign != std::string::npos) {
    if (text[sign] != '+' && text[sign] != '-') {
      value.fail_at(sign, "a pointer is a buffer's name plus a number of bytes, as in 'a + 4096'");
    }
    constexpr Integer furthest = Integer{1} << 62;
    offset = to_integer(value, read_number(value, params, sign).rounded(), -furthest, furthest);
  }
  return {{binding.index, static_cast<std::int64_t>(offset)},
          static_cast<std::uint64_t>(std::max<Integer>(binding.shape.bytes - offset, 1))};
}

NodeIndex Scope::device(const Yaml& name) const {
  return read_node(name, platform, {NodeType::gpu, NodeType::fpga},
                   "expected a GPU or an FPGA, but");
}

NodeIndex Scope::device_of(const Yaml& keys) const {
  if (const Yaml* name = keys.find("device")) return device(*name);
  std::vector<NodeIndex> devices = platform.nodes_of(NodeType::gpu);
  if (devices.empty()) devices = platform.nodes_of(NodeType::fpga);
  if (devices.empty()) {
    keys.fail("this step needs a GPU or an FPGA, and the platform '{}' has neither", platform.name);
  }
  return devices.front();
}

NodeIndex Scope::device_of(const Yaml& keys, NodeType type, std::string_view needed,
                           std::string_view rule) const {
  if (const Yaml* name = keys.find("device")) return read_node(*name, platform, {type}, rule);
  const std::vector<NodeIndex> nodes = platform.nodes_of(type);
  if (!nodes.empty()) return nodes.front();
  keys.fail("this step needs {}, and the platform '{}' has none", needed, platform.name);
}

std::optional<NodeIndex> Scope::optional_device(const Yaml& keys, std::string_view key) const {
  const Yaml* name = keys.find(key);
  return name != nullptr ? std::optional(device(*name)) : std::nullopt;
}

StreamName Scope::stream_of(const Yaml& keys) const {
  const Yaml* stream = keys.find("stream");
  if (stream == nullptr) return {};
  return params.mentions_index(stream->text()) ? std::to_string(read_unsigned(*stream, params))
                                               : stream->text();
}

std::optional<std::uint64_t> Scope::optional_number(const Yaml& keys, std::string_view key,
                                                    std::uint64_t min, std::uint64_t max) const {
  const Yaml* value = keys.find(key);
  return value != nullptr ? std::optional(read_unsigned(*value, params, min, max)) : std::nullopt;
}

}  // namespace uvasim::scenario
