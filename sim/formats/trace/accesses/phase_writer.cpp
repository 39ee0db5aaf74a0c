#include <tuple>

#include "sim/base/units.hpp"
#include "sim/formats/trace/accesses/script_writer.hpp"

namespace uvasim::trace {
namespace {

constexpr std::size_t most_pending_bytes = 4 * MiB;
constexpr std::size_t bytes_per_pending_warp = 96;
constexpr std::uint64_t most_block_warps = 32;

}  // namespace

void PhaseWriter::add(std::uint64_t block, std::uint64_t warp, WarpRecord& record) {
  if (record.space == simt::Space::global) {
    const Instruction& instruction = script_.script().instructions[record.instruction];
    std::uint64_t last_page = ~std::uint64_t{0};
    for_each_bit(record.accessing, [&](unsigned lane) {
      record.addresses[lane] &= ~std::uint64_t{instruction.lane_bytes - 1U};
      const std::uint64_t page = record.addresses[lane] / page_bytes;
      if (std::exchange(last_page, page) == page) return;
      if (instruction.access != simt::AccessKind::store) touch({page, page + 1}, false);
      if (instruction.access != simt::AccessKind::load) touch({page, page + 1}, true);
    });
  }
  std::string& bytes = pending_of({block, warp});
  const std::size_t before = bytes.size();
  append_record(bytes, record);
  pending_bytes_ += bytes.size() - before;
}

void PhaseWriter::add(const AccessRun& run) {
  constexpr std::uint64_t most_apart = 4096;
  if (run.stride <= page_bytes || run.count > most_apart) {
    touch(PageRange::around(run.address, (run.count - 1) * run.stride + run.bytes), run.is_write);
  } else {
    for (std::uint64_t each = 0; each < run.count; ++each) {
      touch(PageRange::around(run.address + each * run.stride, run.bytes), run.is_write);
    }
  }
  phase.count += run.count;
  phase.bytes = std::max(phase.bytes, run.bytes);
  append_run(pending_of({}), run);
  pending_bytes_ += sizeof run;
}

void PhaseWriter::add(const FootprintRow& row) {
  const PageRange pages = PageRange::around(row.address, row.bytes);
  if (row.use.kind != simt::AccessKind::store) touch(pages, false);
  if (row.use.kind != simt::AccessKind::load) touch(pages, true);
  footprint_.push_back(row);
}

void PhaseWriter::touch(PageRange pages, bool is_write) {
  if (is_write) {
    writes_.add(pages);
  } else if (!reads_.contains(pages) && !writes_.contains(pages)) {
    for (const PageRange part : writes_.absent(pages)) reads_.add(part);
  }
}

std::string& PhaseWriter::pending_of(WarpKey warp) {
  if (pending_bytes_ > most_pending_bytes) flush();
  if (last_ == nullptr || last_->first != warp) {
    last_ = &*pending_.try_emplace(warp).first;
    if (last_->second.empty()) pending_bytes_ += bytes_per_pending_warp;
  }
  return last_->second;
}

void PhaseWriter::flush() {
  for (const auto& [warp, bytes] : pending_) {
    chunks_.push_back(
        {warp.first, warp.second, {script_.script().spool.append(bytes), bytes.size()}});
  }
  pending_.clear();
  last_ = nullptr;
  pending_bytes_ = 0;
}

void PhaseWriter::close() {
  flush();
  std::ranges::sort(chunks_, [](const Chunk& a, const Chunk& b) {
    return std::tie(a.block, a.warp, a.bytes.offset) < std::tie(b.block, b.warp, b.bytes.offset);
  });
  if (phase.kind == Phase::Kind::kernel) measure_kernel();

  Script& script = script_.script();
  const auto store = [&](const Pages& pages) {
    const std::vector<PageRange> ranges = pages.ranges();
    for (const PageRange range : ranges) script_.touched_[phase.processor].add(range);
    return script.spool.store(ranges);
  };
  phase.chunks = script.spool.store(chunks_);
  phase.footprint = script.spool.store(footprint_);
  phase.reads = store(reads_);
  phase.writes = store(writes_);
  script.phases.add(phase);
}

// NVBit numbers a warp by its place in the SM, so each block's are numbered anew.
void PhaseWriter::measure_kernel() {
  const std::uint64_t room =
      phase.block_threads > 0 ? ceil_div(phase.block_threads, simt::warp_size) : most_block_warps;
  std::optional<WarpKey> last;
  std::uint64_t warps = 0;
  std::uint64_t most_warps = 1;
  for (Chunk& chunk : chunks_) {
    if (!last || last->first != chunk.block) {
      ++phase.blocks;
      warps = 0;
    }
    if (last != WarpKey(chunk.block, chunk.warp)) ++warps;
    last = {chunk.block, chunk.warp};
    chunk.warp = (warps - 1) % room;
    most_warps = std::max(most_warps, chunk.warp + 1);
  }
  if (phase.block_threads == 0) {
    phase.block_threads = static_cast<std::uint32_t>(most_warps * simt::warp_size);
  }
}

}  // namespace uvasim::trace
