#include "models/driver/spaces/access_grants.hpp"

#include "models/hardware/common/machine_fault.hpp"
#include "models/hardware/device/shared_address.hpp"

namespace uvasim::driver {

void AccessGrants::add(const AllocationPtr& allocation) {
  if (allocation->paging) {  // the pager maps it, page by page
    const bool is_coherent = allocation->paging == PagingStyle::coherent;
    for (DeviceId device = 0; device < hardware_.devices.size(); ++device) {
      if (hardware_.paging(device) != nullptr && (!is_coherent || shares_tables(device)))
        allocation->grants[device] = {.is_active = true, .is_by_pasid = is_coherent};
    }
    return;
  }
  if (allocation->is(MemoryKind::pinned)) system_.pin(*allocation);
  if (allocation->rights) return;
  if (const Side owner = allocation->owner()) {
    on_devices_[{*owner, allocation->first_page}] = allocation;
    if (!allocation->has_host_frames) {
      map(*allocation, *owner, allocation->frames, allocation->page_size);
    }
  }
  renew(allocation);
}

void AccessGrants::renew(const AllocationPtr& allocation) {
  for (DeviceId device = 0; device < hardware_.devices.size(); ++device) update(allocation, device);
}

void AccessGrants::withdraw(Allocation& allocation) {
  if (allocation.paging) return;
  for (const auto& [device, grant] : allocation.grants) {
    if (grant.is_active) revoke(allocation, device);
  }
}

void AccessGrants::remove(const AllocationPtr& allocation) {
  if (allocation->paging) return;
  if (allocation->is(MemoryKind::pinned) || !allocation->registered_for.empty()) {
    system_.unpin(*allocation);
  }
  withdraw(*allocation);
  if (const Side owner = allocation->owner()) {
    on_devices_.erase({*owner, allocation->first_page});
    if (!allocation->has_host_frames) unmap(*allocation, *owner);
  }
}

bool AccessGrants::can_register(const Allocation& allocation, DeviceId device) const {
  if (const Side owner = allocation.owner()) {
    return owner != device && !is_separate_gpu(owner) && !is_separate_gpu(device);
  }
  return allocation.is(MemoryKind::pageable) && !shares_tables(device);
}

void AccessGrants::set_registered(const AllocationPtr& allocation, DeviceId device,
                                  bool registered) {
  std::set<DeviceId>& devices = allocation->registered_for;
  if (allocation->is_freed || devices.contains(device) == registered) return;
  if (registered) {
    if (devices.empty()) system_.pin(*allocation);
    devices.insert(device);
  } else {
    devices.erase(device);
    if (devices.empty()) system_.unpin(*allocation);
  }
  update(allocation, device);
}

void AccessGrants::set_peer_access(DeviceId device, DeviceId owner, bool enabled) {
  if (enabled && !is_separate_gpu(device) && !is_separate_gpu(owner)) {
    peers_.emplace(device, owner);
  } else {
    peers_.erase({device, owner});
  }
  const auto end = on_devices_.lower_bound({owner + 1, {}});
  for (auto entry = on_devices_.lower_bound({owner, {}}); entry != end; ++entry) {
    update(entry->second, device);
  }
}

void AccessGrants::set_shared(const AllocationPtr& allocation, DeviceId device, bool is_shared) {
  if (is_shared && !is_separate_gpu(device) && !is_separate_gpu(allocation->owner())) {
    allocation->shared_with.insert(device);
  } else {
    allocation->shared_with.erase(device);
  }
  update(allocation, device);
}

void AccessGrants::set_right(const AllocationPtr& allocation, Side side, Right right) {
  Allocation& view = *allocation;
  if (view.is_freed || view.right_of(side) == right) return;
  view.rights.value()[side] = right;
  const bool is_direct = !side || (side == view.owner() && !view.has_host_frames);
  if (!is_direct) {
    if (view.is_granted_to(*side)) revoke(view, *side);
    return update(allocation, *side);
  }
  tables_.unmap(side, view.first_page, view.mapped_bytes);
  if (right == Right::none) return;
  for (const auto& [offset, frames] : view.frames) {
    tables_.of(side).map(view.first_page + offset, frames.address, frames.bytes, view.page_size,
                         right == Right::write);
  }
}

ScopeGuard AccessGrants::lend(const AllocationPtr& allocation, DeviceId device) {
  allocation->lent_to.insert(device);
  ScopeGuard loan([this, allocation, device] {
    allocation->lent_to.erase(allocation->lent_to.find(device));
    update(allocation, device);
  });
  update(allocation, device);
  return loan;
}

bool AccessGrants::shares_tables(DeviceId device) const {
  return hardware_.translates() && !faults_on_pageable_memory(device) &&
         (settings_.share_page_tables || hardware_.is_coherent(device));
}

bool AccessGrants::faults_on_pageable_memory(DeviceId device) const {
  return settings_.paging.pageable == PageableMigration::faults &&
         hardware_.paging(device) != nullptr;
}

// Only a GPU's accesses can be drained before a page moves.
std::optional<PagingStyle> AccessGrants::style_of_pageable_memory() const {
  std::optional<PagingStyle> style;
  for (DeviceId device = 0; device < hardware_.devices.size(); ++device) {
    if (faults_on_pageable_memory(device)) style = PagingStyle::by_faults;
    if (!shares_tables(device)) continue;
    if (hardware_.paging(device) == nullptr) return std::nullopt;
    if (hardware_.is_coherent(device) && !hardware_.devices[device]->is_integrated() &&
        settings_.paging.pageable == PageableMigration::coherent)
      style = PagingStyle::coherent;
  }
  return style;
}

bool AccessGrants::is_separate_gpu(Side side) const {
  return spaces_.is_separate(side) && hardware_.paging(*side) != nullptr;
}

bool AccessGrants::is_wanted(const Allocation& allocation, DeviceId device) const {
  if (allocation.registered_for.contains(device)) return true;
  const Side owner = allocation.owner();
  if (allocation.rights && (owner != device || allocation.has_host_frames))
    return allocation.right_of(device) != Right::none || allocation.lent_to.contains(device);
  if (!owner) {
    return allocation.is(MemoryKind::pinned) || shares_tables(device) ||
           allocation.lent_to.contains(device);
  }
  if (owner == device) return allocation.has_host_frames;
  return allocation.lent_to.contains(device) || peers_.contains({device, *owner}) ||
         allocation.shared_with.contains(device);
}

void AccessGrants::update(const AllocationPtr& allocation, DeviceId device) {
  if (allocation->is_freed || allocation->paging) return;
  const bool is_active = allocation->is_granted_to(device);
  if (is_wanted(*allocation, device) == is_active) return;
  is_active ? revoke(*allocation, device) : grant(allocation, device);
}

void AccessGrants::grant(const AllocationPtr& allocation, DeviceId device) {
  if (allocation->is(MemoryKind::pageable) && shares_tables(device)) {
    Grant& shared = allocation->grants[device] = {.is_active = true, .is_by_pasid = true};
    shared.on_bus.add(
        0, {shared_address(tables_.pasid(), allocation->first_page), allocation->mapped_bytes});
    if (const Paging* paging = hardware_.paging(device)) {
      map(*allocation, device, shared.on_bus, paging->page_size());
    }
    return;
  }

  spaces_.add_alias(allocation, device);
  std::optional<Extents> on_bus = system_.mapper(device).map(*allocation);
  if (on_bus) {
    map(*allocation, device, *on_bus, allocation->page_size);
    allocation->grants[device] = {std::move(*on_bus), true};
  } else if (allocation->owner() == device) {
    throw MachineFault(FaultKind::out_of_memory, hardware_.name_of(device),
                       "it has too few address bits for '" + allocation->name() + "'");
  }
}

void AccessGrants::revoke(Allocation& allocation, DeviceId device) {
  Grant& ended = allocation.grants.at(device);
  ended.is_active = false;
  unmap(allocation, device);
  if (ended.is_by_pasid) {
    system_.mapper(device).forget_shared(tables_.pasid(), tables_.of(std::nullopt),
                                         allocation.first_page, allocation.mapped_bytes);
  } else {
    system_.mapper(device).unmap(allocation, ended.on_bus);
  }
}

void AccessGrants::map(const Allocation& allocation, DeviceId device, const Extents& targets,
                       std::uint64_t page_size) {
  if (!tables_.exists_on(device)) return;
  const VirtualAddress first_page = allocation.address_on(device).page_start(allocation.page_size);
  for (const auto& [offset, target] : targets) {
    tables_.of(device).map(first_page + offset, target.address, target.bytes, page_size,
                           allocation.right_of(device) != Right::read);
  }
}

void AccessGrants::unmap(const Allocation& allocation, DeviceId device) {
  if (!tables_.exists_on(device)) return;
  tables_.unmap(device, allocation.address_on(device).page_start(allocation.page_size),
                allocation.mapped_bytes);
}

}  // namespace uvasim::driver
