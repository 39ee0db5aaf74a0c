#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>

#include "tools/analysis/inspect/checks/knowledge.hpp"
#include "tools/analysis/inspect/checks/shadow.hpp"
#include "tools/analysis/inspect/checks/written_bytes.hpp"

namespace uvasim::inspect {

/// What has been released through one word, by who may acquire it.
struct Flag {
  std::unordered_map<Group, Knowledge> for_block;
  std::map<std::size_t, Knowledge> for_device;
  Knowledge for_system;
  Group publisher = 0;  // the first group of the launch, copy or thread that did so
  bool has_several_publishers = false;
};

/// A buffer, or a block's shared memory.
struct WatchedMemory {
  WatchedMemory(std::string its_name, std::uint64_t size)
      : name(std::move(its_name)), bytes(size), shadow(size), written(size) {}

  std::string name;
  std::uint64_t bytes;
  Shadow shadow;
  WrittenBytes written;
  std::unordered_map<std::uint64_t, Flag> flags;  // by offset
  bool is_freed = false;
  bool is_checked = true;       // the driver's own buffers are not
  bool is_used_unseen = false;  // a program reads and writes it without a call

  bool holds(std::uint64_t offset, std::uint64_t size) const {
    return offset <= bytes && size <= bytes - offset;
  }
};

}  // namespace uvasim::inspect
