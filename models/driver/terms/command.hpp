#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sim/base/fault.hpp"
#include "sim/transport/synchronization.hpp"

namespace uvasim::driver {

/// A piece of work in a stream. The other members are final once `done` is open.
struct Command {
  explicit Command(EventQueue& events) : done(events) {}

  Latch done;
  Time start{};  // when it had reached its device and its stream was free
  Time end{};
  Time calls_before{};        // driver calls on the chain of waits that led to its start
  Time completion_latency{};  // until a host that waits for it goes on
  std::optional<Fault> fault;
  std::vector<std::shared_ptr<Command>> preparations;  // that the design has queued for it
};

using CommandPtr = std::shared_ptr<Command>;
using Commands = std::vector<CommandPtr>;

inline bool are_done(const Commands& commands) {
  return std::ranges::all_of(commands,
                             [](const CommandPtr& command) { return command->done.is_open(); });
}

struct Stream {
  std::string name;  // for people; several may have the same
  bool is_non_blocking = false;
  // These are the driver's to set.
  std::uint64_t id = 0;
  std::optional<std::size_t> latest_device;
  CommandPtr last;
};

/// Null stands for a device's default stream.
using StreamPtr = std::shared_ptr<Stream>;

inline StreamPtr make_stream(std::string name, bool is_non_blocking = false) {
  return std::make_shared<Stream>(Stream{std::move(name), is_non_blocking});
}

/// What must end before all of its work has.
inline Commands last_of(const StreamPtr& stream) {
  return stream && stream->last ? Commands{stream->last} : Commands{};
}

/// Where a command goes.
struct Queueing {
  /// What the command is to devices other than its stream's own, whose memory or engines it uses.
  enum class ToOthers : std::uint8_t {
    ordered,  // with their default streams too, as cudaMemcpyPeer is
    counted,  // only among the work that waiting for such a device covers
    nothing,  // as cudaMemcpyPeerAsync is
  };

  StreamPtr stream;
  Commands after;                     // what it waits for besides its stream
  bool is_prepaid = false;            // it comes with an earlier call, and takes the host no time
  std::optional<std::size_t> device;  // the stream's own, if it has one
  ToOthers to_others = ToOthers::ordered;

  std::uint64_t stream_id() const { return stream ? stream->id : 0; }
  std::string stream_name() const { return stream ? stream->name : ""; }
  bool is_ordered_with(std::size_t other) const {
    return !(stream && stream->is_non_blocking) &&
           (other == device || to_others == ToOthers::ordered);
  }
};

}  // namespace uvasim::driver
