#include "tests/properties/steps.hpp"

// These steps must fault, and leave every buffer as it was.

namespace uvasim::properties {
namespace {

/// A buffer that the device, or the host for null, has never been given or no longer has.
const Buffer* pick_forbidden(Thread& thread, const Node* device) {
  Dice& dice = thread.dice;
  if (!thread.foreign.empty() && dice.one_in(3)) return dice.pick(thread.foreign);
  if (!thread.freed.empty() && dice.one_in(2)) return dice.pick(thread.freed);
  return thread.pick_buffer([&](const Buffer& each) {
    if (device == nullptr) return each.memory == Memory::device;
    return each.memory == Memory::pageable && !each.was_registered && !each.was_mapped &&
           !thread.reaches(*device, each);
  });
}

}  // namespace

void add_illegal_copy(Thread& thread) {
  Buffer& from = *thread.pick_buffer();
  Buffer& to = *thread.pick_buffer();
  if (from.wanders() || to.wanders()) return;
  Mapping keys = Mapping().add("from", from.name).add("to", to.name).add("fault", "invalid_copy");
  if (from.is_by_design || to.is_by_design || thread.dice.one_in(2)) {
    keys.add("bytes", to.contents.size() + 1);
  } else {
    keys.add("kind", from.owner != nullptr ? "host_to_device" : "device_to_host");
  }
  thread.script.write("copy", keys);
}

void add_illegal_access(Thread& thread) {
  const Node* device = thread.dice.one_in(3) ? nullptr : thread.dice.pick(thread.system.devices);
  const Buffer* buffer = pick_forbidden(thread, device);
  // In a separate space, the number may well be the address of something else.
  if (buffer == nullptr || (buffer->owner != nullptr && buffer->owner->is_separate)) return;
  if (buffer->memory == Memory::mirrored || thread.program.is_plain) return;

  Mapping keys;
  if (device == nullptr) {
    keys.add("write", buffer->name).add("bytes", 8).add("value", 1);
    thread.script.write("host", keys.add("fault", "host_segfault"));
    return;
  }
  keys.add("device", device->name);
  if (device->is_gpu && thread.dice.one_in(2)) {
    keys.add("kernel", "affine").add("grid", 2).add("block", 64);
    keys.add("args", fmt::format("[{}, 2, 4, 1]", buffer->name));
    thread.script.write("launch", keys.add("fault", "illegal_address"));
  } else {
    keys.add("write", buffer->name).add("size", 8).add("count", 1).add("value", 1);
    thread.script.write(
        "dma", keys.add("fault", thread.system.translates ? "iommu_fault" : "illegal_address"));
  }
  thread.script.write("sync", Mapping().add("device", device->name));  // before any `register`
  thread.program.ledger.allow_more();
}

}  // namespace uvasim::properties
