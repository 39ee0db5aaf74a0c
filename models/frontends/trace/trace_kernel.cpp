#include "models/frontends/trace/trace_kernel.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <deque>
#include <numeric>
#include <utility>

#include "sim/base/units.hpp"
#include "sim/formats/trace/accesses/warp_records.hpp"

namespace uvasim::frontend {
namespace {

using trace::Instruction;

/// What a block's warps share. A trace does not say which barrier a warp is at, so each waits for
/// all warps that have not ended.
struct BlockState {
  std::uint64_t number = 0;
  std::uint32_t unfinished = 0;
  std::uint32_t waiting = 0;
  gpu::InstructionCounts counts;
};

}  // namespace

class TraceKernel::Warp final : public gpu::WarpSource {
 public:
  Warp(const TraceKernel& kernel, BlockState& block, unsigned index)
      : records(kernel.script_.spool), kernel_(kernel), block_(block), bit_(1U << index) {}

  trace::ChunkCursor records;

  void start() {
    records.clear();
    loads_ = 0;
    std::iota(entries_.begin(), entries_.end(), 0);
  }

  gpu::TimedRun next_run() override {
    constexpr std::size_t longest_run = 64;
    if ((block_.unfinished & bit_) == 0) return {.stop = simt::Stop::finished};
    if ((block_.waiting & bit_) != 0) return {.stop = simt::Stop::blocked};
    ops_.clear();
    stop_ = simt::Stop::branch;
    while (stop_ == simt::Stop::branch && ops_.size() < longest_run) add_op();
    return {.ops = ops_, .stop = stop_};
  }

  bool begin_access(simt::MemoryAccess& access) override {
    const Instruction& instruction = kernel_.script_.instructions[record_.instruction];
    access.space = record_.space;
    access.kind = instruction.access;
    access.ordering = simt::Ordering::weak;
    access.scope = instruction.scope;
    access.bypasses_l1 = instruction.bypasses_l1;
    access.lane_bytes = instruction.lane_bytes;
    access.atomic = {simt::AtomicOp::add,
                     access.lane_bytes < 4 ? simt::AtomicType::u16 : simt::AtomicType::u32};
    access.copies = {};
    access.lanes = record_.accessing;
    if (access.kind != simt::AccessKind::load) {
      std::memset(access.data.data(), 0, std::size_t{simt::warp_size} * access.lane_bytes);
    }
    set_addresses(access);
    return true;
  }
  void defer(const simt::MemoryAccess& /*access*/) override {}
  void finish_access(const simt::MemoryAccess& /*access*/) override {}

  std::uint32_t synchronize() override {
    if (stop_ == simt::Stop::exit) {
      block_.unfinished &= ~bit_;
    } else {
      block_.waiting |= bit_;
    }
    return block_.waiting == block_.unfinished ? std::exchange(block_.waiting, 0) : 0;
  }
  std::optional<simt::Scope> fence_scope() const override {
    return kernel_.script_.instructions[record_.instruction].scope;
  }
  void read_clock(std::uint64_t /*cycle*/, std::uint64_t /*nanoseconds*/) override {}
  std::uint32_t sleep_nanoseconds() const override { return 0; }

  Fault fault() const override { return {}; }  // it never stops with one
  std::string locate(std::uint32_t /*instruction*/, unsigned lane) const override {
    return fmt::format("kernel {}, block {}, warp {}, lane {}", kernel_.shape_.name, block_.number,
                       std::countr_zero(bit_), lane);
  }

 private:
  void add_op() {
    if (!records.next(record_)) {
      ops_.push_back({simt::OpClass::event});
      stop_ = simt::Stop::exit;
      return;
    }
    ++block_.counts.warp_instructions;
    block_.counts.thread_instructions += static_cast<unsigned>(std::popcount(record_.lanes));
    const Instruction& instruction = kernel_.script_.instructions[record_.instruction];
    const bool is_memory = instruction.kind == Instruction::Kind::memory;
    if ((is_memory ? record_.accessing : record_.lanes) == 0) {
      // Only a branch holds its warp up although no lane takes it.
      const bool is_branch = instruction.op.op_class == simt::OpClass::branch;
      ops_.push_back({is_branch ? simt::OpClass::branch : simt::OpClass::uniform});
      return;
    }
    if (is_memory) stop_ = simt::Stop::memory;
    if (instruction.kind == Instruction::Kind::barrier) stop_ = simt::Stop::barrier;
    if (instruction.kind == Instruction::Kind::fence) stop_ = simt::Stop::fence;
    if (kernel_.has_registers_ || !is_memory) {
      ops_.push_back(renamed(instruction));
    } else {
      ops_.push_back(trace::assumed_op(instruction.access, loads_));
      if (ops_.back().write != simt::no_result) ++loads_;
    }
  }

  /// A trace names only the first register of a wide load, whose entry stands for the others too.
  simt::TimingOp renamed(const Instruction& instruction) {
    simt::TimingOp op = instruction.op;
    for (simt::TimingRegister& read : op.reads) read = entries_[read];
    std::fill_n(&entries_[op.write], 1 + instruction.further_results, op.write);
    return op;
  }

  void set_addresses(simt::MemoryAccess& access) const {
    constexpr std::uint64_t thread_local_bytes = 512 * KiB;
    const Relocation& relocation = kernel_.relocation_;
    std::uint64_t page = ~std::uint64_t{0};
    std::uint64_t shift = 0;
    for_each_bit(access.lanes, [&](unsigned lane) {
      const std::uint64_t address = record_.addresses[lane];
      if (access.space != simt::Space::global) {
        access.addresses[lane] = round_down(address % thread_local_bytes, access.lane_bytes);
        return;
      }
      if (std::exchange(page, address / trace::page_bytes) != address / trace::page_bytes) {
        shift = std::prev(relocation.upper_bound(address))->second;
      }
      access.addresses[lane] = address + shift;
    });
  }

  const TraceKernel& kernel_;
  BlockState& block_;
  std::uint32_t bit_;
  trace::WarpRecord record_{};
  std::vector<simt::TimingOp> ops_;
  simt::Stop stop_ = simt::Stop::branch;
  unsigned loads_ = 0;
  std::array<simt::TimingRegister, Instruction::register_count> entries_{};  // of the scoreboard
};

class TraceKernel::Block final : public gpu::BlockSource {
 public:
  explicit Block(TraceKernel& kernel) : chunks_(kernel.chunks_) {
    for (unsigned index = 0; index * simt::warp_size < kernel.shape_.block_threads; ++index) {
      warps_.emplace_back(kernel, state_, index);
    }
  }

  void start(std::uint64_t /*index*/, unsigned /*sm*/) override {
    for (Warp& warp : warps_) warp.start();
    state_ = {chunks_.front()->block};
    for (; chunks_.front() != nullptr && chunks_.front()->block == state_.number; chunks_.pop()) {
      warps_[chunks_.front()->warp].records.add(chunks_.front()->bytes);
      state_.unfinished |= 1U << chunks_.front()->warp;
    }
  }
  gpu::WarpSource& warp(unsigned index) override { return warps_[index]; }
  gpu::InstructionCounts take_counts() override { return std::exchange(state_.counts, {}); }
  std::string describe_wait() const override {
    return fmt::format("block {} waits at a barrier", state_.number);
  }

 private:
  trace::StoredCursor<trace::Chunk>& chunks_;
  BlockState state_;
  std::deque<Warp> warps_;
};

TraceKernel::TraceKernel(const trace::Script& script, const trace::Phase& phase,
                         Relocation relocation)
    : script_(script),
      has_registers_(phase.has_registers),
      relocation_(std::move(relocation)),
      chunks_(script.spool, phase.chunks) {
  const std::vector<char> name = script.spool.load(phase.name);
  shape_ = {.name = {name.begin(), name.end()},
            .blocks = phase.blocks,
            .block_threads = phase.block_threads,
            .thread_registers = phase.thread_registers,
            .shared_bytes = phase.shared_bytes,
            .timing_registers = Instruction::register_count};
}

std::unique_ptr<gpu::BlockSource> TraceKernel::make_block() {
  return std::make_unique<Block>(*this);
}

}  // namespace uvasim::frontend
