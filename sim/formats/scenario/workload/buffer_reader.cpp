#include "sim/formats/scenario/workload/buffer_reader.hpp"

#include <algorithm>
#include <array>

#include "sim/base/lookup.hpp"
#include "sim/formats/scenario/input/instances.hpp"
#include "sim/formats/scenario/input/values.hpp"
#include "sim/formats/scenario/workload/actions.hpp"

namespace uvasim::scenario {
namespace {

/// A buffer with neither `count` nor `size` is as long as the file that fills it.
const Yaml* sizing_file(const Yaml& keys) {
  const Yaml* fill = keys.find("fill");
  const bool sized = keys.has("count") || keys.has("size");
  return !sized && fill != nullptr && fill->is_mapping() ? fill->find("file") : nullptr;
}

BufferShape read_shape(const Yaml& keys, Scope& scope) {
  const Yaml* type = keys.find("type");
  BufferShape shape{.type = type != nullptr ? read_element_type(*type) : ElementType::u8};

  const Yaml* extent = sizing_file(keys);
  if (extent != nullptr) {
    const Array& array = scope.arrays.read(*extent);
    shape.bytes = array.bytes->size();
    if (type == nullptr) shape.type = array.type.value_or(shape.type);
  } else {
    const Yaml::Entry entry = keys.one_of({"count", "size"});
    const bool counted = entry.key->text() == "count";
    const std::uint64_t unit = counted ? size_of(shape.type) : 1;
    extent = entry.value;
    shape.bytes = unit * read_unsigned(*extent, scope.params, 1, largest_buffer / unit);
    if (const Quantity size = read_number(*extent, scope.params);
        size.is_rough && !size.amount.to_integer()) {
      shape.bytes = round_up(shape.bytes, size_of(shape.type));
    }
    shape.untyped = type == nullptr && !counted;
  }
  if (shape.bytes % size_of(shape.type) != 0) {
    extent->fail("{} bytes are not a whole number of {} elements", shape.bytes,
                 name_of(shape.type));
  }
  return shape;
}

void read_memory(const Yaml& value, const Platform& platform, Buffer& buffer) {
  constexpr std::array host_kinds{Memory::pageable, Memory::pinned, Memory::managed,
                                  Memory::mirrored};
  std::vector<std::string_view> choices{"pageable", "pinned", "managed", "mirrored"};
  std::vector<NodeIndex> devices = platform.devices();
  std::erase_if(devices, [&](NodeIndex node) { return !takes_work(platform.nodes[node].type); });
  for (const NodeIndex expander : platform.nodes_of(NodeType::memory)) devices.push_back(expander);
  for (const NodeIndex device : devices) choices.emplace_back(platform.nodes[device].name);

  if (value.text() == platform.nodes[platform.nodes_of(NodeType::cpu).front()].name) {
    buffer.memory = Memory::pageable;
  } else if (const std::size_t choice = read_choice(value, "memory", choices);
             choice < host_kinds.size()) {
    buffer.memory = host_kinds.at(choice);
  } else {
    buffer.device = devices[choice - host_kinds.size()];
    buffer.memory =
        is_device(platform.nodes[buffer.device].type) ? Memory::device : Memory::expander;
  }
}

std::uint64_t read_page_size(const Yaml& value, const Params& params) {
  constexpr std::array sizes{4 * KiB, 16 * KiB, 64 * KiB, 2 * MiB, 1 * GiB};
  const std::uint64_t size = read_unsigned(value, params);
  if (!is_among(size, sizes)) {
    value.fail("a page_size is 4, 16 or 64 KiB, 2 MiB or 1 GiB, not '{}'", value.text());
  }
  return size;
}

std::size_t read_process(const Yaml& name, const Scope& scope) {
  const std::vector<std::string>& known = scope.processes;
  const auto found = std::ranges::find(known, name.text());
  if (found == known.end()) {
    name.fail("no thread belongs to the process '{}'{}", name.text(),
              suggest_one_of(name.text(), known));
  }
  return static_cast<std::size_t>(found - known.begin());
}

/// All but the fill, which may point into buffers that come later.
Buffer read_buffer(const Yaml& name, const Yaml& keys, const BufferShape& shape,
                   const Scope& scope) {
  Buffer buffer{.name = read_name(name, "buffer"),
                .bytes = shape.bytes,
                .process = scope.process,
                .where = name.where(),
                .dtype = dtype_of(shape.type)};
  if (const Yaml* process = keys.find("process")) buffer.process = read_process(*process, scope);
  if (const Yaml* memory = keys.find("memory")) read_memory(*memory, scope.platform, buffer);
  if (const Yaml* size = keys.find("page_size"))
    buffer.page_size = read_page_size(*size, scope.params);
  return buffer;
}

Buffer read_allocated(const Yaml& keys, const BufferShape& shape, const Scope& scope) {
  Buffer buffer = read_buffer(keys.require("buffer"), keys, shape, scope);
  buffer.made_by_step = true;
  if (buffer.process != scope.process) {
    keys.require("process").fail("an 'alloc' belongs to its thread's process, which is '{}'",
                                 scope.processes[scope.process]);
  }
  return buffer;
}

/// Null if the buffer has no `fill`.
std::shared_ptr<const Fill> fill_buffer(const Yaml& name, const Yaml& keys, Scope& scope) {
  const Yaml* value = keys.find("fill");
  if (value == nullptr) return nullptr;
  const Binding binding = scope.buffer(name);
  std::shared_ptr<const Fill> fill = read_fill(*value, binding, scope);
  scope.buffers.set_fill(binding.index, fill);
  return fill;
}

}  // namespace

void declare_buffers(const Yaml& buffers, const std::vector<Yaml::Entry>& files, Scope& scope) {
  std::vector<std::string_view> keys = names_of<std::string_view>(buffer_keys());
  keys.emplace_back("for");
  for_each_named(buffers, scope.params, [&](const Yaml::Entry& entry, const auto& /*indices*/) {
    entry.value->allow_keys("buffer", keys);
    const BufferShape shape = read_shape(*entry.value, scope);
    scope.buffers.declare(read_buffer(*entry.key, *entry.value, shape, scope), shape);
  });
  for_each_named(buffers, scope.params, [&](const Yaml::Entry& entry, const auto& /*indices*/) {
    scope.process = scope.buffers.all()[scope.buffer(*entry.key).index].process;
    const auto is_own = [&](const Yaml::Entry& file) {
      return file.key->text() == entry.key->text();
    };
    if (std::ranges::none_of(files, is_own)) fill_buffer(*entry.key, *entry.value, scope);
  });
  for (auto file = files.rbegin(); file != files.rend(); ++file) {
    const Binding binding = scope.buffer(*file->key);
    if (scope.buffers.all()[binding.index].memory == Memory::symbol)
      file->key->fail("a module's variable cannot be loaded; copy a buffer to it");
    scope.buffers.set_fill(binding.index,
                           read_file_fill(*file->value, binding.shape, scope.arrays));
    if (const std::uint64_t bytes = scope.arrays.read(*file->value).bytes->size();
        bytes > binding.shape.bytes) {
      file->value->fail("this has {} bytes, and '{}' only {}", bytes, file->key->text(),
                        binding.shape.bytes);
    }
  }
}

void share_alloc(const Yaml& keys, Scope& scope) {
  const BufferShape shape = read_shape(keys, scope);
  scope.buffers.share(keys, read_allocated(keys, shape, scope), shape);
}

Action read_alloc(const Yaml& keys, Scope& scope) {
  const Yaml& name = keys.require("buffer");
  const Binding* earlier = scope.buffers.find(name.text());
  if (earlier != nullptr && earlier->allocated) {
    name.fail("the buffer '{}' exists already; 'free' it before it is allocated again",
              name.text());
  }

  const BufferShape shape = read_shape(keys, scope);
  Buffer buffer = read_allocated(keys, shape, scope);
  const std::optional<std::uint64_t> page_size = buffer.page_size;
  const BufferIndex index = scope.buffers.allocate(keys, std::move(buffer), shape);
  if (scope.buffers.all()[index].page_size != page_size) {
    keys.require("page_size")
        .fail("the page_size of an 'alloc' must be the same in every repetition");
  }

  Alloc alloc{index, shape.bytes, fill_buffer(name, keys, scope)};
  if (keys.has("fault")) scope.buffers.release(name.text());
  return alloc;
}

Action read_free(const Yaml& keys, Scope& scope) {
  const Yaml& name = keys.require("buffer");
  const BufferIndex index = scope.buffer(name).index;
  if (scope.buffers.all()[index].memory == Memory::symbol) {
    name.fail("'{}' is a module's variable, and cannot be freed", name.text());
  }
  scope.buffers.release(name.text());
  return Free{index};
}

}  // namespace uvasim::scenario
