#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "tests/properties/system.hpp"

namespace uvasim::properties {

struct Buffer {
  std::string name;
  Memory memory = Memory::pageable;
  const Node* owner = nullptr;  // of Memory::device
  bool is_by_design = false;
  std::vector<std::uint8_t> contents;  // the flat reference: what the steps so far leave in it

  std::set<const Node*> registered_for;
  bool was_registered = false;
  bool was_mapped = false;  // a device may then still reach parts of it

  /// Whether its bytes move about without a step that says so.
  bool wanders() const { return memory == Memory::managed || memory == Memory::mirrored; }
  /// The device whose memory holds one that does not wander, or null for the host.
  const Node* holder() const {
    return owner != nullptr && !owner->is_integrated() ? owner : nullptr;
  }
};

struct Range {
  Buffer* buffer = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;

  std::string pointer() const { return buffer->name + " + " + std::to_string(offset); }
  std::span<std::uint8_t> contents() const {
    return std::span(buffer->contents).subspan(offset, bytes);
  }
  bool overlaps(const Range& other) const {
    return buffer == other.buffer && offset < other.offset + other.bytes &&
           other.offset < offset + bytes;
  }
};

}  // namespace uvasim::properties
