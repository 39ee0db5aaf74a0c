#include "models/driver/launches/written_pages.hpp"

#include "models/hardware/gpu/kernels/forwarding_sources.hpp"

namespace uvasim::driver {
namespace {

using WatchedBuffers = std::vector<std::shared_ptr<WrittenPages>>;

class StoreWatcher final : public gpu::WatchingKernel {
 public:
  StoreWatcher(gpu::KernelSource& inner, WatchedBuffers buffers)
      : WatchingKernel(inner), buffers_(std::move(buffers)) {}

  bool wants_loads() const override { return false; }
  void take(std::span<const simt::Request> requests) override {
    for (const simt::Request& request : requests) {
      if (request.kind == simt::AccessKind::load) continue;
      for (const auto& buffer : buffers_) {
        if (buffer->note(request.address, request.bytes)) break;
      }
    }
  }

 private:
  WatchedBuffers buffers_;
};

}  // namespace

std::unique_ptr<gpu::KernelSource> watch_writes(gpu::KernelSource& kernel, WatchedBuffers buffers) {
  return std::make_unique<StoreWatcher>(kernel, std::move(buffers));
}

}  // namespace uvasim::driver
