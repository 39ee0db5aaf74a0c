#pragma once

#include <map>
#include <memory>
#include <optional>

#include "models/driver/placement/buffer_request.hpp"
#include "models/driver/placement/staleness.hpp"
#include "models/driver/placement/uses.hpp"
#include "sim/ptx/module.hpp"
#include "sim/transport/sideband.hpp"

namespace uvasim::driver {

/// A buffer's bytes in one place. Only mirrored buffers and modules' variables have several.
struct Half {
  Half(Place first, const Streams& streams)
      : start(std::move(first)), uses(streams), unordered_copies(streams) {}

  Place start;  // still gives its address after `free`, as a stale pointer does
  Staleness stale;
  Uses uses;
  Uses unordered_copies;    // those among its uses that its device's default stream does not know
  CommandPtr arrival;       // what any later use waits for, in whichever stream
  bool is_exposed = false;  // its address may lie in memory
};

/// A buffer as a workload names it, wherever the design has put it.
struct Buffer {
  struct Variable {
    const ptx::Module* module = nullptr;
    std::uint64_t offset = 0;  // in its image
  };

  /// Bytes whose newest contents lie together.
  struct Piece {
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    Place start;
  };

  Buffer(BufferRequest wanted, Pasid owner, EventQueue& events)
      : request(std::move(wanted)), process(owner), home(request.device), turn(events, 1) {}

  Ranges whole() const { return ranges_of(0, request.bytes); }
  /// Of a mirrored buffer, the host's.
  Half& first() { return halves.begin()->second; }
  bool has_choice() const { return variable || (is_mirrored && !is_freed); }

  /// A side on which all of these bytes are up to date: `preferred` if possible.
  std::optional<Side> holder_of(const Ranges& ranges, Side preferred);
  /// Where all of its bytes are, once the work issued so far is done.
  std::vector<Piece> newest_pieces();
  /// What must end before all of that work has.
  Commands work();
  /// From now on, `written` alone holds these bytes.
  void note_write(Half& written, const Ranges& ranges);
  /// The same for those of them that a kernel turns out to write.
  void note_write(Half& written, const Ranges& ranges, const CommandPtr& kernel,
                  const std::shared_ptr<const WrittenPages>& pages);

  const BufferRequest request;
  const Pasid process;
  std::optional<Variable> variable;
  bool is_mirrored = false;
  bool pays_for_halves = false;
  bool is_freed = false;
  Side home;  // the device that has worked on it last
  const std::shared_ptr<bool> is_written_by_device = std::make_shared<bool>(false);

  std::map<Side, Half> halves;
  Staleness of_next_half;
  Semaphore turn;  // of the thread that makes a half, or brings one up to date
};

using BufferPtr = std::shared_ptr<Buffer>;

}  // namespace uvasim::driver
