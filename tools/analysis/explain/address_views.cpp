#include "tools/analysis/explain/address_views.hpp"

#include "models/hardware/device/shared_address.hpp"

namespace uvasim::explain {

using driver::Side;

ViewOfByte AddressViews::view_from(Side side, driver::Pointer pointer) const {
  const std::optional<driver::Place> place = memory_.spaces().find(pointer);
  const VirtualAddress address = place ? place->on(side) : pointer.address;
  ViewOfByte view{hardware_.name_of(side), address.value};
  std::optional<PhysicalAddress> target;
  const bool has_table = memory_.tables().exists_on(side);
  if (has_table) {
    const auto page = memory_.tables().of(side).look_up(address);
    // In a space of its own, the same number may be another buffer's.
    const bool is_same_byte = !place || !side || place->allocation->is_reachable_by(*side);
    if (page && is_same_byte) target = page->apply(address);
  } else if (place && place->allocation->is_reachable_by(*side)) {
    if (const auto extent = place->allocation->on_bus(*side, place->offset))
      target = extent->address;
  }

  if (!target) {
    const bool is_managed = has_table && place && place->allocation->paging;
    view.memory = is_managed ? "faults it in" : "not mapped";
  } else if (side) {
    follow_bus(*side, *target, view);
  } else {
    arrive(*target, view);
  }
  return view;
}

void AddressViews::follow_bus(driver::DeviceId id, PhysicalAddress target, ViewOfByte& view) const {
  Device& device = *hardware_.devices[id];
  if (device.memory.extent().contains(target)) return arrive(target, view);
  const VirtualAddress on_bus{without_pasid(target).value};
  view.on_bus = on_bus.value;
  if (!hardware_.translates() || device.attachment.peers.child_of(target.value)) {
    arrive(target, view);
  } else if (const auto page = device.attachment.host_tables(pasid_of(target)).look_up(on_bus)) {
    arrive(page->apply(on_bus), view);
  } else {
    view.memory = "no page behind the IOMMU";
  }
}

void AddressViews::arrive(PhysicalAddress address, ViewOfByte& view) const {
  view.physical = address.value;
  view.memory = hardware_.cpu.node_name;
  for (Device* device : hardware_.devices) {
    if (device->memory.extent().contains(address)) view.memory = device->node_name;
  }
  for (Expander* expander : hardware_.expanders) {
    if (expander->memory.extent().contains(address)) view.memory = expander->node_name;
  }
}

void AddressViews::add_fields(Side side, const ViewOfByte& view, Explanation& explanation) const {
  const PageTable* table = nullptr;
  VirtualAddress address{explanation.address};
  if (memory_.tables().exists_on(side)) {
    table = &memory_.tables().of(side);
    explanation.table = hardware_.name_of(side);
  } else if (view.on_bus && hardware_.translates()) {
    const std::optional<driver::Place> place = memory_.spaces().find({side, address});
    const bool is_by_pasid = place && place->allocation->grants.contains(*side) &&
                             place->allocation->grants.at(*side).is_by_pasid;
    table = is_by_pasid
                ? &memory_.table()
                : &hardware_.iommu_of(*side).domain(hardware_.devices[*side]->attachment.requester);
    address = {*view.on_bus};
    explanation.table = is_by_pasid ? hardware_.cpu.node_name : "the IOMMU";
  } else {
    return;
  }
  explanation.table_address = address.value;
  const auto page = table->look_up(address);
  const auto page_bits = page ? page->page_bits : base_page_bits;
  std::vector<TableFormat::Field> fields = table->format().fields(page_bits);
  fields.push_back({"offset in the page", 0, page_bits});
  for (const TableFormat::Field& field : fields) {
    explanation.fields.push_back(
        {field.name, field.low_bit, field.bits,
         address.offset_in(std::uint64_t{1} << (field.low_bit + field.bits)) >> field.low_bit});
  }
}

}  // namespace uvasim::explain
