#include <algorithm>

#include "tests/properties/steps.hpp"

namespace uvasim::properties {
namespace {

bool is_between_devices(const Buffer& from, const Buffer& to) {
  return from.owner != nullptr && to.owner != nullptr && from.owner != to.owner;
}

// The driver stages one end through the host at most, unless both ends are devices.
bool can_copy(const Thread& thread, const Node& engine, const Buffer& from, const Buffer& to) {
  if (from.memory == Memory::mirrored || to.memory == Memory::mirrored) return false;
  if (is_between_devices(from, to)) {
    const bool is_direct = thread.reaches(engine, from) && thread.reaches(engine, to) &&
                           thread.system.peer_copies != "staged";
    return is_direct || &engine == from.owner || &engine == to.owner;
  }
  return (thread.reaches(engine, from) && (thread.reaches(engine, to) || to.owner == nullptr)) ||
         (thread.reaches(engine, to) && from.owner == nullptr);
}

void book_copy(Thread& thread, const Buffer& from, const Buffer& to, const Node* by,
               std::uint64_t bytes) {
  Ledger& ledger = thread.program.ledger;
  const auto book = [&](const Node& engine, const Node* source, const Node* target) {
    ledger.read(engine, source, bytes);
    ledger.write(engine, target, bytes);
  };
  if (from.wanders() || to.wanders()) return ledger.allow_more();
  // The driver chooses the engine for what a design has put in the host's memory.
  if (by == nullptr && (from.is_by_design || to.is_by_design)) return ledger.allow_more();
  if (!is_between_devices(from, to)) {
    const Node* engine = by != nullptr ? by : from.owner != nullptr ? from.owner : to.owner;
    if (engine != nullptr) book(*engine, from.holder(), to.holder());
    return;
  }

  // The way depends on peer access, which another thread or a copy under way may have set up.
  const std::string& policy = thread.system.peer_copies;
  if (policy != "staged" && (thread.shares_process || (policy == "direct" && by == nullptr))) {
    return ledger.allow_more();
  }
  const bool pulls = !thread.reaches(*from.owner, to) && thread.reaches(*to.owner, from);
  const Node& engine = by != nullptr ? *by : pulls ? *to.owner : *from.owner;
  const bool is_mapped = thread.reaches(engine, from) && thread.reaches(engine, to);
  const bool can_map =
      thread.system.can_address(engine, (&engine == from.owner ? to : from).holder());
  if ((policy == "direct" && (is_mapped || can_map)) || (policy == "auto" && is_mapped)) {
    book(engine, from.holder(), to.holder());
  } else {
    book(*from.owner, from.holder(), nullptr);
    book(*to.owner, nullptr, to.holder());
  }
}

bool can_bounce_to(const Node& device, const Buffer& buffer) {
  return buffer.memory == Memory::pinned ||
         (buffer.memory == Memory::pageable && buffer.registered_for.contains(&device));
}

std::uint8_t fill_with_any_byte(Dice& dice, const Range& range) {
  const auto value = static_cast<std::uint8_t>(dice.below(256));
  std::ranges::fill(range.contents(), value);
  return value;
}

}  // namespace

void add_copy(Thread& thread) {
  Dice& dice = thread.dice;
  Buffer& from = *thread.pick_buffer();
  Buffer& to = *thread.pick_buffer();
  const auto [source, target] = thread.pick_ranges(from, to);
  if (source.bytes == 0) return;
  Mapping keys;
  keys.add("from", source.pointer()).add("to", target.pointer()).add("bytes", source.bytes);

  const auto is_separate = [](const Buffer& end) { return end.owner && end.owner->is_separate; };
  if (is_separate(from) || is_separate(to) || dice.one_in(4)) {
    keys.add("kind", fmt::format("{}_to_{}", from.owner != nullptr ? "device" : "host",
                                 to.owner != nullptr ? "device" : "host"));
  }
  const Node* by = dice.pick(thread.system.devices);
  if (dice.one_in(2) || !can_copy(thread, *by, from, to)) by = nullptr;
  if (by != nullptr)
    keys.add(
        !by->is_gpu && (by == from.owner || by == to.owner) && dice.one_in(2) ? "through" : "by",
        by->name);

  thread.script.queue("copy", keys, by, {{source, Use::read}, {target, Use::write}});
  std::ranges::copy(source.contents(), target.contents().begin());
  book_copy(thread, from, to, by, source.bytes);
}

void add_memset(Thread& thread) {
  Buffer& buffer = *thread.pick_buffer();
  const Range range = thread.pick_range(buffer);
  const Mapping keys = Mapping()
                           .add("buffer", range.pointer())
                           .add("bytes", range.bytes)
                           .add("value", fill_with_any_byte(thread.dice, range));
  thread.script.queue("memset", keys, buffer.owner, {{range, Use::write}});

  const Node& engine = buffer.owner != nullptr ? *buffer.owner : *thread.system.gpus.front();
  if (buffer.wanders() || (buffer.is_by_design && buffer.owner == nullptr)) {
    thread.program.ledger.allow_more();
  } else if (thread.reaches(engine, buffer)) {
    thread.program.ledger.write(engine, buffer.holder(), range.bytes);
  }
}

void add_host_access(Thread& thread) {
  Buffer* buffer = thread.pick_buffer([](const Buffer& each) { return each.owner == nullptr; });
  if (buffer != nullptr) access_from_host(thread, thread.pick_range(*buffer));
}

void access_from_host(Thread& thread, const Range& range) {
  const bool writes = !thread.dice.one_in(3);
  Mapping keys;
  keys.add(writes ? "write" : "read", range.pointer()).add("bytes", range.bytes);
  if (writes) {
    keys.add("value", fill_with_any_byte(thread.dice, range));
  } else {
    keys.add("pattern", thread.dice.pick({"sequential", "random"}));
  }
  thread.script.access(keys, {range, writes ? Use::write : Use::read});
  if (range.buffer->wanders()) thread.program.ledger.allow_more();
}

void add_dma(Thread& thread) {
  Dice& dice = thread.dice;
  const Node& device = *dice.pick(thread.system.devices);
  Buffer* buffer = thread.pick_buffer([&](const Buffer& each) {
    return each.memory != Memory::managed &&
           (thread.reaches(device, each) || can_bounce_to(device, each));
  });
  if (buffer == nullptr) return;
  Range window = thread.pick_range(*buffer);
  const std::uint64_t size = dice.between(window.bytes / 64 + 1, window.bytes / 2 + 1);
  window.bytes -= window.bytes % size;
  const std::uint64_t count = dice.between(1, 2 * window.bytes / size);
  const bool writes = dice.one_in(2);

  Mapping keys;
  keys.add("device", device.name).add(writes ? "write" : "read", window.pointer());
  keys.add("size", size).add("window", window.bytes).add("count", count);
  if (dice.one_in(4)) keys.add("rate", "500 MB/s");
  if (dice.one_in(2)) keys.add("outstanding", dice.between(1, 8));
  if (writes) {
    const Range written{buffer, window.offset, std::min(count * size, window.bytes)};
    keys.add("value", fill_with_any_byte(dice, written));
  } else {
    keys.add("pattern", dice.pick({"sequential", "random"}));
  }
  thread.script.queue("dma", keys, &device, {{window, writes ? Use::write : Use::read}});

  Ledger& ledger = thread.program.ledger;
  if (buffer->wanders()) {
    ledger.allow_more();
  } else if (writes) {
    ledger.write(device, buffer->holder(), count * size);
  } else {
    ledger.read(device, buffer->holder(), count * size);
  }
}

void add_mapped_dma(Thread& thread) {
  Dice& dice = thread.dice;
  const Node& device = *dice.pick(thread.system.devices);
  Buffer* buffer = thread.pick_buffer(
      [](const Buffer& each) { return each.memory == Memory::pageable && !each.was_registered; });
  if (buffer == nullptr) return;
  Range range = thread.pick_range(*buffer);
  range.bytes = std::min(range.bytes, 64 * KiB);
  const bool writes = dice.one_in(2);
  const Mapping mapping = Mapping()
                              .add("device", device.name)
                              .add("buffer", range.pointer())
                              .add("bytes", range.bytes)
                              .add("direction", dice.one_in(3) ? "both"
                                                : writes       ? "from_device"
                                                               : "to_device");
  Mapping keys = Mapping()
                     .add("device", device.name)
                     .add(writes ? "write" : "read", range.pointer())
                     .add("size", range.bytes)
                     .add("window", range.bytes);
  if (writes) keys.add("value", fill_with_any_byte(dice, range));

  buffer->was_mapped = true;
  thread.script.sync();
  thread.script.write("map", mapping);
  thread.script.queue("dma", keys, &device, {{range, writes ? Use::write : Use::read}});
  thread.script.sync();
  thread.script.write("unmap", mapping);
  Ledger& ledger = thread.program.ledger;
  writes ? ledger.write(device, nullptr, range.bytes) : ledger.read(device, nullptr, range.bytes);
}

}  // namespace uvasim::properties
