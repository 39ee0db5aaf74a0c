#pragma once

#include <cstdint>
#include <functional>

#include "models/driver/terms/allocation.hpp"
#include "sim/transport/event_queue.hpp"
#include "sim/transport/task.hpp"

namespace uvasim::driver {

/// A copy that passes, a piece at a time, through a ring of pinned buffers. One leg fills a buffer
/// while the other empties the one before.
struct StagedCopy {
  /// Moves `bytes` at `offset` in the copy to or from a buffer.
  using Leg = std::function<Task<>(std::uint64_t offset, Place buffer, std::uint64_t bytes)>;

  std::uint64_t bytes = 0;
  Place ring;
  std::uint64_t buffer_bytes = 0;
  std::uint32_t buffers = 0;
  Leg fill;
  Leg empty;
  std::function<void()> on_filled;  // when the first leg has finished, or failed

  Task<> run(EventQueue& events) const;
};

}  // namespace uvasim::driver
