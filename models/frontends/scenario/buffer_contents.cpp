#include <algorithm>

#include "models/frontends/scenario/buffers.hpp"
#include "sim/base/host_memory.hpp"
#include "sim/scenario/fill.hpp"

namespace uvasim::frontend {
namespace {

/// What the fill takes of this computer's memory.
std::uint64_t filled_bytes(const scenario::Fill* fill, std::uint64_t bytes) {
  if (fill == nullptr || fill->is_zero()) return 0;
  const std::uint64_t spacing = fill->pointer_spacing();
  return spacing <= base_page_size ? bytes : ceil_div(bytes, spacing) * base_page_size;
}

}  // namespace

void Buffers::place_initial() {
  std::vector<Buffer*> placed;
  for (scenario::BufferIndex index = 0; index < buffers_.size(); ++index) {
    Buffer& buffer = buffers_[index];
    if (buffer.is_symbol() || buffer.declared->made_by_step) continue;
    driver::MemoryManager& memory = process_of(buffer).memory;
    const driver::AllocationPtr allocation = memory.allocate(request_for(index, buffer.bytes));
    add_instance(index, allocation->address, buffer.bytes);
    memory.populate(*allocation);
    placed.push_back(&buffer);
  }
  require_room_for(placed);
  // Only now, since a fill may hold the addresses of any buffer.
  for (Buffer* buffer : placed) fill(*buffer, buffer->declared->fill.get());
}

void Buffers::require_room_for(const std::vector<Buffer*>& buffers) {
  std::uint64_t total = 0;
  std::uint64_t largest = 0;
  SourceLocation where;
  for (const Buffer* buffer : buffers) {
    const std::uint64_t bytes = filled_bytes(buffer->declared->fill.get(), buffer->bytes);
    total += bytes;
    if (bytes > largest) where = buffer->declared->where;
    largest = std::max(largest, bytes);
  }
  require_host_memory(total, "the buffers' fills, of which this is the largest, need", where);
}

void Buffers::adopt(scenario::BufferIndex index, VirtualAddress address, std::uint64_t bytes,
                    const scenario::Fill* contents) {
  add_instance(index, address, bytes);
  require_host_memory(filled_bytes(contents, bytes), "the buffer's fill needs",
                      buffers_[index].declared->where);
  fill(buffers_[index], contents);
}

void Buffers::fill(Buffer& buffer, const scenario::Fill* contents) {
  if (contents == nullptr) return;
  buffer.is_blank = false;
  driver::MemoryManager& memory = process_of(buffer).memory;
  driver::Allocation& allocation =
      *memory.spaces().find(instance_for(buffer, {}).pointer())->allocation;
  driver_.observers.notify(&driver::Observer::on_fill, allocation, 0, buffer.bytes);
  if (contents->is_zero()) return;
  const scenario::BufferAddresses address_of = [this](scenario::BufferIndex index) {
    return instance_for(buffers_[index], std::nullopt).address.value;
  };
  const auto generate = [&](std::uint64_t offset, std::span<std::byte> out) {
    contents->generate(offset, out, address_of);
  };
  memory.populate(allocation);

  // Pointers that lie far apart leave the pages between them untouched.
  const std::uint64_t spacing = contents->pointer_spacing();
  if (spacing <= base_page_size) {
    memory.write(allocation, 0, buffer.bytes, generate);
    return;
  }
  for (std::uint64_t offset = 0; offset < buffer.bytes; offset += spacing) {
    memory.write(allocation, offset, std::min(buffer.bytes - offset, sizeof(std::uint64_t)),
                 generate);
  }
}

}  // namespace uvasim::frontend
