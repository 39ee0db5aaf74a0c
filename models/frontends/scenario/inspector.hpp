#pragma once

#include <memory>
#include <vector>

#include "models/driver/host_process.hpp"
#include "models/driver/placement/buffer.hpp"
#include "models/frontends/scenario/step_log.hpp"
#include "sim/formats/scenario/expectation.hpp"

namespace uvasim::frontend {

/// A buffer, to be seen as it is once its earlier work is done.
struct Inspected {
  const driver::HostProcess* process = nullptr;
  std::vector<driver::Buffer::Piece> pieces;  // none if it has never been allocated
  driver::Commands work;

  std::uint64_t bytes() const { return pieces.back().offset + pieces.back().bytes; }
  bool is_allocated() const;
  void read(std::uint64_t offset, std::span<std::byte> out) const;
};

/// Judges an `expect` step from outside the machine, holding up and disturbing nothing. The second
/// subject, if any, is the buffer that the first must equal.
Task<> inspect(StepLog& log, StepLog::Ticket ticket,
               std::shared_ptr<const scenario::Expectation> expectation,
               std::vector<Inspected> subjects);

}  // namespace uvasim::frontend
