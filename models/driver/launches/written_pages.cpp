#include "models/driver/launches/written_pages.hpp"

#include "models/hardware/gpu/kernels/forwarding_sources.hpp"

namespace uvasim::driver {
namespace {

using WatchedBuffers = std::vector<std::shared_ptr<WrittenPages>>;

class StoreWatchingWarp final : public gpu::ForwardingWarp {
 public:
  StoreWatchingWarp(gpu::WarpSource& inner, const WatchedBuffers& buffers)
      : ForwardingWarp(inner), buffers_(buffers) {}

  simt::Stop run_untimed(std::uint32_t& budget) override { return inner_.run_untimed(budget); }

  bool begin_access(simt::MemoryAccess& access) override {
    if (!inner_.begin_access(access)) return false;
    const bool stores =
        access.kind != simt::AccessKind::load && access.kind != simt::AccessKind::prefetch;
    if (!stores || access.space != simt::Space::global) return true;
    simt::for_each_bit(access.lanes, [&](unsigned lane) {
      for (const auto& buffer : buffers_) {
        if (buffer->note(access.addresses[lane], access.lane_bytes)) return;
      }
    });
    return true;
  }

 private:
  const WatchedBuffers& buffers_;
};

class StoreWatchingBlock final : public gpu::ForwardingBlock {
 public:
  StoreWatchingBlock(std::unique_ptr<gpu::BlockSource> inner, const gpu::KernelShape& shape,
                     const WatchedBuffers& buffers)
      : ForwardingBlock(std::move(inner)) {
    wrap_warps(shape, [&](gpu::WarpSource& each, unsigned /*index*/) {
      return std::make_unique<StoreWatchingWarp>(each, buffers);
    });
  }
};

}  // namespace

std::unique_ptr<gpu::KernelSource> watch_writes(gpu::KernelSource& kernel, WatchedBuffers buffers) {
  return gpu::wrap_blocks(
      kernel, [all = std::move(buffers)](auto block, const gpu::KernelShape& shape) {
        return std::make_unique<StoreWatchingBlock>(std::move(block), shape, all);
      });
}

}  // namespace uvasim::driver
