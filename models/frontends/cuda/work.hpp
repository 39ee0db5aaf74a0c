#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>

#include "models/driver/terms/allocation.hpp"
#include "models/driver/terms/command.hpp"
#include "models/frontends/cuda/handles.hpp"
#include "sim/transport/task.hpp"

namespace uvasim::runtime {

class Caller;
using driver::CommandPtr;

/// Something for a stream to do, now or each time that a graph is launched.
struct Work {
  /// As in cudaGraphNodeType.
  enum class Type : std::uint8_t { kernel, copy, fill, host, graph, empty, wait, record };

  Type type = Type::empty;
  /// `Queueing::device` is set.
  std::function<Task<CommandPtr>(Caller&, driver::Queueing)> issue;
};

/// `issue` takes the arguments between the Caller and the Queueing.
template <class Issue, class... Arguments>
Work make_work(Work::Type type, Issue issue, Arguments... arguments) {
  return {type,
          [issue, ... kept = std::move(arguments)](Caller& caller, driver::Queueing queueing) {
            return issue(caller, kept..., std::move(queueing));
          }};
}

/// Work that takes no time.
Work marker();

struct Graph {
  struct Node {
    Work work;
    std::set<Handle> dependencies;
    std::optional<driver::DeviceId> device;  // otherwise that of the launch
  };

  std::map<Handle, Node> nodes;
  CommandPtr last_launch;  // of an executable one
};

/// A stream capture that is under way.
struct Capture {
  Handle graph = 0;
  const void* origin = nullptr;  // the stream that began it
  const void* thread = nullptr;  // and the thread
  int mode = 0;                  // a cudaStreamCaptureMode
  bool is_invalidated = false;
  bool is_over = false;

  /// Ends a call that the capture forbids, and leaves it without a graph.
  [[noreturn]] void spoil(Error error) {
    is_invalidated = true;
    throw Refusal{error};
  }
};

/// Where a stream or an event stands in a capture.
struct CapturePoint {
  std::shared_ptr<Capture> capture;
  std::set<Handle> last_nodes;

  bool is_active() const { return capture && !capture->is_over; }
};

struct Stream {
  static constexpr unsigned non_blocking = 1;

  driver::StreamPtr queue;  // null for the legacy default stream
  driver::DeviceId device = 0;
  unsigned flags = 0;
  int priority = 0;
  std::uint64_t id = 0;
  Handle context = 0;  // none for a default stream
  CapturePoint captured;

  driver::Queueing queueing() const {
    return {.stream = queue, .device = device, .to_others = driver::Queueing::ToOthers::nothing};
  }
};
using StreamPtr = std::shared_ptr<Stream>;

struct Event {
  driver::DeviceId device = 0;
  bool has_timing = true;
  bool is_for_processes = false;
  CommandPtr record;  // null until there is one
  CapturePoint captured;
};

}  // namespace uvasim::runtime
