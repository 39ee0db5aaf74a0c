#pragma once

#include <list>
#include <map>
#include <string>

#include "models/driver/streams/streams.hpp"
#include "sim/scenario/scenario.hpp"

namespace uvasim::frontend {

using driver::Side;

/// A buffer's bytes in one place. Only mirrored buffers and module variables have several.
struct Instance {
  struct Use {
    driver::CommandPtr command;
    bool writes = false;
  };

  const driver::Streams* streams = nullptr;  // of its process
  Side side;
  VirtualAddress address;  // kept after `free`, as a stale pointer is
  bool is_newest = true;
  driver::CommandPtr arrival;  // the copy that made it so
  std::string last_stream;     // of the last command to write it
  std::list<Use> uses;
  driver::CommandPtr ended_reads;  // these two stand for the uses that have left that list
  driver::CommandPtr ended_writes;

  driver::Pointer pointer() const { return {side, address}; }
  void note_use(const driver::CommandPtr& command, bool writes, const std::string& stream);
  /// Adds the latest commands that use it, or those that write it.
  void add_uses(driver::Commands& commands, bool writers_only);

 private:
  /// Returns false if it has not ended.
  bool retire(const Use& use);
};

struct Buffer {
  const scenario::Buffer* declared = nullptr;
  std::uint64_t bytes = 0;
  std::size_t process = 0;
  bool is_mirrored = false;
  bool is_freed = false;
  bool is_blank = true;  // it has no fill and was never written, so all its halves are alike
  std::map<Side, Instance> instances;

  bool is_symbol() const { return declared->memory == scenario::Memory::symbol; }
  driver::Commands latest_work();
  /// After a write, `written` alone holds a mirrored buffer's contents.
  void note_write(const Instance& written);
};

}  // namespace uvasim::frontend
