#include "models/driver/allocation/memory_manager.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "models/hardware/common/machine_fault.hpp"

namespace uvasim::driver {
namespace {

// More than any address range holds, and little enough to round up.
constexpr std::uint64_t absurd_size = 1024 * TiB;

bool is_mapped_by_os(const Allocation& allocation) {
  return allocation.is(MemoryKind::pageable) || allocation.is(MemoryKind::pinned);
}

}  // namespace

MemoryManager::MemoryManager(const DriverPart& shared, Pager& pager, Pasid pasid)
    : DriverPart(shared),
      pager_(pager),
      spaces_(settings_, hardware_, pasid),
      tables_(context_, hardware_, pasid),
      grants_(shared, spaces_, tables_),
      page_requests_(shared, spaces_, *this) {
  for (Iommu* iommu : hardware_.iommus)
    iommu->bind(pasid, tables_.of(std::nullopt),
                std::bind_front(&PageRequests::take, &page_requests_));
}

Task<AllocationPtr> MemoryManager::allocate(AllocationRequest request) {
  if (request.kind == MemoryKind::device) {
    const std::uint64_t unit = std::max(page_size_for(request), block_bytes);
    co_await pager_.make_room(request.device, round_up(std::min(request.bytes, absurd_size), unit),
                              unit);
  }
  co_return place(request, true);
}

AllocationPtr MemoryManager::allocate_on_host(const AllocationRequest& request) {
  if (request.kind == MemoryKind::device) throw std::logic_error("a device's memory may be full");
  return place(request);
}

AllocationPtr MemoryManager::add_view(const AllocationRequest& request) {
  AllocationPtr view = place(request);
  observers_.notify(&Observer::on_fill, *view, 0, view->bytes());
  return view;
}

Borrowed MemoryManager::until_done(const AllocationPtr& allocation) {
  return {{allocation}, ScopeGuard([this, allocation] { free(allocation); })};
}

Borrowed MemoryManager::borrow_bounce_slots(DeviceId device, std::uint64_t bytes) {
  system_.require_bounce_slots(device, bytes);
  const AllocationPtr slots = allocate_low("the bounce pool", bytes, system_.lowest_frame_limit());
  system_.take_bounce_slots(bytes);
  ScopeGuard loan([this, slots] {
    system_.give_back_bounce_slots(slots->bytes());
    free(slots);
  });
  return {{slots}, std::move(loan)};
}

AllocationPtr MemoryManager::place(const AllocationRequest& request, bool may_migrate) {
  auto allocation = std::make_shared<Allocation>();
  allocation->request = request;
  allocation->page_size = page_size_for(request);
  allocation->mapped_bytes =
      round_up(std::clamp<std::uint64_t>(request.bytes, 1, absurd_size), allocation->page_size);
  allocation->has_host_frames =
      !allocation->owner() || hardware_.devices[request.device]->is_integrated();
  if (allocation->is(MemoryKind::pinned) && !request.below && !request.expander &&
      settings_.pinned_zone == PinnedZone::low) {
    allocation->request.below = system_.lowest_frame_limit();
  }

  if (allocation->is(MemoryKind::managed)) {
    allocation->paging = PagingStyle::managed;
  } else if (may_migrate && allocation->is(MemoryKind::pageable) && !request.is_half &&
             !request.is_internal && !request.expander && allocation->page_size <= block_bytes) {
    allocation->paging = grants_.style_of_pageable_memory();
  }
  if (allocation->paging) allocation->request.below = system_.lowest_frame_limit(true);

  if (request.is_only_frames || (request.view_of && request.view_of->at))
    allocation->rights.emplace();
  spaces_.add(allocation);
  try {
    give_frames(*allocation);
  } catch (const MachineFault&) {
    release(*allocation);
    throw;
  }
  try {
    grants_.add(allocation);
  } catch (const MachineFault&) {
    grants_.remove(allocation);
    release(*allocation);
    throw;
  }
  if (allocation->paging) {
    pager_.adopt(allocation, *this);
  } else if (may_migrate && allocation->is(MemoryKind::pageable) && !request.is_half &&
             settings_.paging.pageable == PageableMigration::faults) {
    populate(*allocation);
    map_in_place(allocation);
  }
  observers_.notify(&Observer::on_allocate, tables_.pasid(), allocation);
  return allocation;
}

AllocationPtr MemoryManager::allocate_low(std::string name, std::uint64_t bytes,
                                          std::optional<std::uint64_t> limit) {
  return place({.name = std::move(name),
                .bytes = bytes,
                .kind = MemoryKind::pinned,
                .page_size = base_page_size,
                .below = limit,
                .is_internal = true});
}

std::uint64_t MemoryManager::page_size_for(const AllocationRequest& request) const {
  if (request.kind == MemoryKind::managed) return base_page_size;
  if (request.page_size) return *request.page_size;
  if (request.kind == MemoryKind::device) {
    const Paging* paging = hardware_.paging(request.device);
    return paging != nullptr ? paging->page_size() : 2 * MiB;
  }
  const bool is_special = request.kind == MemoryKind::pinned && settings_.pinned_page_size != 0;
  return is_special ? settings_.pinned_page_size : hardware_.cpu.settings.page_size;
}

void MemoryManager::give_frames(Allocation& allocation) {
  if (allocation.is(MemoryKind::pageable)) return;
  if (const auto& view = allocation.request.view_of) {
    ++view->frames->views;
    allocation.frames = view->frames->frames;
    allocation.address = allocation.first_page + view->frames->lead();
    for (const auto& [offset, frames] : allocation.frames) map_on_host(allocation, offset, frames);
    return;
  }
  if (allocation.bytes() < allocation.page_size && allocation.page_size > base_page_size &&
      !allocation.request.below) {
    return share_frame(allocation);
  }
  FramePool& pool = system_.pool_of(allocation);
  std::uint64_t offset = 0;
  for (; allocation.chunk_size() > allocation.page_size && !allocation.request.below &&
         allocation.mapped_bytes - offset >= block_bytes;
       offset += block_bytes) {
    const std::optional<Extent> chunk = pool.try_take_unbroken();
    if (!chunk) break;
    allocation.frames.add(offset, *chunk);
  }
  if (offset < allocation.mapped_bytes)
    add_frames(allocation, offset, allocation.mapped_bytes - offset);
}

std::uint64_t MemoryManager::populate(Allocation& allocation) {
  const std::uint64_t added = add_missing_frames(allocation, !allocation.paging);
  return allocation.paging ? pager_.start_on_host(allocation) : added;
}

Task<> MemoryManager::anchor(AllocationPtr allocation) {
  if (!allocation->paging || allocation->is(MemoryKind::managed)) co_return;
  populate(*allocation);
  Task<> homecoming = pager_.bring_home_for_good(*allocation, [&] {
    allocation->paging.reset();
    allocation->grants.clear();
    tables_.unmap(std::nullopt, allocation->first_page, allocation->mapped_bytes);
    for (const auto& [offset, frames] : allocation->frames)
      map_on_host(*allocation, offset, frames);
    map_in_place(allocation);
  });
  co_await homecoming;
}

void MemoryManager::map_in_place(const AllocationPtr& allocation) {
  for (DeviceId device = 0; device < hardware_.devices.size(); ++device) {
    if (grants_.faults_on_pageable_memory(device)) allocation->lent_to.insert(device);
  }
  grants_.renew(allocation);
}

Side MemoryManager::holder_of(const Place& place) const {
  const auto found = pager_.find_on_gpu(*place.allocation, place.offset);
  return found ? Side(found->first) : std::nullopt;
}

std::uint64_t MemoryManager::add_missing_frames(Allocation& allocation, bool maps_them) {
  std::uint64_t added = 0;
  std::uint64_t covered = 0;
  const auto cover_up_to = [&](std::uint64_t end) {
    if (end <= covered) return;
    add_frames(allocation, covered, end - covered, maps_them);
    added += end - covered;
  };
  for (const Extents before = allocation.frames; const auto& [offset, frames] : before) {
    cover_up_to(offset);
    covered = offset + frames.bytes;
  }
  cover_up_to(allocation.mapped_bytes);
  return added;
}

void MemoryManager::add_frames(Allocation& allocation, std::uint64_t offset, std::uint64_t bytes,
                               bool maps_them) {
  for (const Extent& frames :
       system_.pool_of(allocation)
           .take(bytes, allocation.page_size, allocation.name(), allocation.request.below)) {
    allocation.frames.add(offset, frames);
    if (maps_them) map_on_host(allocation, offset, frames);
    offset += frames.bytes;
  }
}

// Each sharer maps the frame at a page of its own, so that it can be unmapped alone.
void MemoryManager::share_frame(Allocation& allocation) {
  const std::uint64_t page_size = allocation.page_size;
  // What the design would not have must not make its neighbours cheap.
  const int group = allocation.request.is_uncounted ? 1 : 0;
  const PhysicalAddress part = system_.pool_of(allocation)
                                   .take_part(std::max<std::uint64_t>(allocation.bytes(), 1),
                                              page_size, group, allocation.name());
  allocation.shares_frame = true;
  allocation.address = allocation.first_page + part.offset_in(page_size);
  const Extent frame{part.page_start(page_size), page_size};
  allocation.frames.add(0, frame);
  map_on_host(allocation, 0, frame);
}

void MemoryManager::map_on_host(const Allocation& allocation, std::uint64_t offset, Extent frames) {
  if (!is_mapped_by_os(allocation) || allocation.rights) return;
  tables_.of(std::nullopt)
      .map(allocation.first_page + offset, frames.address, frames.bytes, allocation.page_size);
}

void MemoryManager::make_untouched(const Allocation& allocation) {
  tables_.unmap(std::nullopt, allocation.first_page, allocation.mapped_bytes);
}

void MemoryManager::free(const AllocationPtr& allocation) {
  observers_.notify(&Observer::on_free, tables_.pasid(), allocation);
  grants_.remove(allocation);
  release(*allocation);
}

Borrowed MemoryManager::borrow_twin(const Allocation& allocation,
                                    std::optional<std::size_t> expander) {
  AllocationRequest request{allocation.name(), allocation.mapped_bytes, MemoryKind::pinned};
  request.page_size = allocation.page_size;
  request.is_internal = true;
  request.expander = expander;
  return until_done(place(request));
}

void MemoryManager::take_frames_of(const AllocationPtr& twin, const AllocationPtr& allocation) {
  if (allocation->is_freed) return;
  grants_.withdraw(*twin);
  grants_.withdraw(*allocation);
  tables_.unmap(std::nullopt, allocation->first_page, allocation->mapped_bytes);
  std::swap(allocation->frames, twin->frames);
  std::swap(allocation->shares_frame, twin->shares_frame);
  std::swap(allocation->request.expander, twin->request.expander);
  if (allocation->is(MemoryKind::managed)) {
    pager_.adopt(allocation, *this);
    pager_.start_on_host(*allocation);
  } else {
    for (const auto& [offset, frames] : allocation->frames)
      map_on_host(*allocation, offset, frames);
    grants_.renew(allocation);
  }
}

void MemoryManager::release(Allocation& allocation) {
  if (is_mapped_by_os(allocation)) {
    tables_.unmap(std::nullopt, allocation.first_page, allocation.mapped_bytes);
  }
  allocation.is_freed = true;
  spaces_.remove(allocation);
  if (const auto& view = allocation.request.view_of) {
    allocation.frames = {};
    if (--view->frames->views == 0 && view->frames->is_freed) give_back_frames(*view->frames);
  } else if (allocation.views == 0) {
    give_back_frames(allocation);
  }
}

void MemoryManager::give_back_frames(Allocation& allocation) {
  FramePool& pool = system_.pool_of(allocation);
  for (const auto& entry : std::exchange(allocation.frames, {})) {
    allocation.shares_frame ? pool.give_back_part(entry.second, allocation.page_size)
                            : pool.give_back(entry.second);
  }
}

void MemoryManager::read(const Allocation& allocation, std::uint64_t offset,
                         std::span<std::byte> out) {
  for (offset += allocation.lead(); !out.empty();) {
    const auto frames = allocation.frames.from(offset);
    const std::uint64_t adjacent = allocation.paging ? base_page_size - offset % base_page_size
                                   : frames          ? frames->bytes
                                            : allocation.page_size - offset % allocation.page_size;
    const auto part = out.first(std::min(out.size(), adjacent));
    if (const auto on_gpu = pager_.find_on_gpu(allocation, offset)) {
      system_.pool(on_gpu->first).bytes().read(on_gpu->second, part);
    } else if (frames) {
      system_.pool_of(allocation).bytes().read(frames->address, part);
    } else {
      std::ranges::fill(part, std::byte{0});
    }
    offset += part.size();
    out = out.subspan(part.size());
  }
}

void MemoryManager::write(Allocation& allocation, std::uint64_t offset, std::uint64_t bytes,
                          const Writer& writer) {
  observers_.notify(&Observer::on_fill, allocation, offset, bytes);
  for (const std::uint64_t end = offset + bytes; offset < end;) {
    const auto on_gpu = pager_.find_on_gpu(allocation, offset);
    PhysicalMemory& memory =
        (on_gpu ? system_.pool(on_gpu->first) : system_.pool_of(allocation)).bytes();
    Extent frames = *allocation.frames.from(allocation.lead() + offset);
    if (on_gpu) frames.address = on_gpu->second;
    if (pager_.may_be_on_gpus(allocation)) frames.bytes = frames.address.left_in(base_page_size);
    const std::uint64_t part =
        std::min({end - offset, frames.bytes, frames.address.left_in(PhysicalMemory::chunk_bytes)});
    const bool is_dense = part >= PhysicalMemory::chunk_bytes / 8;
    writer(offset,
           {is_dense ? memory.to_fill(frames.address) : memory.to_write(frames.address), part});
    offset += part;
  }
}

void MemoryManager::write(Allocation& allocation, std::uint64_t offset,
                          std::span<const std::byte> data) {
  write(allocation, offset, data.size(), [&](std::uint64_t at, std::span<std::byte> out) {
    std::copy_n(data.data() + (at - offset), out.size(), out.data());
  });
}

}  // namespace uvasim::driver
