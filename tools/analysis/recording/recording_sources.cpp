#include "tools/analysis/recording/recording_sources.hpp"

#include <utility>

#include "models/hardware/cpu/watched_accesses.hpp"
#include "models/hardware/gpu/kernels/forwarding_sources.hpp"

namespace uvasim::frontend {
namespace {

class RecordingWarp final : public gpu::ForwardingWarp {
 public:
  RecordingWarp(gpu::WarpSource& inner, const RecordedAgent& agent, const std::uint64_t& block,
                unsigned index)
      : ForwardingWarp(inner), agent_(agent), block_(block), index_(index) {}

  bool begin_access(simt::MemoryAccess& access) override {
    if (!ForwardingWarp::begin_access(access)) return false;
    record(access);
    return true;
  }
  bool begin_bulk_access(simt::MemoryAccess& access) override {
    if (!ForwardingWarp::begin_bulk_access(access)) return false;
    record(access);
    return true;
  }

 private:
  void record(const simt::MemoryAccess& access) const {
    if (access.space != simt::Space::global || access.lanes == 0 ||
        access.kind == simt::AccessKind::prefetch)
      return;
    RecordedRow row{.stream = agent_.stream,
                    .device = agent_.device,
                    .op = op_for(access.kind),
                    .bytes = access.lane_bytes,
                    .block = block_,
                    .warp = index_};
    std::vector<std::uint64_t>& list = row.addresses;
    for_each_bit(access.lanes, [&](unsigned lane) {
      list.push_back(
          agent_.rows.address_of(agent_.process, {agent_.device, {access.addresses[lane]}}));
    });
    const auto breaks_stride = [&](std::uint64_t one, std::uint64_t next) {
      return next - one != list[1] - list[0] || next - one > MiB;
    };
    if (list.size() > 1 && std::ranges::adjacent_find(list, breaks_stride) == list.end()) {
      row.count = list.size();
      row.stride = list[1] - list[0];
      list.resize(1);
    }
    agent_.rows.add(row);
  }

  const RecordedAgent& agent_;
  const std::uint64_t& block_;
  unsigned index_;
};

class RecordingBlock final : public gpu::ForwardingBlock {
 public:
  RecordingBlock(std::unique_ptr<gpu::BlockSource> inner, const gpu::KernelShape& shape,
                 const RecordedAgent& agent)
      : ForwardingBlock(std::move(inner)) {
    wrap_warps(shape, [&](gpu::WarpSource& each, unsigned index) {
      return std::make_unique<RecordingWarp>(each, agent, index_, index);
    });
  }

  void start(std::uint64_t index, unsigned sm) override {
    index_ = index;
    ForwardingBlock::start(index, sm);
  }

 private:
  std::uint64_t index_ = 0;
};

}  // namespace

void RunRecorder::add(driver::Pointer at, std::uint64_t bytes, bool is_write) {
  constexpr std::uint64_t longest_run = 4096;
  const std::uint64_t address = agent_.rows.address_of(agent_.process, at);
  const std::string_view op = is_write ? "write" : "read";
  if (run_.count > 0 && run_.count < longest_run && run_.op == op && run_.bytes == bytes) {
    const std::uint64_t distance = address - run_.addresses.front();
    if (run_.count == 1 && distance <= MiB) run_.stride = distance;
    if (run_.stride && distance == run_.count * *run_.stride) {
      ++run_.count;
      return;
    }
  }
  flush();
  run_ = {agent_.stream, agent_.device, op, {address}, bytes, 1};
}

void RunRecorder::flush() {
  if (run_.count > 0) agent_.rows.add(run_);
  run_.count = 0;
}

std::unique_ptr<gpu::KernelSource> record_kernel(const RecordedAgent& agent,
                                                 gpu::KernelSource& kernel) {
  const gpu::KernelShape& shape = kernel.shape();
  agent.rows.add({.stream = agent.stream,
                  .device = agent.device,
                  .op = "kernel",
                  .bytes = shape.shared_bytes,
                  .threads = shape.block_threads,
                  .registers = shape.thread_registers,
                  .name = shape.name});
  return gpu::wrap_blocks(kernel, [agent](auto block, const gpu::KernelShape& its_shape) {
    return std::make_unique<RecordingBlock>(std::move(block), its_shape, agent);
  });
}

std::unique_ptr<cpu::AccessStream> record_accesses(const RecordedAgent& agent,
                                                   cpu::AccessStream& accesses,
                                                   std::function<void()> on_end) {
  const auto runs = std::make_shared<RunRecorder>(agent);
  const auto add = [runs](const cpu::Access& access) {
    if (access.bytes > 0) runs->add({std::nullopt, access.address}, access.bytes, access.is_write);
  };
  return std::make_unique<cpu::WatchedAccesses>(accesses, add, [runs, then = std::move(on_end)] {
    runs->flush();
    then();
  });
}

}  // namespace uvasim::frontend
