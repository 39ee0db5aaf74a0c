#include "tools/analysis/inspect/checks/pending_copies.hpp"

#include <algorithm>

#include "sim/ptx/async/copies.hpp"

namespace uvasim::inspect {

void PendingCopies::start() {
  threads_.clear();
  words_.clear();
}

void PendingCopies::follow(unsigned warp, simt::LaneMask lanes, const simt::MemoryAccess& access) {
  threads_.resize(std::max(threads_.size(), std::size_t{warp + 1} * simt::warp_size));
  for_each_bit(lanes, [&](unsigned lane) {
    const unsigned index = warp * simt::warp_size + lane;
    Thread& thread = threads_[index];
    if (access.copies.joins) {
      const auto landing = ptx::load<ptx::copies::Landing>(access.expected.data(), lane);
      begin(index, {thread.committed, access.instruction, landing.offset, access.lane_bytes});
    }
    if (access.copies.commits) ++thread.committed;
    while (access.copies.waits && !thread.copies.empty() &&
           thread.copies.front().group + access.copies.spared < thread.committed) {
      complete(index, thread.copies.front());
      thread.copies.pop_front();
    }
  });
}

void PendingCopies::begin(unsigned thread, const Copy& copy) {
  const std::size_t first = copy.offset / word_bytes;
  words_.resize(std::max(words_.size(), first + copy.bytes / word_bytes));
  if (words_[first].group != 0) return;  // or a loop that never waits would pile them up
  const Stamp stamp = accesses_.stamp_of(thread, copy.instruction, Use::write);
  std::fill_n(&words_[first], copy.bytes / word_bytes, stamp);
  threads_[thread].copies.push_back(copy);
}

// It counts as a write once more, so that other threads need a barrier after the wait.
void PendingCopies::complete(unsigned thread, const Copy& copy) {
  std::fill_n(&words_[copy.offset / word_bytes], copy.bytes / word_bytes, Stamp{});
  const unsigned lane = thread % simt::warp_size;
  ptx::LaneValues offsets{};
  offsets[lane] = copy.offset;
  accesses_.begin({.warp = thread / simt::warp_size,
                   .instruction = copy.instruction,
                   .space = simt::Space::shared,
                   .use = Use::write,
                   .lane_bytes = copy.bytes,
                   .lanes = 1U << lane,
                   .addresses = offsets});
}

simt::LaneMask PendingCopies::check(const WarpAccess& access) const {
  simt::LaneMask others = access.lanes;
  for_each_bit(words_.empty() ? 0 : access.lanes, [&](unsigned lane) {
    const std::uint64_t start = access.addresses[lane];
    const std::uint64_t end = std::min(start + access.lane_bytes, words_.size() * word_bytes);
    std::uint64_t at = start;
    while (at < end && words_[at / word_bytes].group == 0) at += word_bytes;
    if (at >= end) return;

    others &= ~(1U << lane);
    const Stamp stamp =
        accesses_.stamp_of(access.warp * simt::warp_size + lane, access.instruction, access.use);
    launch_.run.findings.add_race(
        words_[at / word_bytes], stamp, [&] { return launch_.agent.kernel->describe_shared(at); },
        [] { return "the first is an asynchronous copy that its thread has not waited for"; });
  });
  return others;
}

}  // namespace uvasim::inspect
