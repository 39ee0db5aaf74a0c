#include "tools/analysis/inspect/views/access_shape.hpp"

#include <bit>
#include <set>

#include "models/hardware/gpu/kernels/bank_conflicts.hpp"
#include "models/hardware/gpu/memory/access_traits.hpp"
#include "sim/ptx/inspect/plain_names.hpp"
#include "sim/ptx/link/program.hpp"

namespace uvasim::inspect {
namespace {

void add_lines(AccessShape& shape, const simt::MemoryAccess& access,
               const FindMapping& find_mapping) {
  shape.mapping = find_mapping(access.addresses[std::countr_zero(access.lanes)]);
  gpu::LineAccesses lines;
  std::set<std::uint64_t> pages;
  for (const gpu::LineAccess& part : gpu::coalesce(access, lines)) {
    const std::uint64_t page_size = find_mapping(part.line.value).page_size;
    const std::uint64_t page = page_size == 0 ? 0 : part.line.page_start(page_size).value;
    shape.lines.push_back({part.line.value, page, part.sectors, part.lanes});
    shape.sectors += gpu::sector_count(part.sectors);
    if (page_size != 0) pages.insert(page);
  }
  shape.pages = static_cast<unsigned>(pages.size());
}

void add_banks(AccessShape& shape, const simt::MemoryAccess& access, const ptx::Program& program) {
  const simt::PerLane<std::uint32_t> offsets = gpu::offsets_of(access);
  shape.passes = gpu::bank_passes(offsets, shape.lanes, shape.lane_bytes, gpu::is_atomic(access));
  const std::uint32_t first = offsets[std::countr_zero(shape.lanes)];
  for (const ptx::SharedVariable& variable : program.shared_variables) {
    if (first - variable.offset < variable.bytes)
      shape.mapping = {ptx::plain_name(variable.name), variable.offset};
  }
}

}  // namespace

AccessShape shape_of(const simt::MemoryAccess& access, const ptx::Launch& launch,
                     const FindMapping& find_mapping) {
  AccessShape shape{access.space, access.kind, access.lane_bytes, access.lanes, access.addresses};
  if (access.space == simt::Space::global) add_lines(shape, access, find_mapping);
  if (access.space == simt::Space::shared) add_banks(shape, access, *launch.kernel->program);
  return shape;
}

}  // namespace uvasim::inspect
