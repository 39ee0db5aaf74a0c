#include "models/frontends/scenario/inspector.hpp"

#include <algorithm>

#include "models/hardware/memory/physical_memory.hpp"

namespace uvasim::frontend {
namespace {

scenario::Reader snapshot_of(const scenario::Reader& read, std::uint64_t bytes) {
  const auto copy = std::make_shared<PhysicalMemory>(PhysicalAddress{}, bytes);
  std::vector<std::byte> piece(std::min(bytes, 64 * KiB));
  for (std::uint64_t offset = 0; offset < bytes; offset += piece.size()) {
    piece.resize(std::min(piece.size(), bytes - offset));
    read(offset, piece);
    copy->write({offset}, piece);
  }
  return [copy](std::uint64_t offset, std::span<std::byte> out) { copy->read({offset}, out); };
}

/// Leaves `reader` empty if the buffer is not allocated. While `other` is still being worked on,
/// later steps may change or free this one, so its bytes are kept.
Task<> await_contents(const Inspected& subject, const Inspected& other, scenario::Reader& reader) {
  for (const driver::CommandPtr& command : subject.work) co_await command->done.wait();
  if (!subject.is_allocated()) co_return;
  reader = [&subject](std::uint64_t offset, std::span<std::byte> out) {
    subject.read(offset, out);
  };
  if (!driver::are_done(other.work)) reader = snapshot_of(reader, subject.bytes());
}

}  // namespace

bool Inspected::is_allocated() const {
  return !pieces.empty() && std::ranges::none_of(pieces, [](const auto& piece) {
    return piece.start.allocation->is_freed;
  });
}

void Inspected::read(std::uint64_t offset, std::span<std::byte> out) const {
  auto piece = std::partition_point(pieces.begin(), pieces.end(), [offset](const auto& each) {
    return each.offset + each.bytes <= offset;
  });
  for (; !out.empty(); ++piece) {
    const auto part = out.first(std::min(out.size(), piece->offset + piece->bytes - offset));
    process->read(piece->start + (offset - piece->offset), part);
    offset += part.size();
    out = out.subspan(part.size());
  }
}

Task<> inspect(StepLog& log, StepLog::Ticket ticket,
               std::shared_ptr<const scenario::Expectation> expectation,
               std::vector<Inspected> subjects) {
  scenario::Reader first;
  scenario::Reader second;
  Task<> first_is_there = await_contents(subjects.front(), subjects.back(), first);
  first_is_there.start();
  co_await await_contents(subjects.back(), subjects.front(), second);
  co_await first_is_there;

  log.judge_expectation(ticket, first && second ? expectation->mismatch(first, second)
                                                : "the buffer is not allocated");
  const Time now = subjects.front().process->events().now();
  log.close(ticket, now, now);
}

}  // namespace uvasim::frontend
