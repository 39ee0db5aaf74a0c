#include <algorithm>

#include "models/frontends/scenario/buffers.hpp"
#include "sim/formats/scenario/fill.hpp"
#include "sim/host/host_memory.hpp"

namespace uvasim::frontend {
namespace {

/// What the fill takes of this computer's memory.
std::uint64_t filled_bytes(const scenario::Fill* fill, std::uint64_t bytes) {
  if (fill == nullptr || fill->is_zero) return 0;
  const std::uint64_t spacing = fill->pointer_spacing;
  return spacing <= base_page_size ? bytes : ceil_div(bytes, spacing) * base_page_size;
}

}  // namespace

void Buffers::require_room_for_fills() const {
  std::uint64_t total = 0;
  std::uint64_t largest = 0;
  SourceLocation where;
  for (const scenario::BufferIndex index : all_declared()) {
    const std::uint64_t bytes = filled_bytes(declared(index).fill.get(), declared(index).bytes);
    total += bytes;
    if (bytes > largest) where = declared(index).where;
    largest = std::max(largest, bytes);
  }
  require_host_memory(total, "the buffers' fills, of which this is the largest, need", where);
}

std::uint64_t Buffers::store_address_of(scenario::BufferIndex index) {
  const driver::BufferPtr& target = placed_[index];
  if (!target || target->halves.empty()) return 0;
  driver::Placement::expose(process_of(index), target, target->first());
  return target->first().start.pointer().address.value;
}

void Buffers::fill(scenario::BufferIndex index, const scenario::Fill* contents) {
  driver::Buffer& buffer = *placed_[index];
  const driver::HostProcess& process = process_of(index);
  const driver::Place start = buffer.first().start;
  const std::uint64_t bytes = buffer.request.bytes;
  if (is_input(index) || contents != nullptr) buffer.note_write(buffer.first(), buffer.whole());
  if (contents == nullptr) return;
  process.declare_filled(*start.allocation);
  if (contents->is_zero) return;

  if (declared(index).made_by_step) {
    require_host_memory(filled_bytes(contents, bytes), "the buffer's fill needs",
                        declared(index).where);
  }
  const scenario::BufferAddresses address_of = [this](scenario::BufferIndex target) {
    return store_address_of(target);
  };
  const auto generate = [&](std::uint64_t offset, std::span<std::byte> out) {
    contents->generate(offset, out, address_of);
  };
  process.populate(*start.allocation);
  // Pointers that lie far apart leave the pages between them untouched.
  const std::uint64_t spacing = contents->pointer_spacing;
  if (spacing <= base_page_size) {
    process.write(start, bytes, generate);
    return;
  }
  for (std::uint64_t offset = 0; offset < bytes; offset += spacing) {
    process.write(start + offset, std::min(bytes - offset, sizeof(std::uint64_t)), generate);
  }
}

}  // namespace uvasim::frontend
